//! The cut between two neighbouring values.

/// The number half way from `low` to `high`, as its short decimal. If `low < high` and both are
/// finite, then `low <= cut < high`, and the cut is `low` only if no number lies between them.
///
/// ```
/// assert_eq!(clearcut_model::midpoint(0.1, 0.2), 0.15);
/// assert_eq!(clearcut_model::midpoint(1.2e308, 1.6e308), 1.4e308);
/// assert_eq!(clearcut_model::midpoint(-0.3, 0.3001), 0.00005);
/// ```
pub fn midpoint(low: f64, high: f64) -> f64 {
    let exact = low.midpoint(high);
    let size = low.abs().max(high.abs());
    let short = trusted_digits(exact, size);
    // Each end is already this far from the decimal that it was read from.
    let near = (short - exact).abs() <= size * f64::EPSILON;
    let between = |cut: &f64| low < *cut && *cut < high;
    let cuts = near.then_some(short).into_iter().chain([exact]);
    cuts.map(|cut| cut + 0.0).find(between).unwrap_or(low)
}

/// `number`, rounded to the 15 digits that can be trusted in numbers as large as `size`.
fn trusted_digits(number: f64, size: f64) -> f64 {
    const DIGITS: i32 = 15;
    /// Up to this, a power of ten is exact, so dividing by it gives the nearest float to a decimal.
    /// A large tree places a million cuts, and that is many times faster than going through text.
    const MOST_EXACT_PLACES: i32 = 22;
    let places = (DIGITS - 1).saturating_sub(size.log10().floor() as i32);
    if (0..=MOST_EXACT_PLACES).contains(&places) {
        let scale = 10_u128.pow(places.unsigned_abs()) as f64;
        (number * scale).round() / scale
    } else {
        let text = format!("{number:.*e}", DIGITS as usize - 1);
        text.parse().unwrap_or(number)
    }
}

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
    // Each end is already this far from the decimal that it was read from.
    let noise = low.abs().max(high.abs()) * f64::EPSILON;
    (0..17)
        .filter_map(|digits| format!("{exact:.digits$e}").parse::<f64>().ok())
        .find(|&cut| (cut - exact).abs() <= noise && low < cut && cut < high)
        .unwrap_or(low)
}

//! Numbers rounded for reading. None that is not zero ever reads as zero.

/// Six decimals, as reference tables print them, or six significant digits of a small number.
pub(super) fn decimal(value: f64) -> String {
    let size = value.abs();
    if value.is_nan() {
        "undefined".to_owned()
    } else if value.is_infinite() {
        if value > 0.0 { "∞" } else { "-∞" }.to_owned()
    } else if size == 0.0 {
        "0".to_owned()
    } else if !(1e-6..1e12).contains(&size) {
        let text = format!("{value:.5e}");
        let (digits, power) = text.split_once('e').unwrap_or((&text, "0"));
        format!("{}e{power}", without_trailing_zeros(digits))
    } else {
        let power = size.log10().floor() as i32;
        let decimals = match power {
            ..-2 => 5 - power,
            _ => (7 - power).clamp(0, 6),
        };
        rounded(value, decimals as usize)
    }
}

/// Up to two decimals, with commas between thousands.
pub(super) fn count(value: f64) -> String {
    if !(0.005..1e15).contains(&value.abs()) {
        return decimal(value);
    }
    let mut text = rounded(value, 2);
    let first = usize::from(value < 0.0);
    let mut end = text.find('.').unwrap_or(text.len());
    while end > first + 3 {
        end -= 3;
        text.insert(end, ',');
    }
    text
}

/// One decimal. Only all and nothing read as 100.0% and 0.0%.
pub(super) fn percentage(share: f64) -> String {
    if !share.is_finite() {
        decimal(share)
    } else if share > 0.0 && share < 0.0005 {
        "<0.1%".to_owned()
    } else if (0.9995..1.0 - 1e-12).contains(&share) {
        ">99.9%".to_owned()
    } else {
        format!("{:.1}%", share * 100.0 + 0.0)
    }
}

pub(super) fn fraction(numerator: f64, denominator: f64) -> String {
    format!("{}/{}", count(numerator), count(denominator))
}

fn rounded(value: f64, decimals: usize) -> String {
    without_trailing_zeros(&format!("{value:.decimals$}")).to_owned()
}

fn without_trailing_zeros(digits: &str) -> &str {
    if digits.contains('.') {
        digits.trim_end_matches('0').trim_end_matches('.')
    } else {
        digits
    }
}

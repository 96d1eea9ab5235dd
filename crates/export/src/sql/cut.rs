//! A threshold as a constant, short where that is safe, and sorting a value on it rightly.

use super::Dialect;

/// `keeps_below` says whether a value on the cut belongs with the smaller ones.
pub(super) fn constant(cut: f64, keeps_below: bool, dialect: Dialect) -> String {
    let short = dialect.number(cut);
    match dialect {
        _ if cut.fract() == 0.0 && cut.abs() < 1e9 => cut.to_string(),
        Dialect::Postgres => short.trim_end_matches("::float8").to_owned(),
        // A cell imported as text is misread as the short form is; one bound as a number equals
        // the long form. Both must count as on the cut.
        Dialect::Sqlite if is_easily_misread(cut) => {
            format!(
                "{}({short}, {cut:.17e})",
                if keeps_below { "max" } else { "min" }
            )
        }
        _ => short,
    }
}

/// Whether the number's shortest decimal lies almost half way to a neighbouring number, as 0.002877
/// does. Older SQLite rounds twice when it reads a decimal, and may then pick the neighbour.
fn is_easily_misread(number: f64) -> bool {
    let written = format!("{:e}", number.abs());
    let Some((digits, exponent)) = written.split_once('e') else {
        return false;
    };
    let digits = format!("{:0<24}", digits.replace('.', ""));
    let (Ok(digits), Ok(exponent)) = (digits.parse::<u128>(), exponent.parse::<i32>()) else {
        return false;
    };
    // The first rounding keeps 64 bits.
    let slack = digits >> 62;
    let is_another =
        |digits: u128| format!("{digits}e{}", exponent - 23).parse() != Ok(number.abs());
    is_another(digits - slack) || is_another(digits + slack)
}

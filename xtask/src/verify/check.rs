//! One expected value beside the one that we compute.

use std::fmt;

use clearcut_model::text::wrap;

pub(super) struct Check {
    name: String,
    expected: &'static str,
    computed: String,
    holds: bool,
    erratum: Option<&'static str>,
}

impl Check {
    /// A decimal is compared at its printed precision; a whole number or a fraction, exactly.
    /// An undefined number never matches.
    pub(super) fn number(
        name: &str,
        expected: &'static str,
        computed: impl Into<Option<f64>>,
    ) -> Self {
        let computed = computed.into().unwrap_or(f64::NAN);
        let decimals = expected.split_once('.').map(|(_, digits)| digits.len());
        let holds = match decimals {
            Some(decimals) => format!("{computed:.decimals$}") == expected,
            None => exact(expected).is_some_and(|expected| (computed - expected).abs() <= 1e-12),
        };
        let shown = match decimals {
            None if computed.fract() == 0.0 => 0,
            _ => (decimals.unwrap_or(0) + 2).max(6),
        };
        Self {
            holds,
            ..Self::text(name, expected, format!("{computed:.shown$}"))
        }
    }

    pub(super) fn text(name: &str, expected: &'static str, computed: impl Into<String>) -> Self {
        let computed = computed.into();
        Self {
            name: name.to_owned(),
            expected,
            holds: computed == expected,
            computed,
            erratum: None,
        }
    }

    /// Says how the print differs from the expected value, which is the right one.
    pub(super) fn erratum(self, erratum: &'static str) -> Self {
        Self {
            erratum: Some(erratum),
            ..self
        }
    }

    pub(super) fn holds(&self) -> bool {
        self.holds
    }

    pub(super) fn header() -> String {
        line("", "expected", "computed", "").trim_end().to_owned()
    }
}

fn exact(text: &str) -> Option<f64> {
    let (numerator, denominator) = text.split_once('/').unwrap_or((text, "1"));
    Some(numerator.parse::<f64>().ok()? / denominator.parse::<f64>().ok()?)
}

fn line(name: &str, expected: &str, computed: &str, verdict: &str) -> String {
    format!("  {name:<48} {expected:<17} {computed:<17} {verdict}")
}

impl fmt::Display for Check {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let verdict = if self.holds { "ok" } else { "MISMATCH" };
        f.write_str(&line(&self.name, self.expected, &self.computed, verdict))?;
        self.erratum.map_or(Ok(()), |erratum| {
            write!(f, "\n{}", wrap(erratum, "    Erratum: ", "    ").trim_end())
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_compared_as_they_are_printed() {
        let holds = |expected, computed: f64| Check::number("", expected, computed).holds();
        assert!(holds("0.940", 0.9404) && !holds("0.940", 0.9406));
        assert!(holds("1", 1.0) && !holds("1", 1.001));
        assert!(holds("3/4", 0.75) && !holds("3/4", 0.7501));
        assert!(!Check::number("", "0", None).holds());
    }
}

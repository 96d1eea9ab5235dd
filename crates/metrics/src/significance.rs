//! Whether one classifier is really better than another.

use serde::Serialize;
use statrs::distribution::{ChiSquared, ContinuousCDF, StudentsT};
use statrs::function::beta::checked_beta_reg;

use crate::error::{check_length, check_weight};
use crate::interval::{student_quantile, upper_point};
use crate::{Error, Interval};

/// Past this, the chi-squared approximation is within 0.0001 of the exact test.
const MOST_EXACT_DISAGREEMENTS: f64 = 1_000.0;

/// McNemar's test, for two classifiers' predictions on the same rows.
///
/// ```
/// let test = clearcut_metrics::McNemar::from_counts(0.0, 6.0)?;
/// assert!((test.p_value() - 2.0 / 64.0).abs() < 1e-12);
/// # Ok::<(), clearcut_metrics::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct McNemar {
    only_first: f64,
    only_second: f64,
    p_value: f64,
}

impl McNemar {
    /// From the weight of the rows that only the first gets right, and that only the second does.
    pub fn from_counts(only_first: f64, only_second: f64) -> Result<Self, Error> {
        let fewer = check_weight(only_first)?.min(check_weight(only_second)?);
        let more = only_first.max(only_second);
        let p_value = if more - fewer <= 1.0 {
            Some(1.0)
        } else if more + fewer <= MOST_EXACT_DISAGREEMENTS {
            checked_beta_reg(more, fewer + 1.0, 0.5)
                .ok()
                .map(|tail| 2.0 * tail)
        } else {
            let statistic = (more - fewer - 1.0).powi(2) / (more + fewer);
            ChiSquared::new(1.0)
                .ok()
                .map(|chi_squared| chi_squared.sf(statistic))
        };
        Ok(Self {
            only_first,
            only_second,
            p_value: p_value.map_or(1.0, |p| p.min(1.0)),
        })
    }

    /// From the actual labels and each classifier's predictions.
    pub fn from_labels<L: PartialEq>(
        actual: &[L],
        first: &[L],
        second: &[L],
    ) -> Result<Self, Error> {
        check_length("predictions", first.len(), actual.len())?;
        check_length("predictions", second.len(), actual.len())?;
        let only = |right: &[L], wrong: &[L]| {
            let rows = actual.iter().zip(right).zip(wrong);
            rows.filter(|((actual, right), wrong)| actual == right && actual != wrong)
                .count() as f64
        };
        Self::from_counts(only(first, second), only(second, first))
    }

    /// The weight of the rows that only the first gets right.
    pub fn only_first(&self) -> f64 {
        self.only_first
    }

    /// The weight of the rows that only the second gets right.
    pub fn only_second(&self) -> f64 {
        self.only_second
    }

    /// The two-sided p-value: exact (binomial) up to 1,000 disagreements, and past that from the
    /// chi-squared distribution with the continuity correction.
    pub fn p_value(&self) -> f64 {
        self.p_value
    }
}

/// Nadeau and Bengio's corrected resampled t-test, for two learners' scores on the same folds.
///
/// Folds share training rows, so their scores are not independent, and the plain paired test finds
/// differences that are not there. This one widens the variance to allow for that.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CorrectedTTest {
    mean: f64,
    standard_error: f64,
    distribution: StudentsT,
}

impl CorrectedTTest {
    /// Takes the difference between the learners' scores on each fold of every repeat, and the
    /// size of a test set over that of its training set, which for k folds is 1 / (k - 1).
    ///
    /// `None` if the differences do not vary, or a number is out of range.
    pub fn new(differences: &[f64], test_to_training: f64) -> Option<Self> {
        let count = differences.len() as f64;
        let mean = differences.iter().sum::<f64>() / count;
        let squares: f64 = differences.iter().map(|each| (each - mean).powi(2)).sum();
        let standard_error = (squares / (count - 1.0) * (1.0 / count + test_to_training)).sqrt();
        let varies = standard_error.is_finite() && standard_error > 1e-12 * mean.abs();
        let distribution = StudentsT::new(0.0, 1.0, count - 1.0).ok()?;
        (varies && test_to_training >= 0.0).then_some(Self {
            mean,
            standard_error,
            distribution,
        })
    }

    /// The t statistic, whose degrees of freedom are one fewer than the differences.
    pub fn statistic(&self) -> f64 {
        self.mean / self.standard_error
    }

    /// The two-sided p-value.
    pub fn p_value(&self) -> f64 {
        2.0 * self.distribution.sf(self.statistic().abs())
    }

    /// The mean difference with its interval, at a confidence `level` such as 0.95.
    pub fn interval(&self, level: f64) -> Option<Interval> {
        let margin = student_quantile(upper_point(level)?, self.distribution.freedom())?
            * self.standard_error;
        Some(Interval::around(self.mean, margin, level))
    }
}

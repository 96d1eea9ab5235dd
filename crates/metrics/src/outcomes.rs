//! The four counts of one class against the rest, and the scores that follow from them.

use std::iter::Sum;
use std::ops::Add;

use serde::Serialize;

use crate::Interval;

/// How rows fared when one class is taken as positive and all the others as negative.
///
/// A score whose denominator is 0 is `None`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Outcomes {
    pub(crate) true_positives: f64,
    pub(crate) false_positives: f64,
    pub(crate) false_negatives: f64,
    pub(crate) true_negatives: f64,
}

impl Outcomes {
    /// Positive rows predicted positive.
    pub fn true_positives(self) -> f64 {
        self.true_positives
    }

    /// Negative rows predicted positive.
    pub fn false_positives(self) -> f64 {
        self.false_positives
    }

    /// Positive rows predicted negative.
    pub fn false_negatives(self) -> f64 {
        self.false_negatives
    }

    /// Negative rows predicted negative.
    pub fn true_negatives(self) -> f64 {
        self.true_negatives
    }

    /// The rows that are actually positive.
    pub fn support(self) -> f64 {
        self.true_positives + self.false_negatives
    }

    pub(crate) fn negatives(self) -> f64 {
        self.true_negatives + self.false_positives
    }

    pub(crate) fn predicted_positive(self) -> f64 {
        self.true_positives + self.false_positives
    }

    pub(crate) fn predicted_negative(self) -> f64 {
        self.true_negatives + self.false_negatives
    }

    /// The share of positive predictions that are right.
    pub fn precision(self) -> Option<f64> {
        ratio(self.true_positives, self.predicted_positive())
    }

    /// The share of positive rows that are found, also called sensitivity.
    pub fn recall(self) -> Option<f64> {
        ratio(self.true_positives, self.support())
    }

    /// The share of negative rows that are predicted negative.
    pub fn specificity(self) -> Option<f64> {
        ratio(self.true_negatives, self.negatives())
    }

    /// The harmonic mean of precision and recall. It is 0 when there are errors but no true
    /// positives, even if one of those two is undefined.
    pub fn f1(self) -> Option<f64> {
        self.f_beta(1.0)
    }

    /// The F-measure in which recall matters `beta` times as much as precision.
    pub fn f_beta(self, beta: f64) -> Option<f64> {
        let square = beta * beta;
        let whole = square * self.support() + self.predicted_positive();
        ratio((1.0 + square) * self.true_positives, whole)
    }

    /// Wilson's interval for the precision, at a confidence `level` such as 0.95.
    pub fn precision_interval(self, level: f64) -> Option<Interval> {
        Interval::wilson(self.true_positives, self.predicted_positive(), level)
    }

    /// Wilson's interval for the recall, at a confidence `level` such as 0.95.
    pub fn recall_interval(self, level: f64) -> Option<Interval> {
        Interval::wilson(self.true_positives, self.support(), level)
    }
}

impl Add for Outcomes {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            true_positives: self.true_positives + other.true_positives,
            false_positives: self.false_positives + other.false_positives,
            false_negatives: self.false_negatives + other.false_negatives,
            true_negatives: self.true_negatives + other.true_negatives,
        }
    }
}

impl Sum for Outcomes {
    fn sum<I: Iterator<Item = Self>>(parts: I) -> Self {
        parts.fold(Self::default(), Add::add)
    }
}

/// The quotient, where there is one. Adding zero turns -0 into 0.
pub(crate) fn ratio(part: f64, whole: f64) -> Option<f64> {
    Some(part / whole + 0.0).filter(|quotient| quotient.is_finite())
}

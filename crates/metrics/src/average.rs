//! One score for all the classes.

use crate::outcomes::ratio;

/// How to combine the classes' scores.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Average {
    /// Every class counts the same.
    Macro,
    /// The classes' rows are pooled and scored once.
    Micro,
    /// Each class counts by its number of actual rows.
    Weighted,
}

/// A score averaged over the classes for which it is defined.
#[derive(Clone, Debug, PartialEq)]
pub struct Mean<'a, L> {
    value: Option<f64>,
    left_out: Vec<&'a L>,
}

impl<'a, L> Mean<'a, L> {
    /// Averages a score of your own, given each class's label, support and score. A micro average
    /// needs the rows themselves, so from these it is undefined.
    pub fn of(
        average: Average,
        classes: impl IntoIterator<Item = (&'a L, f64, Option<f64>)>,
    ) -> Self {
        Self::new(average, classes.into_iter(), || None)
    }

    /// As [`of`](Self::of), with the `pooled` score for a micro average.
    pub(crate) fn new(
        average: Average,
        classes: impl Iterator<Item = (&'a L, f64, Option<f64>)>,
        pooled: impl FnOnce() -> Option<f64>,
    ) -> Self {
        let (mut sum, mut total, mut left_out) = (0.0, 0.0, Vec::new());
        if average == Average::Micro {
            return Self {
                value: pooled(),
                left_out,
            };
        }
        for (label, support, score) in classes {
            let weight = if average == Average::Weighted {
                support
            } else {
                1.0
            };
            match score {
                Some(score) => (sum, total) = (sum + weight * score, total + weight),
                None => left_out.push(label),
            }
        }
        Self {
            value: ratio(sum, total),
            left_out,
        }
    }

    /// The average, unless every class was left out.
    pub fn value(&self) -> Option<f64> {
        self.value
    }

    /// The classes whose score is undefined.
    pub fn left_out(&self) -> &[&'a L] {
        &self.left_out
    }
}

//! What each kind of mistake costs, by class name.

use std::fmt;

use crate::dataset::Field;
use crate::{Error, ErrorKind};

/// The cost of each answer given each true class. Unless set, a mistake costs 1 and a right
/// answer 0.
///
/// Costs change decisions and pruning, never counts or probabilities.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Costs {
    pub(crate) given: Vec<(String, String, f64)>,
}

impl Costs {
    /// Every mistake costs 1.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the cost of answering `predicted` when `actual` is true.
    #[must_use]
    pub fn set(mut self, actual: &str, predicted: &str, cost: f64) -> Self {
        self.given
            .retain(|(a, p, _)| (a.as_str(), p.as_str()) != (actual, predicted));
        self.given
            .push((actual.to_owned(), predicted.to_owned(), cost));
        self
    }

    /// Whether no cost has been set.
    pub fn is_empty(&self) -> bool {
        self.given.is_empty()
    }

    /// Each cost that was set, after its actual and predicted classes.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &str, f64)> {
        (self.given.iter())
            .map(|(actual, predicted, cost)| (actual.as_str(), predicted.as_str(), *cost))
    }

    /// Every cost among `classes`, row by row: rows actual, columns predicted.
    pub fn matrix(&self, classes: &[String]) -> Result<Vec<f64>, Error> {
        let size = classes.len();
        let mut matrix: Vec<f64> = (0..size * size)
            .map(|cell| f64::from(cell % (size + 1) != 0))
            .collect();
        for (actual, predicted, cost) in &self.given {
            if !(0.0..=1e15).contains(cost) {
                let message = format!(
                    "the cost of `{actual}->{predicted}` is {cost}, not a number from 0 to 1e15"
                );
                return Err(Error::new(ErrorKind::Setting, message));
            }
            matrix[position(classes, actual)? * size + position(classes, predicted)?] = *cost;
        }
        Ok(matrix)
    }

    /// With two classes, the one that is dearer to miss, and the probability of it above which
    /// answering it is the cheaper choice.
    pub fn break_even<'a>(&self, classes: &'a [String]) -> Option<(&'a str, f64)> {
        let [first, second] = classes else {
            return None;
        };
        let matrix = self.matrix(classes).ok()?;
        let (miss_first, miss_second) = (matrix[1] - matrix[0], matrix[2] - matrix[3]);
        let class = if miss_first >= miss_second {
            first
        } else {
            second
        };
        let cheaper = miss_first.min(miss_second);
        (cheaper > 0.0).then(|| (class.as_str(), cheaper / (miss_first + miss_second)))
    }
}

/// The costs in words.
impl fmt::Display for Costs {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (actual, predicted, cost) in &self.given {
            write!(
                f,
                "predicting {predicted} when the truth is {actual} costs {cost}; "
            )?;
        }
        write!(
            f,
            "any {}mistake costs 1",
            if self.is_empty() { "" } else { "other " }
        )
    }
}

fn position(classes: &[String], name: &str) -> Result<usize, Error> {
    let found = classes.iter().position(|class| class == name);
    found.ok_or_else(|| Error::unknown("class", name, classes))
}

/// The index of the class with this name.
pub(crate) fn class_index(target: &Field, name: &str) -> Result<usize, Error> {
    position(target.levels(), name)
}

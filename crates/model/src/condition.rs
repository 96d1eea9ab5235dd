//! A test on one column, with what happens when the column cannot answer.

use std::fmt;
use std::ops::{Bound, RangeBounds};
use std::sync::Arc;

use crate::Row;
use crate::dataset::Field;

/// What a [`Condition`] asks of a known cell.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Test {
    /// The cell lies in an interval: of numbers, of dates, or of the indexes of ordered levels.
    #[non_exhaustive]
    Interval {
        /// The lower end.
        low: Bound<f64>,
        /// The upper end.
        high: Bound<f64>,
    },
    /// The cell is one of a set of levels. No known cell, of any kind, is in the empty set.
    #[non_exhaustive]
    Levels {
        /// Their indexes, ascending.
        levels: Arc<[usize]>,
    },
}

/// A test on one column.
///
/// Where the cell is missing, or is one of the [undecided levels](Self::undecided_levels), the
/// first [stand-in](Self::stand_ins) that can answer does so. If none can, the row meets the
/// condition by its [missing share](Self::missing_share).
#[derive(Clone, Debug, PartialEq)]
pub struct Condition {
    column: usize,
    field: Field,
    test: Test,
    undecided: Vec<usize>,
    stand_ins: Vec<Condition>,
    missing_share: f64,
}

impl Condition {
    /// The cell lies in `range`, such as `..=75.0`. `field` is the schema's field at `column`.
    pub fn interval(column: usize, field: &Field, range: impl RangeBounds<f64>) -> Self {
        Self::new(
            column,
            field,
            Test::Interval {
                low: range.start_bound().cloned(),
                high: range.end_bound().cloned(),
            },
        )
    }

    /// The cell is one of the levels with these indexes. `field` is the schema's field at `column`.
    pub fn levels(column: usize, field: &Field, levels: impl IntoIterator<Item = usize>) -> Self {
        Self::new(
            column,
            field,
            Test::Levels {
                levels: sorted(levels).into(),
            },
        )
    }

    /// The cell is missing. `field` is the schema's field at `column`.
    pub fn missing(column: usize, field: &Field) -> Self {
        Self::levels(column, field, []).with_missing_share(1.0)
    }

    fn new(column: usize, field: &Field, test: Test) -> Self {
        Self {
            column,
            field: field.clone(),
            test,
            undecided: Vec::new(),
            stand_ins: Vec::new(),
            missing_share: 0.0,
        }
    }

    /// Sets the [missing share](Self::missing_share).
    #[must_use]
    pub fn with_missing_share(self, share: f64) -> Self {
        Self {
            missing_share: share,
            ..self
        }
    }

    /// Sets the [undecided levels](Self::undecided_levels).
    #[must_use]
    pub fn with_undecided_levels(self, levels: impl IntoIterator<Item = usize>) -> Self {
        Self {
            undecided: sorted(levels),
            ..self
        }
    }

    /// Sets the [stand-ins](Self::stand_ins). Only their tests and undecided levels count.
    #[must_use]
    pub fn with_stand_ins(self, stand_ins: impl IntoIterator<Item = Self>) -> Self {
        Self {
            stand_ins: stand_ins.into_iter().collect(),
            ..self
        }
    }

    /// The column's index in the schema.
    pub fn column(&self) -> usize {
        self.column
    }

    /// The column's name, kind and levels.
    pub fn field(&self) -> &Field {
        &self.field
    }

    /// What it asks of a known cell.
    pub fn test(&self) -> &Test {
        &self.test
    }

    /// Levels that count as missing here, because no training row brought them this far.
    pub fn undecided_levels(&self) -> &[usize] {
        &self.undecided
    }

    /// Conditions on other columns that answer for this one, best first: CART's surrogates.
    pub fn stand_ins(&self) -> &[Self] {
        &self.stand_ins
    }

    /// How much of a row meets the condition when nothing can answer: 0 (the default), 1, or the
    /// branch's share of the training rows, as in C4.5.
    pub fn missing_share(&self) -> f64 {
        self.missing_share
    }

    /// Whether this cell passes the test; `None` if it is missing or undecided.
    pub fn answer(&self, cell: f64) -> Option<bool> {
        if cell.is_nan() || self.undecided.binary_search(&(cell as usize)).is_ok() {
            return None;
        }
        Some(match &self.test {
            Test::Interval { low, high } => (*low, *high).contains(&cell),
            Test::Levels { levels } => levels.binary_search(&(cell as usize)).is_ok(),
        })
    }

    /// How much of the row meets the condition, from 0 to 1.
    pub fn share(&self, row: Row<'_>) -> f64 {
        let mut askers = std::iter::once(self).chain(&self.stand_ins);
        askers
            .find_map(|asker| asker.answer(row.cell(asker.column)))
            .map_or(self.missing_share, f64::from)
    }

    /// The test without the column's name, such as `= sunny` or `<= 75`.
    pub fn edge(&self) -> String {
        let bound = |bound: &Bound<f64>, sign: char| match *bound {
            Bound::Included(cell) => Some(format!("{sign}= {}", self.field.format(cell))),
            Bound::Excluded(cell) => Some(format!("{sign} {}", self.field.format(cell))),
            Bound::Unbounded => None,
        };
        match &self.test {
            Test::Interval { low, high } => [bound(low, '>'), bound(high, '<')]
                .into_iter()
                .flatten()
                .collect::<Vec<_>>()
                .join(" and "),
            Test::Levels { levels } => {
                let names: Vec<String> = levels
                    .iter()
                    .map(|&level| self.field.format(level as f64))
                    .collect();
                match &names[..] {
                    [] => "is missing".to_owned(),
                    [name] => format!("= {name}"),
                    _ => format!("in {{{}}}", names.join(", ")),
                }
            }
        }
    }
}

impl fmt::Display for Condition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.field.name(), self.edge())
    }
}

fn sorted(levels: impl IntoIterator<Item = usize>) -> Vec<usize> {
    let mut levels: Vec<usize> = levels.into_iter().collect();
    levels.sort_unstable();
    levels.dedup();
    levels
}

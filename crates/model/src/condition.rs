//! A test on one column, with what happens when the column cannot answer.

mod merge;
mod text;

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

/// A test on one column. Cheap to clone.
///
/// Where the cell is missing, or is one of the [undecided levels](Self::undecided_levels), the
/// first [stand-in](Self::stand_ins) that can answer does so. If none can, the row meets the
/// condition by its [missing share](Self::missing_share). A condition that was merged from several
/// asks each of its [parts](Self::parts) instead.
#[derive(Clone, Debug, PartialEq)]
pub struct Condition(Arc<Details>);

#[derive(Clone, Debug, PartialEq)]
struct Details {
    column: usize,
    field: Field,
    test: Test,
    undecided: Vec<usize>,
    stand_ins: Vec<Condition>,
    missing_share: f64,
    parts: Vec<Condition>,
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
        Self(Arc::new(Details {
            column,
            field: field.clone(),
            test,
            undecided: Vec::new(),
            stand_ins: Vec::new(),
            missing_share: 0.0,
            parts: Vec::new(),
        }))
    }

    /// Sets the [missing share](Self::missing_share).
    #[must_use]
    pub fn with_missing_share(mut self, share: f64) -> Self {
        Arc::make_mut(&mut self.0).missing_share = share;
        self
    }

    /// Sets the [undecided levels](Self::undecided_levels).
    #[must_use]
    pub fn with_undecided_levels(mut self, levels: impl IntoIterator<Item = usize>) -> Self {
        Arc::make_mut(&mut self.0).undecided = sorted(levels);
        self
    }

    /// Sets the [stand-ins](Self::stand_ins). Only their tests and undecided levels count.
    #[must_use]
    pub fn with_stand_ins(mut self, stand_ins: impl IntoIterator<Item = Self>) -> Self {
        Arc::make_mut(&mut self.0).stand_ins = stand_ins.into_iter().collect();
        self
    }

    /// The column's index in the schema.
    pub fn column(&self) -> usize {
        self.0.column
    }

    /// The column's name, kind and levels.
    pub fn field(&self) -> &Field {
        &self.0.field
    }

    /// What it asks of a known cell.
    pub fn test(&self) -> &Test {
        &self.0.test
    }

    /// Levels that count as missing here, because no training row brought them this far.
    pub fn undecided_levels(&self) -> &[usize] {
        &self.0.undecided
    }

    /// Conditions on other columns that answer for this one, best first: CART's surrogates.
    pub fn stand_ins(&self) -> &[Self] {
        &self.0.stand_ins
    }

    /// How much of a row meets the condition when nothing can answer: 0 (the default), 1, or the
    /// branch's share of the training rows, as in C4.5.
    pub fn missing_share(&self) -> f64 {
        self.0.missing_share
    }

    /// The conditions that a [`Rule`](crate::Rule) merged into this one, if they have stand-ins or
    /// undecided levels of their own; otherwise this condition alone. A row must meet them all.
    pub fn parts(&self) -> &[Self] {
        match &self.0.parts[..] {
            [] => std::slice::from_ref(self),
            parts => parts,
        }
    }

    /// Whether this cell passes the test; `None` if it is missing or undecided.
    #[inline]
    pub fn answer(&self, cell: f64) -> Option<bool> {
        if cell.is_nan() || self.0.undecided.binary_search(&(cell as usize)).is_ok() {
            return None;
        }
        Some(match self.test() {
            Test::Interval { low, high } => (*low, *high).contains(&cell),
            Test::Levels { levels } => levels.binary_search(&(cell as usize)).is_ok(),
        })
    }

    /// How much of the row meets the condition, from 0 to 1.
    #[inline]
    pub fn share(&self, row: Row<'_>) -> f64 {
        let ask = |asker: &Self| asker.answer(row.cell(asker.column()));
        let share_of = |part: &Self| {
            let answer = ask(part).or_else(|| part.stand_ins().iter().find_map(ask));
            answer.map_or(part.missing_share(), f64::from)
        };
        ask(self).map_or_else(|| self.parts().iter().map(share_of).product(), f64::from)
    }

    /// Whether the test and the missing share say all that there is to say.
    pub(crate) fn is_plain(&self) -> bool {
        self.0.undecided.is_empty() && self.0.stand_ins.is_empty() && self.0.parts.is_empty()
    }

    /// The stand-ins of all its parts.
    pub(crate) fn all_stand_ins(&self) -> impl Iterator<Item = &Self> {
        self.parts().iter().flat_map(Self::stand_ins)
    }
}

fn sorted(levels: impl IntoIterator<Item = usize>) -> Vec<usize> {
    let mut levels: Vec<usize> = levels.into_iter().collect();
    levels.sort_unstable();
    levels.dedup();
    levels
}

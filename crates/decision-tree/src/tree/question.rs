//! What a node asks of one column, and which branch each answer takes.

use std::ops::Bound::{Excluded, Unbounded};

use clearcut_model::Condition;
use clearcut_model::dataset::{Field, Kind};

#[derive(Clone, Debug)]
pub(crate) struct Question {
    pub(crate) column: usize,
    pub(crate) form: Form,
}

#[derive(Clone, Debug)]
pub(crate) enum Form {
    /// Two branches, the first for cells below the threshold.
    Below(f64),
    /// Two branches, the first for cells at or below the threshold.
    AtMost(f64),
    /// Two branches, the first for cells at or above the threshold.
    AtLeast(f64),
    /// One branch for each level.
    EachLevel,
    /// One branch for each of these levels, ascending, and a last one for all the others.
    SomeLevels(Box<[u32]>),
    /// Two branches. Each level, ascending, with its branch; other levels cannot answer.
    Groups(Box<[(u32, u32)]>),
}

impl Question {
    pub(crate) fn branches(&self, field: &Field) -> usize {
        match &self.form {
            Form::EachLevel => field.levels().len(),
            Form::SomeLevels(levels) => levels.len() + 1,
            _ => 2,
        }
    }

    pub(crate) fn threshold(&self) -> Option<f64> {
        match self.form {
            Form::Below(at) | Form::AtMost(at) | Form::AtLeast(at) => Some(at),
            _ => None,
        }
    }

    /// The branch that this cell takes, unless it cannot answer.
    #[inline]
    pub(crate) fn branch(&self, cell: f64) -> Option<usize> {
        if cell.is_nan() {
            return None;
        }
        Some(match &self.form {
            Form::Below(threshold) => usize::from(cell >= *threshold),
            Form::AtMost(threshold) => usize::from(cell > *threshold),
            Form::AtLeast(threshold) => usize::from(cell < *threshold),
            Form::EachLevel => cell as usize,
            Form::SomeLevels(levels) => {
                levels.binary_search(&(cell as u32)).unwrap_or(levels.len())
            }
            Form::Groups(groups) => {
                let found = groups.binary_search_by_key(&(cell as u32), |&(level, _)| level);
                groups[found.ok()?].1 as usize
            }
        })
    }

    /// What the cells that take this branch have in common. `fields` are the schema's.
    pub(crate) fn condition(&self, fields: &[Field], branch: usize) -> Condition {
        let (column, field) = (self.column, &fields[self.column]);
        let levels_taking = |branch: Option<usize>| {
            (0..field.levels().len()).filter(move |&level| self.branch(level as f64) == branch)
        };
        match (&self.form, branch) {
            (&Form::Below(at), 0) | (&Form::AtLeast(at), 1..) => {
                Condition::interval(column, field, ..at)
            }
            (&Form::Below(at), 1..) | (&Form::AtLeast(at), 0) => {
                Condition::interval(column, field, at..)
            }
            (&Form::AtMost(at), 0) => Condition::interval(column, field, ..=at),
            (&Form::AtMost(at), 1..) => {
                Condition::interval(column, field, (Excluded(at), Unbounded))
            }
            (Form::EachLevel, _) => Condition::levels(column, field, [branch]),
            (Form::SomeLevels(levels), _) if branch < levels.len() => {
                Condition::levels(column, field, [levels[branch] as usize])
            }
            (Form::SomeLevels(_) | Form::Groups(_), _) => {
                Condition::levels(column, field, levels_taking(Some(branch)))
                    .with_undecided_levels(levels_taking(None))
            }
        }
    }
}

/// A threshold that `below` is below and `above` is not: halfway, and as short as a person would
/// write it. Between whole days, seconds or levels, it is a whole one.
pub(crate) fn midpoint(kind: Kind, below: f64, above: f64) -> f64 {
    match clearcut_model::midpoint(below, above) {
        middle if middle == below => above,
        middle if kind != Kind::Numeric && middle.ceil() <= above => middle.ceil() + 0.0,
        middle => middle,
    }
}

//! The training rows, arranged as the estimates need them.

use clearcut_model::dataset::{Column, Dataset};
use rayon::prelude::*;

/// A row whose cell in some column is known.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Case {
    pub(crate) value: f64,
    pub(crate) weight: f64,
    pub(crate) class: usize,
}

pub(crate) fn known_cases<'a>(column: &'a Column, data: &'a Dataset) -> impl Iterator<Item = Case> {
    let cells = column.cells();
    let case = move |(row, &label): (usize, &u32)| Case {
        value: cells[row],
        weight: data.weight(row),
        class: label as usize,
    };
    let cases = data.labels().iter().enumerate().map(case);
    cases.filter(|case| !case.value.is_nan())
}

/// The known cases by rising value, in an order that does not depend on that of the rows.
pub(crate) fn sorted_cases(column: &Column, data: &Dataset) -> Vec<Case> {
    let mut cases: Vec<Case> = known_cases(column, data).collect();
    cases.sort_unstable_by(|a, b| {
        let by_weight = || a.weight.total_cmp(&b.weight);
        let by_value = a.value.total_cmp(&b.value);
        by_value.then(a.class.cmp(&b.class)).then_with(by_weight)
    });
    cases
}

/// Consecutive rows, few enough that a column of them stays in cache, grouped by class.
///
/// Grouping once lets every column sum one class at a time, in registers.
pub(crate) struct Block {
    pub(crate) start: usize,
    /// Each class that occurs, with the offsets of its rows from `start`.
    pub(crate) groups: Vec<(usize, Vec<u16>)>,
}

impl Block {
    const ROWS: usize = 2048;

    pub(crate) fn all(data: &Dataset) -> Vec<Self> {
        let block = |(number, labels): (usize, &[u32])| {
            let mut offsets = vec![Vec::new(); data.classes().len()];
            for (&label, offset) in labels.iter().zip(0..) {
                offsets[label as usize].push(offset);
            }
            let groups = offsets.into_iter().enumerate();
            Self {
                start: number * Self::ROWS,
                groups: groups.filter(|(_, rows)| !rows.is_empty()).collect(),
            }
        };
        let chunks = data.labels().par_chunks(Self::ROWS);
        chunks.enumerate().map(block).collect()
    }
}

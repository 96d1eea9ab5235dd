//! The conditions that rules are made of, and the rows that meet each.

use std::ops::Bound::{Excluded, Included, Unbounded};

use clearcut_model::dataset::{Column, Dataset};
use clearcut_model::{Condition, midpoint};

/// PRISM knows only levels, so numbers and dates are cut into at most this many intervals.
const INTERVALS: usize = 5;

/// Every level and interval of every column, and each column's being missing. A term is an index
/// into `conditions`. A row meets exactly one term of each column.
pub(crate) struct Terms {
    pub(crate) conditions: Vec<Condition>,
    pub(crate) rows_of_term: Vec<Vec<usize>>,
    /// Row after row, the term that it meets in each column.
    terms_of_rows: Vec<u32>,
    columns: usize,
}

impl Terms {
    pub(crate) fn new(data: &Dataset) -> Self {
        let columns = data.predictors().columns();
        let mut terms = Self {
            conditions: Vec::new(),
            rows_of_term: Vec::new(),
            terms_of_rows: vec![0; data.len() * columns.len()],
            columns: columns.len(),
        };
        for (index, column) in columns.iter().enumerate() {
            terms.add_column(index, column, data);
        }
        terms
    }

    fn add_column(&mut self, index: usize, column: &Column, data: &Dataset) {
        let (field, cells, first) = (column.field(), column.cells(), self.conditions.len());
        let cuts = (!field.kind().has_levels()).then(|| cuts(&cells, data));
        if let Some(cuts) = &cuts {
            let lows = [Unbounded]
                .into_iter()
                .chain(cuts.iter().copied().map(Excluded));
            let highs = cuts.iter().copied().map(Included).chain([Unbounded]);
            self.conditions.extend(
                lows.zip(highs)
                    .map(|range| Condition::interval(index, field, range)),
            );
        }
        let levels = 0..field.levels().len();
        self.conditions
            .extend(levels.map(|level| Condition::levels(index, field, [level])));
        self.conditions.push(Condition::missing(index, field));
        self.rows_of_term.resize(self.conditions.len(), Vec::new());

        for (row, &cell) in cells.iter().enumerate() {
            let term = match &cuts {
                _ if cell.is_nan() => self.conditions.len() - 1,
                Some(cuts) => first + cuts.partition_point(|&cut| cut < cell),
                None => first + cell as usize,
            };
            self.terms_of_rows[row * self.columns + index] = term as u32;
            self.rows_of_term[term].push(row);
        }
    }

    pub(crate) fn of_row(&self, row: usize) -> impl Iterator<Item = usize> {
        let terms = &self.terms_of_rows[row * self.columns..][..self.columns];
        terms.iter().map(|&term| term as usize)
    }

    pub(crate) fn meets(&self, row: usize, term: usize) -> bool {
        self.terms_of_rows[row * self.columns + self.conditions[term].column()] as usize == term
    }
}

/// Cuts that leave about equal weight in each interval, or one value in each if there are few.
fn cuts(cells: &[f64], data: &Dataset) -> Vec<f64> {
    let weighted = cells
        .iter()
        .enumerate()
        .map(|(row, &cell)| (cell, data.weight(row)));
    let mut known: Vec<(f64, f64)> = weighted.filter(|(cell, _)| !cell.is_nan()).collect();
    known.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.total_cmp(&b.1)));
    let weight = |cases: &[(f64, f64)]| cases.iter().map(|case| case.1).sum::<f64>();
    let values: Vec<&[(f64, f64)]> = known.chunk_by(|a, b| a.0 == b.0).collect();
    let total = weight(&known);
    let (mut cuts, mut passed, mut filled) = (Vec::new(), 0.0, 0);
    for [below, above] in values.array_windows() {
        passed += weight(below);
        let full = ((passed * INTERVALS as f64 / total) as usize).min(INTERVALS - 1);
        if full > filled || values.len() <= INTERVALS {
            cuts.push(midpoint(below[0].0, above[0].0));
            filled = full;
        }
    }
    cuts
}

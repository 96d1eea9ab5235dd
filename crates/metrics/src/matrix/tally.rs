//! Counting many unweighted predictions quickly.
//!
//! A sample of the rows finds the common labels, whose pairs are then counted in a flat table of
//! integers. Rows with any other label go to the matrix one at a time.

use std::collections::BTreeSet;

use rayon::prelude::*;

use crate::{ConfusionMatrix, Error};

/// Rows in one thread's piece of work. Counts are whole, so pieces add up exactly in any order.
const CHUNK: usize = 1 << 20;
const SAMPLED_ROWS: usize = 4_096;

pub(super) fn count<L>(actual: &[L], predicted: &[L]) -> Result<ConfusionMatrix<L>, Error>
where
    L: Ord + Clone + Send + Sync,
{
    if actual.len() <= CHUNK {
        return count_chunk(actual, predicted);
    }
    (actual.par_chunks(CHUNK).zip(predicted.par_chunks(CHUNK)))
        .map(|(actual, predicted)| count_chunk(actual, predicted))
        .try_reduce(ConfusionMatrix::default, |mut sum, part| {
            sum.merge(&part).map(|()| sum)
        })
}

fn count_chunk<L: Ord + Clone>(actual: &[L], predicted: &[L]) -> Result<ConfusionMatrix<L>, Error> {
    let stride = actual.len() / SAMPLED_ROWS + 1;
    let sample = actual
        .iter()
        .step_by(stride)
        .chain(predicted.iter().step_by(stride));
    let common: Vec<L> = BTreeSet::from_iter(sample).into_iter().cloned().collect();
    let mut matrix = ConfusionMatrix::new(common.iter().cloned())?;

    let size = common.len();
    let mut counts = vec![0_u32; size * size];
    for (actual, predicted) in actual.iter().zip(predicted) {
        match (
            common.binary_search(actual),
            common.binary_search(predicted),
        ) {
            (Ok(row), Ok(column)) => counts[row * size + column] += 1,
            _ => matrix.add(actual, predicted)?,
        }
    }
    for (cell, &count) in counts.iter().enumerate() {
        matrix.add_weighted(&common[cell / size], &common[cell % size], count.into())?;
    }
    Ok(matrix)
}

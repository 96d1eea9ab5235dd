//! How likely a cell is in each class: the numbers that scoring uses.

use clearcut_model::Error;

use crate::bins::bin_of;
use crate::frequencies::{Frequencies, Smoothing};
use crate::kernel::Grid;
use crate::normal::{NoSpread, Normal};
use crate::settings::Settings;
use crate::summary::Summary;

/// One column's likelihoods.
#[derive(Clone, Debug)]
pub(crate) enum Likelihood {
    Levels(Frequencies),
    Bins(Vec<f64>, Frequencies),
    Normal(Vec<Normal>),
    Kernel(Vec<Grid>),
    /// One row of frequencies, which applies once for each unit that the cell counts.
    Count(Frequencies),
}

impl Likelihood {
    /// The likelihoods of the columns that vary, each with its index.
    pub(crate) fn all(
        settings: Settings,
        no_spread: NoSpread,
        summaries: &[Summary],
        classes: usize,
    ) -> Result<Vec<(usize, Self)>, Error> {
        let used: Vec<(usize, &Summary)> = summaries
            .iter()
            .enumerate()
            .filter(|(_, summary)| summary.varies(classes))
            .collect();
        // The columns of counts share their denominators, as the levels of one column do.
        let count_columns: Vec<&[f64]> = used
            .iter()
            .filter_map(|(_, summary)| match summary {
                Summary::Totals { totals, .. } => Some(totals.as_slice()),
                _ => None,
            })
            .collect();
        let of_counts = Smoothing::new(settings.laplace, count_columns.into_iter(), classes)?;
        let table = |counts: &[f64]| {
            Smoothing::new(settings.laplace, counts.chunks(classes), classes)
                .map(|smoothing| smoothing.apply(counts))
        };
        let mut likelihoods = Vec::with_capacity(used.len());
        for (column, summary) in used {
            let likelihood = match summary {
                Summary::Empty => continue,
                Summary::Levels { counts } => Self::Levels(table(counts)?),
                Summary::Bins { cuts, counts } => Self::Bins(cuts.clone(), table(counts)?),
                Summary::Normal { classes } => {
                    Self::Normal(Normal::all(classes, settings.variance, no_spread))
                }
                Summary::Kernel { classes } => Self::Kernel(classes.clone()),
                Summary::Totals { totals, .. } => Self::Count(of_counts.apply(totals)),
            };
            likelihoods.push((column, likelihood));
        }
        Ok(likelihoods)
    }

    /// Adds each cell's log-likelihood to `scores`, which holds a run of one score for each cell,
    /// class after class. A missing cell adds nothing. There must be at least one cell.
    #[inline]
    pub(crate) fn add_to(&self, cells: &[f64], scores: &mut [f64]) {
        match self {
            Self::Levels(table) => table.add_to(cells, scores, |cell| cell as usize),
            Self::Bins(cuts, table) => table.add_to(cells, scores, |cell| bin_of(cuts, cell)),
            Self::Normal(curves) => {
                add_terms(cells, scores, curves.iter().copied(), Normal::log_density)
            }
            Self::Kernel(grids) => add_terms(cells, scores, grids.iter(), Grid::log_density),
            Self::Count(table) => {
                add_terms(cells, scores, table.logs.iter().copied(), |log, count| {
                    if count > 0.0 { count * log } else { 0.0 }
                })
            }
        }
    }

    pub(crate) fn fitted_numbers(&self) -> usize {
        match self {
            Self::Levels(table) | Self::Count(table) => table.logs.len(),
            Self::Bins(cuts, table) => cuts.len() + table.logs.len(),
            Self::Normal(curves) => 2 * curves.len(),
            Self::Kernel(grids) => Grid::POINTS * grids.len(),
        }
    }

    /// One cell's log-likelihood in each class.
    pub(crate) fn logs_at(&self, cell: f64, classes: usize) -> Vec<f64> {
        let mut logs = vec![0.0; classes];
        self.add_to(&[cell], &mut logs);
        logs
    }
}

/// The inner loops run along one class and have no branch, so they compile to vector instructions.
#[inline]
fn add_terms<T: Copy>(
    cells: &[f64],
    scores: &mut [f64],
    classes: impl Iterator<Item = T>,
    term: impl Fn(T, f64) -> f64,
) {
    // `any` would stop early, and so not be vectorised.
    let has_gaps = cells.iter().fold(false, |any, cell| any | cell.is_nan());
    for (scores, class) in scores.chunks_mut(cells.len()).zip(classes) {
        let pairs = scores.iter_mut().zip(cells);
        if has_gaps {
            for (score, &cell) in pairs {
                let term = term(class, cell);
                *score += if cell.is_nan() { 0.0 } else { term };
            }
        } else {
            pairs.for_each(|(score, &cell)| *score += term(class, cell));
        }
    }
}

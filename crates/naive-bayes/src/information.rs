//! Where a column's likelihoods change, and how much they tell of the class.

use clearcut_model::metrics::information_gain;

use crate::frequencies::Frequencies;
use crate::likelihood::Likelihood;

impl Likelihood {
    /// Cells close enough together that the likelihoods change little, or just once, between them.
    pub(crate) fn landmarks(&self) -> Vec<f64> {
        const MOST_ON_A_GRID: usize = 1024;
        const FAR_OUT: [f64; 5] = [5.0, 6.0, 8.0, 16.0, 64.0];
        let mut cells: Vec<f64> = match self {
            Self::Levels(_) => Vec::new(),
            Self::Bins(cuts, _) => cuts.clone(),
            Self::Count(_) => (0..32).map(|power| 2f64.powi(power) - 1.0).collect(),
            Self::Kernel(grids) => grids.iter().flat_map(|grid| grid.points()).collect(),
            Self::Normal(curves) => {
                let near = (0..=16).map(|quarters| f64::from(quarters) / 4.0);
                let scores = near.chain(FAR_OUT).flat_map(|score| [score, -score]);
                scores
                    .flat_map(|score| {
                        curves
                            .iter()
                            .map(move |curve| curve.mean + score * curve.deviation)
                    })
                    .collect()
            }
        };
        cells.retain(|cell| cell.is_finite());
        cells.sort_by(f64::total_cmp);
        cells.dedup();
        let is_grid = matches!(self, Self::Normal(_) | Self::Kernel(_));
        if is_grid && cells.len() > MOST_ON_A_GRID {
            // Many classes give more cells than a search needs, and make each slow to score.
            let kept = |place: usize| cells[place * (cells.len() - 1) / (MOST_ON_A_GRID - 1)];
            return (0..MOST_ON_A_GRID).map(kept).collect();
        }
        cells
    }

    /// The mutual information of the column and the class under the model, in bits. For a column
    /// of counts, it is that column's part of what one counted unit tells.
    pub(crate) fn information(&self, priors: &[f64]) -> f64 {
        let joint = |table: &Frequencies, row: usize| -> Vec<f64> {
            priors
                .iter()
                .enumerate()
                .map(|(class, prior)| prior * table.share(row, class))
                .collect()
        };
        match self {
            Self::Levels(table) | Self::Bins(_, table) => information_gain(
                &(0..table.rows())
                    .map(|row| joint(table, row))
                    .collect::<Vec<_>>(),
            ),
            Self::Count(table) => {
                let joint = joint(table, 0);
                let overall: f64 = joint.iter().sum();
                let possible = joint.iter().zip(priors).filter(|(joint, _)| **joint > 0.0);
                possible
                    .map(|(joint, prior)| joint * (joint / prior / overall).log2())
                    .sum::<f64>()
                    .max(0.0)
            }
            Self::Normal(_) | Self::Kernel(_) => information_gain(&self.slices(priors)),
        }
    }

    /// Cuts the densities at the landmarks, and gives each class's probability in each slice.
    fn slices(&self, priors: &[f64]) -> Vec<Vec<f64>> {
        let slice = |ends: &[f64]| -> Vec<f64> {
            let logs = self.logs_at(ends[0].midpoint(ends[1]), priors.len());
            let log_width = (ends[1] - ends[0]).ln();
            let masses = logs.iter().zip(priors);
            masses
                .map(|(log, prior)| prior * (log + log_width).exp())
                .collect()
        };
        self.landmarks().windows(2).map(slice).collect()
    }
}

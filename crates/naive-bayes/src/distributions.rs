//! The shape of each column in each class: as charts, as information, and as places to search.

use clearcut_model::Chart;
use clearcut_model::dataset::Field;
use clearcut_model::metrics::information_gain;

use crate::NaiveBayesModel;
use crate::frequencies::Frequencies;
use crate::likelihood::Likelihood;
use crate::working::{bin_names, unit};

/// A bar's name, and where its heights are.
type Bar<'a> = (String, &'a Frequencies, usize);

impl NaiveBayesModel {
    pub(crate) fn distributions(&self) -> Vec<Chart> {
        let (mut charts, mut counts) = (Vec::new(), Vec::new());
        for (column, likelihood) in &self.likelihoods {
            let field = &self.schema.fields()[*column];
            let bars = |names: Vec<String>, table| {
                let bars = names
                    .into_iter()
                    .enumerate()
                    .map(|(row, name)| (name, table, row));
                self.bar_chart(field.name(), bars.collect())
            };
            match likelihood {
                Likelihood::Levels(table) => charts.push(bars(field.levels().to_vec(), table)),
                Likelihood::Bins(cuts, table) => charts.push(bars(bin_names(field, cuts), table)),
                Likelihood::Count(table) => counts.push((field.name().to_owned(), table, 0)),
                _ => charts.push(self.density_chart(field, likelihood)),
            }
        }
        if !counts.is_empty() {
            charts.push(self.bar_chart("Columns of counts", counts));
        }
        charts
    }

    /// Where there are too many bars to read, the most common are drawn.
    fn bar_chart(&self, title: &str, mut bars: Vec<Bar<'_>>) -> Chart {
        const MOST_BARS: usize = 24;
        let classes = self.seen_classes();
        let mut title = title.to_owned();
        if bars.len() > MOST_BARS {
            let total = |(_, table, row): &Bar<'_>| {
                classes
                    .iter()
                    .map(|&class| table.count(*row, class))
                    .sum::<f64>()
            };
            title = format!("{title} (the {MOST_BARS} most common of {})", bars.len());
            bars.sort_by(|a, b| total(b).total_cmp(&total(a)));
            bars.truncate(MOST_BARS);
        }
        let names: Vec<String> = bars.iter().map(|(name, ..)| name.clone()).collect();
        classes.iter().fold(
            Chart::bars(&title, &names, "likelihood"),
            |chart, &class| {
                let points = bars
                    .iter()
                    .enumerate()
                    .map(|(place, (_, table, row))| (place as f64, table.share(*row, class)));
                chart.with_series(&self.schema.classes()[class], points)
            },
        )
    }

    fn density_chart(&self, field: &Field, likelihood: &Likelihood) -> Chart {
        let axis = unit(field).map_or_else(
            || field.name().to_owned(),
            |unit| format!("{unit} since 1970"),
        );
        let classes = self.seen_classes().into_iter();
        classes.fold(
            Chart::lines(field.name(), &axis, "density"),
            |chart, class| {
                chart.with_series(&self.schema.classes()[class], likelihood.outline(class))
            },
        )
    }
}

impl Likelihood {
    /// Points along the body of a class's density, if the column has densities.
    fn outline(&self, class: usize) -> Vec<(f64, f64)> {
        let logs: Vec<(f64, f64)> = match self {
            Self::Normal(curves) => {
                let curve = curves[class];
                let cells = (-32..=32)
                    .map(|eighths| curve.mean + f64::from(eighths) / 8.0 * curve.deviation);
                cells.map(|cell| (cell, curve.log_density(cell))).collect()
            }
            Self::Kernel(grids) => grids[class]
                .points()
                .zip(grids[class].log_densities.iter().copied())
                .step_by(4)
                .collect(),
            _ => Vec::new(),
        };
        let points = logs.into_iter().map(|(cell, log)| (cell, log.exp()));
        points.filter(|(cell, _)| cell.is_finite()).collect()
    }

    /// Cells close enough together that the likelihoods change little, or just once, between them.
    pub(crate) fn landmarks(&self) -> Vec<f64> {
        const FAR_OUT: [f64; 6] = [5.0, 6.0, 8.0, 16.0, 64.0, 1024.0];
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
        const MOST_SLICES: usize = 2048;
        let landmarks = self.landmarks();
        let stride = landmarks.len().div_ceil(MOST_SLICES).max(1);
        let edges: Vec<f64> = landmarks.into_iter().step_by(stride).collect();
        let slice = |ends: &[f64]| -> Vec<f64> {
            let logs = self.logs_at(ends[0].midpoint(ends[1]), priors.len());
            let log_width = (ends[1] - ends[0]).ln();
            let masses = logs.iter().zip(priors);
            masses
                .map(|(log, prior)| prior * (log + log_width).exp())
                .collect()
        };
        edges.windows(2).map(slice).collect()
    }
}

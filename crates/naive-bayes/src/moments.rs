//! Means and deviations that neither overflow nor underflow, and that merge.

use clearcut_model::dataset::{Column, Dataset};
use serde::{Deserialize, Serialize};

use crate::Variance;
use crate::cases::Block;

/// The weight, mean and spread of some numbers. The spread is kept as the population deviation,
/// whose square can lie outside the range of an `f64`. It is exactly 0 if they are all equal.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Moments {
    pub(crate) weight: f64,
    pub(crate) mean: f64,
    pub(crate) spread: f64,
}

impl Moments {
    pub(crate) fn single(value: f64, weight: f64) -> Self {
        Self {
            weight,
            mean: value,
            spread: 0.0,
        }
    }

    /// The moments of each class's known cells.
    pub(crate) fn by_class(column: &Column, data: &Dataset, blocks: &[Block]) -> Vec<Self> {
        let mut moments = vec![Self::default(); data.classes().len()];
        let size = Block::ROWS.min(data.len());
        let (mut cells, mut values, mut weights) =
            (vec![0.0; size], vec![0.0; size], vec![1.0; size]);
        for block in blocks {
            column.copy_cells(block.start, &mut cells);
            for (class, offsets) in &block.groups {
                let known = gather_known(&cells, &cells, offsets, &mut values);
                if let Some(all) = data.predictors().weights() {
                    gather_known(&cells, &all[block.start..], offsets, &mut weights);
                }
                let part = Self::of(&values[..known], &weights[..known]);
                moments[*class] = moments[*class].merge(part);
            }
        }
        moments
    }

    fn of(values: &[f64], weights: &[f64]) -> Self {
        // Below this, squares that underflowed could have mattered.
        const LEAST_SAFE_VARIANCE: f64 = 1e-250;
        let Some(&first) = values.first() else {
            return Self::default();
        };
        let weight = weighted_sum(values, weights, |_| 1.0);
        let mean = first + weighted_sum(values, weights, |value| value - first) / weight;
        let variance = weighted_sum(values, weights, |value| (value - mean).powi(2)) / weight;
        let is_safe = (LEAST_SAFE_VARIANCE..f64::INFINITY).contains(&variance);
        if is_safe || values.iter().all(|&value| value == first) {
            let spread = variance.sqrt();
            return Self {
                weight,
                mean,
                spread,
            };
        }
        let singles = values.iter().zip(weights);
        singles
            .map(|(&value, &weight)| Self::single(value, weight))
            .sum()
    }

    pub(crate) fn merge(self, other: Self) -> Self {
        let (heavy, light) = if self.weight < other.weight {
            (other, self)
        } else {
            (self, other)
        };
        if light.weight == 0.0 {
            return heavy;
        }
        let weight = heavy.weight + light.weight;
        let (heavy_share, light_share) = (heavy.weight / weight, light.weight / weight);
        let half_gap = light.mean / 2.0 - heavy.mean / 2.0;
        let within = (heavy.spread * heavy_share.sqrt()).hypot(light.spread * light_share.sqrt());
        let between = half_gap * (4.0 * heavy_share * light_share).sqrt();
        Self {
            weight,
            mean: heavy.mean + half_gap * (2.0 * light_share),
            spread: within.hypot(between).min(f64::MAX),
        }
    }

    /// The standard deviation. One row or less has no sample deviation, and gives its spread.
    pub(crate) fn deviation(&self, variance: Variance) -> f64 {
        match variance {
            Variance::Sample if self.weight > 1.0 => {
                (self.spread * (self.weight / (self.weight - 1.0)).sqrt()).min(f64::MAX)
            }
            _ => self.spread,
        }
    }
}

impl std::iter::Sum for Moments {
    fn sum<I: Iterator<Item = Self>>(parts: I) -> Self {
        parts.fold(Self::default(), Self::merge)
    }
}

/// Copies `from` at the offsets whose cells are known, without branching, and counts them.
fn gather_known(cells: &[f64], from: &[f64], offsets: &[u16], out: &mut [f64]) -> usize {
    let mut known = 0;
    for offset in offsets.iter().map(|&offset| usize::from(offset)) {
        out[known] = from[offset];
        known += usize::from(!cells[offset].is_nan());
    }
    known
}

/// Keeps several running sums, since a single one would make each addition wait for the last.
fn weighted_sum(values: &[f64], weights: &[f64], term: impl Fn(f64) -> f64) -> f64 {
    const LANES: usize = 8;
    let (values, last_values) = values.as_chunks::<LANES>();
    let (weights, last_weights) = weights.as_chunks::<LANES>();
    let mut sums = [0.0; LANES];
    for (values, weights) in values.iter().zip(weights) {
        for lane in 0..LANES {
            sums[lane] += weights[lane] * term(values[lane]);
        }
    }
    let last = last_values.iter().zip(last_weights);
    last.map(|(&value, weight)| weight * term(value))
        .chain(sums)
        .sum()
}

//! Gaussian kernel densities on a grid, so that a model's size does not grow with its rows.

use std::f64::consts::TAU;

use serde::{Deserialize, Serialize};

use crate::Variance;
use crate::cases::Case;
use crate::moments::Moments;

/// One class's density, at evenly spaced points from three bandwidths below its least value to
/// three above its greatest. A value takes the density of the nearest point.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Grid {
    /// Of the values behind it. Its weight is 0 if they are not the class's own.
    pub(crate) moments: Moments,
    pub(crate) bandwidth: f64,
    pub(crate) low: f64,
    pub(crate) step: f64,
    pub(crate) log_densities: Vec<f64>,
}

impl Grid {
    pub(crate) const POINTS: usize = 512;
    const LAST: f64 = (Self::POINTS - 1) as f64;

    /// The part of a step from which a value belongs to the next point. It is a hair over a half
    /// because the middle of the data always lies half way, where rounding must not decide.
    pub(crate) const HALF_WAY: f64 = 0.500_001;

    /// Estimates the density of cases that are sorted by value. There must be at least one.
    pub(crate) fn new(cases: &[Case]) -> Self {
        let moments: Moments = cases
            .iter()
            .map(|case| Moments::single(case.value, case.weight))
            .sum();
        let Moments {
            least, greatest, ..
        } = moments;
        // The lower bound keeps the range, in bandwidths, far from overflow.
        let narrowest = (moments.spread * 1e-100).max(f64::MIN_POSITIVE);
        let bandwidth = bandwidth(cases, &moments).clamp(narrowest, f64::MAX);

        // From here on, a position is in bandwidths above the least value.
        let position = |value: f64| (value / 2.0 - least / 2.0) / bandwidth * 2.0;
        let range = position(greatest);
        let (wide_step, step) = ((range + 14.0) / Self::LAST, (range + 6.0) / Self::LAST);
        let mut masses = vec![0.0; Self::POINTS];
        for case in cases {
            for (point, share) in neighbours((position(case.value) + 7.0) / wide_step) {
                masses[point] += share * case.weight / moments.weight;
            }
        }
        let wide = smooth(&masses, wide_step);
        let log_density = |point: usize| {
            let parts = neighbours((point as f64 * step + 4.0) / wide_step);
            let density: f64 = parts
                .iter()
                .map(|&(point, share)| share * wide[point])
                .sum();
            // A gap in the data is strong evidence, but it rules nothing out.
            density.max(f64::EPSILON).ln() - bandwidth.ln()
        };
        Self {
            moments,
            bandwidth,
            low: (least - 3.0 * bandwidth).max(f64::MIN),
            step: (step * bandwidth).min(f64::MAX),
            log_densities: (0..Self::POINTS).map(log_density).collect(),
        }
    }

    #[inline]
    pub(crate) fn log_density(&self, value: f64) -> f64 {
        let point = ((value - self.low) / self.step + (1.0 - Self::HALF_WAY)) as usize;
        self.log_densities[point.min(Self::POINTS - 1)]
    }

    pub(crate) fn points(&self) -> impl Iterator<Item = f64> {
        (0..Self::POINTS).map(|point| self.low + point as f64 * self.step)
    }
}

/// Silverman's rule of thumb, with R's answers where the values have no spread.
fn bandwidth(cases: &[Case], moments: &Moments) -> f64 {
    let deviation = moments.deviation(Variance::Sample);
    let quartile = |share: f64| value_at_rank(cases, (moments.weight - 1.0).max(0.0) * share);
    let robust = deviation.min((quartile(0.75) - quartile(0.25)) / 1.34);
    let scales = [robust, deviation, moments.mean.abs()];
    let scale = scales.into_iter().find(|&scale| scale > 0.0).unwrap_or(1.0);
    0.9 * scale * moments.weight.powf(-0.2)
}

/// The value at a rank that counts from 0, with each case repeated by its weight.
fn value_at_rank(cases: &[Case], rank: f64) -> f64 {
    let at = |rank: f64| {
        let mut passed = 0.0;
        let holds_rank = |case: &&Case| {
            passed += case.weight;
            passed > rank
        };
        cases
            .iter()
            .find(holds_rank)
            .unwrap_or(&cases[cases.len() - 1])
            .value
    };
    match (at(rank.floor()), at(rank.ceil())) {
        (below, above) if below == above => below,
        (below, above) => below * (1.0 - rank.fract()) + above * rank.fract(),
    }
}

/// The two points around a position on the grid, each with its share by nearness.
fn neighbours(position: f64) -> [(usize, f64); 2] {
    let below = (position as usize).min(Grid::POINTS - 2);
    let beyond = (position - below as f64).min(1.0);
    [(below, 1.0 - beyond), (below + 1, beyond)]
}

/// Spreads each point's mass over the others by the standard normal curve.
fn smooth(masses: &[f64], step: f64) -> Vec<f64> {
    let height = |distance: usize| (-0.5 * (distance as f64 * step).powi(2)).exp() / TAU.sqrt();
    let curve: Vec<f64> = (0..masses.len()).map(height).collect();
    let mut sums = vec![0.0; masses.len()];
    for (centre, mass) in masses.iter().enumerate().filter(|(_, mass)| **mass > 0.0) {
        for (point, sum) in sums.iter_mut().enumerate() {
            *sum += mass * curve[point.abs_diff(centre)];
        }
    }
    sums
}

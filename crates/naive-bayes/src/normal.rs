//! Normal curves, with a floor on their variance that units cannot change.

use std::f64::consts::{SQRT_2, TAU};

use crate::Variance;
use crate::moments::Moments;

/// One class's normal curve.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Normal {
    /// The weight of the class's known cells.
    pub(crate) weight: f64,
    pub(crate) mean: f64,
    pub(crate) deviation: f64,
    pub(crate) at_floor: bool,
    pub(crate) log_peak: f64,
    pub(crate) steepness: f64,
}

impl Normal {
    /// The least variance of a class, as a share of its column's.
    const FLOOR: f64 = 1e-9;

    /// A class with no known cell takes the curve of the whole column.
    pub(crate) fn all(classes: &[Moments], variance: Variance) -> Vec<Self> {
        let whole: Moments = classes.iter().copied().sum();
        let floor = (whole.deviation(variance) * Self::FLOOR.sqrt()).max(f64::MIN_POSITIVE);
        let curve = |own: &Moments| {
            let moments = if own.weight > 0.0 { own } else { &whole };
            let deviation = moments.deviation(variance).max(floor);
            Self {
                weight: own.weight,
                mean: moments.mean,
                deviation,
                at_floor: deviation == floor,
                log_peak: -deviation.ln() - TAU.sqrt().ln(),
                steepness: SQRT_2 / deviation,
            }
        };
        classes.iter().map(curve).collect()
    }

    /// Halving both numbers first keeps their difference from overflowing.
    #[inline]
    pub(crate) fn log_density(self, value: f64) -> f64 {
        let distance = (value * 0.5 - self.mean * 0.5) * self.steepness;
        self.log_peak - distance * distance
    }
}

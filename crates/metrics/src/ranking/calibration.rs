//! Scores taken as probabilities: whether they come true as often as they say.

use serde::Serialize;

use super::{Counts, Ranking, Step};
use crate::Losses;

/// The rows whose probability is above `low` (or 0) and at most `high`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct CalibrationBin {
    low: f64,
    high: f64,
    rows: f64,
    predicted: f64,
    actual: f64,
}

impl CalibrationBin {
    /// The lower edge.
    pub fn low(&self) -> f64 {
        self.low
    }

    /// The upper edge.
    pub fn high(&self) -> f64 {
        self.high
    }

    /// The weight of its rows.
    pub fn rows(&self) -> f64 {
        self.rows
    }

    /// Their mean probability.
    pub fn predicted(&self) -> f64 {
        self.predicted
    }

    /// The share of them that are positive.
    pub fn actual(&self) -> f64 {
        self.actual
    }
}

impl Ranking {
    /// Cuts 0 to 1 into equal `bins`, and gives those that hold rows, lowest first. `None` if a
    /// score is not a probability, or there are no bins.
    pub fn calibration(&self, bins: usize) -> Option<Vec<CalibrationBin>> {
        let is_probability = |step: &Step| (0.0..=1.0).contains(&step.score);
        if bins == 0 || !self.steps.iter().all(is_probability) {
            return None;
        }
        let bins = bins as f64;
        let same_bin = |a: &Step, b: &Step| bin_of(a.score, bins) == bin_of(b.score, bins);
        let summary = |steps: &[Step]| {
            let bin = bin_of(steps[0].score, bins);
            let rows = steps
                .iter()
                .map(|step| step.rows)
                .fold(Counts::default(), Counts::plus);
            let expected: f64 = steps
                .iter()
                .map(|step| step.score * step.rows.weight())
                .sum();
            CalibrationBin {
                low: bin / bins,
                high: (bin + 1.0) / bins,
                rows: rows.weight(),
                predicted: expected / rows.weight(),
                actual: rows.positives / rows.weight(),
            }
        };
        Some(self.steps.chunk_by(same_bin).rev().map(summary).collect())
    }

    /// The log loss and Brier score. `None` if a score is not a probability.
    pub fn losses(&self) -> Option<Losses> {
        let mut losses = Losses::default();
        for step in &self.steps {
            let probabilities = [step.score, 1.0 - step.score];
            losses.add(0, &probabilities, step.rows.positives).ok()?;
            losses.add(1, &probabilities, step.rows.negatives).ok()?;
        }
        Some(losses)
    }
}

/// A probability on an edge is in the lower bin. Edges are rounded as scikit-learn's are.
fn bin_of(probability: f64, bins: f64) -> f64 {
    let edge = (probability * bins).round();
    let bin = if probability > edge * bins.recip() {
        edge
    } else {
        edge - 1.0
    };
    bin.clamp(0.0, bins - 1.0)
}

//! Rows in order of their scores, from which every curve follows.

mod calibration;
mod curves;
mod gains;
mod threshold;

use std::iter::Sum;

use rayon::prelude::*;

pub use self::calibration::CalibrationBin;
pub use self::curves::CurvePoint;
pub use self::gains::Gain;
pub use self::threshold::{BestThreshold, Goal};
use crate::error::{check_length, check_weight};
use crate::{Error, Outcomes};

/// Below this many rows, a second thread costs more than it saves.
const PARALLEL_ROWS: usize = 1 << 14;

/// Rows sorted by their score for one positive class: a probability, or any finite number that is
/// higher for that class. Rows with equal scores are always taken together.
///
/// Rankings of separate batches [`sum`](Iterator::sum) to the ranking of all their rows.
///
/// ```
/// use clearcut_metrics::Ranking;
///
/// let ranking = Ranking::new(&[0, 0, 1, 1], &[0.1, 0.4, 0.35, 0.8], &1)?;
/// assert_eq!(ranking.roc_auc(), Some(0.75));
/// # Ok::<(), clearcut_metrics::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Ranking {
    /// One for each distinct score, highest first.
    steps: Vec<Step>,
    total: Counts,
    effective_rows: Option<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Step {
    score: f64,
    rows: Counts,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Counts {
    positives: f64,
    negatives: f64,
}

impl Counts {
    fn plus(self, other: Self) -> Self {
        Self {
            positives: self.positives + other.positives,
            negatives: self.negatives + other.negatives,
        }
    }

    fn minus(self, other: Self) -> Self {
        Self {
            positives: self.positives - other.positives,
            negatives: self.negatives - other.negatives,
        }
    }

    fn weight(self) -> f64 {
        self.positives + self.negatives
    }

    /// The outcomes when these rows, out of `total`, are predicted positive.
    fn out_of(self, total: Self) -> Outcomes {
        let rest = total.minus(self);
        Outcomes {
            true_positives: self.positives,
            false_positives: self.negatives,
            false_negatives: rest.positives,
            true_negatives: rest.negatives,
        }
    }
}

impl Ranking {
    /// Ranks rows by their `scores` for the `positive` label. Every other label is negative.
    pub fn new<L: PartialEq>(actual: &[L], scores: &[f64], positive: &L) -> Result<Self, Error> {
        check_scores(scores, actual.len())?;
        // Sorting each side's bare scores moves half the bytes that sorting rows would.
        let mut sides = [Vec::new(), Vec::new()];
        for (label, &score) in actual.iter().zip(scores) {
            sides[usize::from(label == positive)].push(sort_key(score));
        }
        let [mut negatives, mut positives] = sides;
        if scores.len() < PARALLEL_ROWS {
            positives.sort_unstable();
            negatives.sort_unstable();
        } else {
            rayon::join(|| positives.sort_unstable(), || negatives.sort_unstable());
        }
        Ok(Self::from_steps(interleave(&positives, &negatives)))
    }

    /// As [`new`](Self::new), with a weight for each row: 2 is two rows, and 0 is none.
    pub fn weighted<L: PartialEq>(
        actual: &[L],
        scores: &[f64],
        positive: &L,
        weights: &[f64],
    ) -> Result<Self, Error> {
        check_scores(scores, actual.len())?;
        check_length("weights", weights.len(), actual.len())?;
        let mut steps = Vec::with_capacity(actual.len());
        for ((label, &score), &weight) in actual.iter().zip(scores).zip(weights) {
            if check_weight(weight)? > 0.0 {
                let positives = if label == positive { weight } else { 0.0 };
                let rows = Counts {
                    positives,
                    negatives: weight - positives,
                };
                steps.push(Step {
                    score: score + 0.0,
                    rows,
                });
            }
        }
        Ok(Self::from_unsorted(steps))
    }

    /// How many different scores it holds, which is what its memory follows.
    #[doc(hidden)]
    pub fn distinct_scores(&self) -> usize {
        self.steps.len()
    }

    fn from_unsorted(mut steps: Vec<Step>) -> Self {
        steps.par_sort_by_key(|step| sort_key(step.score));
        steps.dedup_by(|step, kept| {
            let tied = step.score == kept.score;
            if tied {
                kept.rows = kept.rows.plus(step.rows);
            }
            tied
        });
        Self::from_steps(steps)
    }

    fn from_steps(mut steps: Vec<Step>) -> Self {
        steps.shrink_to_fit();
        let total = steps
            .iter()
            .map(|step| step.rows)
            .fold(Counts::default(), Counts::plus);
        Self {
            steps,
            total,
            effective_rows: None,
        }
    }

    /// Takes the weights as sampling weights, which hold the evidence of this many rows: Kish's
    /// effective number. That changes the ROC AUC's interval and a threshold's held-out result.
    pub fn with_effective_rows(self, rows: f64) -> Result<Self, Error> {
        Ok(Self {
            effective_rows: Some(check_weight(rows)?),
            ..self
        })
    }

    /// The weight that counts as one observation.
    fn unit(&self) -> f64 {
        self.effective_rows
            .map_or(1.0, |rows| self.total.weight() / rows)
    }

    /// The outcomes when rows that score `threshold` or more are predicted positive.
    pub fn at(&self, threshold: f64) -> Outcomes {
        let above = self.steps.iter().take_while(|step| step.score >= threshold);
        above
            .map(|step| step.rows)
            .fold(Counts::default(), Counts::plus)
            .out_of(self.total)
    }

    /// The weight of the positive rows.
    pub(crate) fn support(&self) -> f64 {
        self.total.positives
    }

    /// Each step, with the rows that score higher.
    fn descend(&self) -> impl Iterator<Item = (Step, Counts)> {
        self.steps.iter().scan(Counts::default(), |above, &step| {
            Some((step, std::mem::replace(above, above.plus(step.rows))))
        })
    }
}

impl Sum for Ranking {
    fn sum<I: Iterator<Item = Self>>(mut parts: I) -> Self {
        let mut steps = parts.next().unwrap_or_default().steps;
        for part in parts {
            steps.extend(part.steps);
        }
        Self::from_unsorted(steps)
    }
}

fn check_scores(scores: &[f64], rows: usize) -> Result<(), Error> {
    check_length("scores", scores.len(), rows)?;
    match scores.iter().position(|score| !score.is_finite()) {
        Some(row) => Err(Error::data(format!(
            "the score at index {row} is {}",
            scores[row]
        ))),
        None => Ok(()),
    }
}

/// An integer that falls as the score rises, and is the same for both zeros. Integers sort faster.
fn sort_key(score: f64) -> i64 {
    !flip_if_negative((score + 0.0).to_bits().cast_signed())
}

fn score_of(key: i64) -> f64 {
    f64::from_bits(flip_if_negative(!key).cast_unsigned())
}

fn flip_if_negative(bits: i64) -> i64 {
    bits ^ ((bits >> 63) & i64::MAX)
}

/// Merges the sorted keys of the two sides into steps.
fn interleave(positives: &[i64], negatives: &[i64]) -> Vec<Step> {
    let rows = positives.len() + negatives.len();
    let mut steps: Vec<Step> = Vec::with_capacity(rows);
    let mut taken_positives = 0;
    for taken in 0..rows {
        // No finite score has the largest key, so it can stand for the end of a side.
        let positive = positives.get(taken_positives).copied().unwrap_or(i64::MAX);
        let negative = negatives
            .get(taken - taken_positives)
            .copied()
            .unwrap_or(i64::MAX);
        let is_positive = u8::from(positive < negative);
        taken_positives += usize::from(is_positive);

        let score = score_of(positive.min(negative));
        let rows = Counts {
            positives: is_positive.into(),
            negatives: (1 - is_positive).into(),
        };
        match steps.last_mut() {
            Some(last) if last.score == score => last.rows = last.rows.plus(rows),
            _ => steps.push(Step { score, rows }),
        }
    }
    steps
}

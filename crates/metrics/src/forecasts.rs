//! Probabilities for many classes, judged one class against the rest.

use std::borrow::Borrow;

use crate::error::check_length;
use crate::labels::Labels;
use crate::{Average, Error, Losses, Mean, Ranking};

/// Rows with a probability for every class.
///
/// ```
/// use clearcut_metrics::{Average, Forecasts};
///
/// let probabilities = [[0.7, 0.2, 0.1], [0.3, 0.4, 0.3], [0.1, 0.5, 0.4]];
/// let forecasts = Forecasts::new(&['a', 'b', 'c'], &probabilities, ['a', 'b', 'c'])?;
/// assert_eq!(forecasts.roc_auc(Average::Macro).value(), Some(2.5 / 3.0));
/// # Ok::<(), clearcut_metrics::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Forecasts<L> {
    labels: Labels<L>,
    rankings: Vec<Ranking>,
    losses: Losses,
}

impl<L: Ord> Forecasts<L> {
    /// Takes each row's actual label, and its probabilities in the order of `labels`.
    pub fn new(
        actual: &[L],
        probabilities: &[impl AsRef<[f64]>],
        labels: impl IntoIterator<Item = L>,
    ) -> Result<Self, Error> {
        Self::build(actual, probabilities, Labels::new(labels)?, None)
    }

    /// As [`new`](Self::new), with a weight for each row: 2 is two rows, and 0 is none.
    pub fn weighted(
        actual: &[L],
        probabilities: &[impl AsRef<[f64]>],
        labels: impl IntoIterator<Item = L>,
        weights: &[f64],
    ) -> Result<Self, Error> {
        check_length("weights", weights.len(), actual.len())?;
        Self::build(actual, probabilities, Labels::new(labels)?, Some(weights))
    }

    fn build(
        actual: &[L],
        probabilities: &[impl AsRef<[f64]>],
        labels: Labels<L>,
        weights: Option<&[f64]>,
    ) -> Result<Self, Error> {
        check_length("rows of probabilities", probabilities.len(), actual.len())?;
        let mut losses = Losses::default();
        for (row, (label, probabilities)) in actual.iter().zip(probabilities).enumerate() {
            let (probabilities, weight) =
                (probabilities.as_ref(), weights.map_or(1.0, |all| all[row]));
            check_length(
                "probabilities in a row",
                probabilities.len(),
                labels.as_slice().len(),
            )?;
            match labels.position(label) {
                Some(class) => losses.add(class, probabilities, weight)?,
                None if weight == 0.0 => {}
                None => {
                    return Err(Error::data(format!(
                        "the label at index {row} is not listed"
                    )));
                }
            }
        }
        let rank = |(class, label): (usize, &L)| {
            let scores: Vec<f64> = probabilities
                .iter()
                .map(|row| row.as_ref()[class])
                .collect();
            match weights {
                Some(weights) => Ranking::weighted(actual, &scores, label, weights),
                None => Ranking::new(actual, &scores, label),
            }
        };
        let rankings = labels
            .as_slice()
            .iter()
            .enumerate()
            .map(rank)
            .collect::<Result<_, _>>()?;
        Ok(Self {
            labels,
            rankings,
            losses,
        })
    }
}

impl<L> Forecasts<L> {
    /// The rows ranked by their probability of this class, for its curves; `None` if it is not
    /// among the labels.
    pub fn ranking<Q: Ord + ?Sized>(&self, positive: &Q) -> Option<&Ranking>
    where
        L: Borrow<Q>,
    {
        self.rankings.get(self.labels.position(positive)?)
    }

    /// The ROC AUC of each class against the rest, averaged.
    pub fn roc_auc(&self, average: Average) -> Mean<'_, L> {
        self.average(average, Ranking::roc_auc)
    }

    /// The average precision of each class against the rest, averaged.
    pub fn average_precision(&self, average: Average) -> Mean<'_, L> {
        self.average(average, Ranking::average_precision)
    }

    /// The log loss and Brier score.
    pub fn losses(&self) -> Losses {
        self.losses
    }

    fn average(&self, average: Average, score: fn(&Ranking) -> Option<f64>) -> Mean<'_, L> {
        let classes = (self.labels.as_slice().iter().zip(&self.rankings))
            .map(|(label, ranking)| (label, ranking.support(), score(ranking)));
        Mean::new(average, classes, || {
            score(&self.rankings.iter().cloned().sum())
        })
    }
}

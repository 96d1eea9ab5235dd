//! The confusion matrix: building, merging and saving it.

mod scores;
mod tally;
mod text;

use std::borrow::Borrow;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::Error;
use crate::error::{check_length, check_weight};
use crate::labels::Labels;

/// How often each actual class got each prediction. Rows are actual, and columns predicted.
///
/// Labels are of any ordered type, and there may be up to 1,000. Weights are frequencies: 2 is
/// two rows, and 0 is none. It prints as a table, and is serialised as `labels` and `counts`.
///
/// ```
/// use clearcut_metrics::ConfusionMatrix;
///
/// let mut matrix = ConfusionMatrix::from_counts(["wolf", "no wolf"], [[1.0, 1.0], [1.0, 1.0]])?;
/// matrix.add(&"wolf", &"no wolf")?;
/// assert_eq!(matrix.class("wolf").map(|wolf| wolf.false_negatives()), Some(2.0));
/// # Ok::<(), clearcut_metrics::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct ConfusionMatrix<L> {
    labels: Labels<L>,
    counts: Vec<Vec<f64>>,
}

impl<L> Default for ConfusionMatrix<L> {
    /// No labels yet. They are kept sorted as they arrive.
    fn default() -> Self {
        Self {
            labels: Labels::EMPTY,
            counts: Vec::new(),
        }
    }
}

impl<L: Ord> ConfusionMatrix<L> {
    /// An empty matrix with these labels, in this order. A label met later keeps them sorted if
    /// they are, and otherwise goes last.
    pub fn new(labels: impl IntoIterator<Item = L>) -> Result<Self, Error> {
        let labels = Labels::new(labels)?;
        let size = labels.as_slice().len();
        Ok(Self {
            labels,
            counts: vec![vec![0.0; size]; size],
        })
    }

    /// A matrix from its rows of counts, one for each actual label.
    pub fn from_counts(
        labels: impl IntoIterator<Item = L>,
        rows: impl IntoIterator<Item: AsRef<[f64]>>,
    ) -> Result<Self, Error> {
        let labels = Labels::new(labels)?;
        let size = labels.as_slice().len();
        let checked = |row: &[f64]| {
            check_length("counts in a row", row.len(), size)?;
            row.iter().copied().map(check_weight).collect()
        };
        let rows = rows.into_iter().map(|row| checked(row.as_ref()));
        let counts: Vec<Vec<f64>> = rows.collect::<Result<_, _>>()?;
        check_length("rows of counts", counts.len(), size)?;
        Ok(Self { labels, counts })
    }
}

impl<L: Ord + Clone> ConfusionMatrix<L> {
    /// Counts predictions. The labels are those that occur on either side, sorted.
    pub fn from_labels(actual: &[L], predicted: &[L]) -> Result<Self, Error>
    where
        L: Send + Sync,
    {
        check_length("predictions", predicted.len(), actual.len())?;
        tally::count(actual, predicted)
    }

    /// Counts predictions, each with its weight. The labels are those that occur, sorted.
    pub fn from_weighted_labels(
        actual: &[L],
        predicted: &[L],
        weights: &[f64],
    ) -> Result<Self, Error> {
        check_length("predictions", predicted.len(), actual.len())?;
        check_length("weights", weights.len(), actual.len())?;
        let mut matrix = Self::default();
        for ((actual, predicted), &weight) in actual.iter().zip(predicted).zip(weights) {
            matrix.add_weighted(actual, predicted, weight)?;
        }
        Ok(matrix)
    }

    /// Counts one prediction. An error leaves the matrix as it was.
    pub fn add(&mut self, actual: &L, predicted: &L) -> Result<(), Error> {
        self.add_weighted(actual, predicted, 1.0)
    }

    /// Counts one prediction `weight` times. An error leaves the matrix as it was.
    pub fn add_weighted(&mut self, actual: &L, predicted: &L, weight: f64) -> Result<(), Error> {
        if check_weight(weight)? == 0.0 {
            return Ok(());
        }
        let cell = |matrix: &Self| {
            matrix
                .labels
                .position(actual)
                .zip(matrix.labels.position(predicted))
        };
        let mut found = cell(self);
        if found.is_none() {
            let distinct = if actual == predicted { 1 } else { 2 };
            self.admit(&[actual, predicted][..distinct])?;
            found = cell(self);
        }
        if let Some((row, column)) = found {
            self.counts[row][column] += weight;
        }
        Ok(())
    }

    /// Adds another matrix's labels and counts. An error leaves this one as it was.
    pub fn merge(&mut self, other: &Self) -> Result<(), Error> {
        let labels: Vec<&L> = other.labels().iter().collect();
        self.admit(&labels)?;
        let positions: Vec<usize> = labels
            .into_iter()
            .filter_map(|label| self.labels.position(label))
            .collect();
        for (&row, counts) in positions.iter().zip(&other.counts) {
            for (&column, count) in positions.iter().zip(counts) {
                self.counts[row][column] += count;
            }
        }
        Ok(())
    }

    /// Gives a row and a column to each of these distinct labels that lacks them.
    fn admit(&mut self, labels: &[&L]) -> Result<(), Error> {
        let is_new = |label: &&L| self.labels.position(*label).is_none();
        let new: Vec<&L> = labels.iter().copied().filter(is_new).collect();
        self.labels.check_room(new.len())?;
        for label in new {
            let position = self.labels.insert(label.clone());
            self.counts.insert(position, vec![0.0; self.counts.len()]);
            for row in &mut self.counts {
                row.insert(position, 0.0);
            }
        }
        Ok(())
    }
}

impl<L> ConfusionMatrix<L> {
    /// The labels of the rows, and of the columns.
    pub fn labels(&self) -> &[L] {
        self.labels.as_slice()
    }

    /// For each actual label, the count of each prediction.
    pub fn rows(&self) -> impl ExactSizeIterator<Item = &[f64]> {
        self.counts.iter().map(Vec::as_slice)
    }

    /// How often `actual` got this prediction; 0 if either label is unknown.
    pub fn count<Q: Ord + ?Sized>(&self, actual: &Q, predicted: &Q) -> f64
    where
        L: Borrow<Q>,
    {
        let cell = self
            .labels
            .position(actual)
            .zip(self.labels.position(predicted));
        cell.map_or(0.0, |(row, column)| self.counts[row][column])
    }
}

#[derive(Serialize, Deserialize)]
struct Saved<Labels, Counts> {
    labels: Labels,
    counts: Counts,
}

impl<L: Serialize> Serialize for ConfusionMatrix<L> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Saved {
            labels: self.labels(),
            counts: &self.counts,
        }
        .serialize(serializer)
    }
}

impl<'de, L: Ord + Deserialize<'de>> Deserialize<'de> for ConfusionMatrix<L> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let saved = Saved::<Vec<L>, Vec<Vec<f64>>>::deserialize(deserializer)?;
        Self::from_counts(saved.labels, saved.counts).map_err(serde::de::Error::custom)
    }
}

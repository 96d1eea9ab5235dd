//! What is kept of the rows judged so far.

use rayon::prelude::*;

use crate::class_names::ClassNames;
use crate::metrics::{ConfusionMatrix, Losses, Ranking};
use crate::model::{Note, Predictions, Surprises};
use crate::{Error, from_metrics};

/// One batch's actual and predicted classes.
#[derive(Clone, Debug)]
pub(crate) struct Answers {
    pub(crate) actual: Vec<usize>,
    pub(crate) predicted: Vec<usize>,
    pub(crate) weights: Option<Vec<f64>>,
}

impl Answers {
    pub(crate) fn weight(&self, row: usize) -> f64 {
        self.weights.as_ref().map_or(1.0, |weights| weights[row])
    }
}

/// Running totals. Only the rankings grow with the rows.
#[derive(Clone, Debug)]
pub(crate) struct Tally {
    pub(crate) classes: ClassNames,
    pub(crate) matrix: ConfusionMatrix<usize>,
    /// `None` once a score has turned out not to be a probability.
    pub(crate) losses: Option<Losses>,
    /// For each class that has scores, the ranking of each batch. `None` if curves are not wanted.
    pub(crate) rankings: Option<Vec<Vec<Ranking>>>,
    /// How many times each row is judged. Counts are divided by it, or intervals would shrink.
    pub(crate) repeats: usize,
    pub(crate) unlabelled: usize,
    pub(crate) surprises: Surprises,
    pub(crate) notes: Vec<Note>,
}

impl Tally {
    pub(crate) fn new(classes: ClassNames) -> Self {
        Self {
            classes,
            matrix: ConfusionMatrix::default(),
            losses: Some(Losses::default()),
            rankings: Some(Vec::new()),
            repeats: 1,
            unlabelled: 0,
            surprises: Surprises::default(),
            notes: Vec::new(),
        }
    }

    pub(crate) fn add_answers(&mut self, answers: &Answers) -> Result<(), Error> {
        let Answers {
            actual,
            predicted,
            weights,
        } = answers;
        let batch = match weights {
            Some(weights) => ConfusionMatrix::from_weighted_labels(actual, predicted, weights),
            None => ConfusionMatrix::from_labels(actual, predicted),
        };
        batch
            .and_then(|batch| self.matrix.merge(&batch))
            .map_err(from_metrics)
    }

    /// Adds a model's predictions for rows whose classes are `actual`.
    pub(crate) fn add_predictions(
        &mut self,
        actual: Vec<usize>,
        predictions: &Predictions,
        weights: Option<&[f64]>,
    ) -> Result<Answers, Error> {
        let predicted = predictions.iter().map(|row| row.class()).collect();
        let answers = Answers {
            actual,
            predicted,
            weights: weights.map(<[f64]>::to_vec),
        };
        self.add_answers(&answers)?;
        self.surprises.merge(predictions.surprises());

        let classes = predictions.classes().len();
        let mut probabilities = vec![0.0; classes];
        for (row, given) in predictions.as_slice().chunks(classes).enumerate() {
            // Shares of a blended answer can add up to a rounding error over 1.
            for (probability, given) in probabilities.iter_mut().zip(given) {
                *probability = given.clamp(0.0, 1.0);
            }
            self.add_losses(answers.actual[row], &probabilities, answers.weight(row));
        }
        let scores = |class| {
            predictions
                .as_slice()
                .iter()
                .skip(class)
                .step_by(classes)
                .copied()
                .collect()
        };
        self.add_rankings(&answers, (0..classes).collect(), scores)?;
        Ok(answers)
    }

    pub(crate) fn add_losses(&mut self, actual: usize, probabilities: &[f64], weight: f64) {
        self.losses
            .take_if(|losses| losses.add(actual, probabilities, weight).is_err());
    }

    /// Ranks the batch by its `scores` for each of these classes.
    pub(crate) fn add_rankings(
        &mut self,
        answers: &Answers,
        classes: Vec<usize>,
        scores: impl Fn(usize) -> Vec<f64> + Sync,
    ) -> Result<(), Error> {
        let Some(rankings) = &mut self.rankings else {
            return Ok(());
        };
        let share = |row: usize| answers.weight(row) / self.repeats as f64;
        let weights: Option<Vec<f64>> = (answers.weights.is_some() || self.repeats > 1)
            .then(|| (0..answers.actual.len()).map(share).collect());
        let rank = |class: &usize| match &weights {
            Some(weights) => Ranking::weighted(&answers.actual, &scores(*class), class, weights),
            None => Ranking::new(&answers.actual, &scores(*class), class),
        };
        let batch: Result<Vec<Ranking>, _> = classes.par_iter().map(rank).collect();
        rankings.resize(self.classes.names().len(), Vec::new());
        for (class, ranking) in classes.into_iter().zip(batch.map_err(from_metrics)?) {
            rankings[class].push(ranking);
        }
        Ok(())
    }

    /// Adds another fold, which has the same classes.
    pub(crate) fn merge(&mut self, other: Self) -> Result<(), Error> {
        self.matrix.merge(&other.matrix).map_err(from_metrics)?;
        self.losses = self.losses.zip(other.losses).map(|(mut losses, other)| {
            losses.merge(&other);
            losses
        });
        if let (Some(rankings), Some(others)) = (&mut self.rankings, other.rankings) {
            rankings.resize(others.len(), Vec::new());
            for (parts, others) in rankings.iter_mut().zip(others) {
                parts.extend(others);
            }
        }
        Ok(())
    }
}

//! What every model knows of its data, and how it turns probabilities into an answer.

use std::sync::Arc;

use crate::costs::class_index;
use crate::dataset::{Conventions, Dataset, Field, Kind, Numbers, Table, Task};
use crate::metrics::Moments;
use crate::{Advice, Error, ErrorKind, Note, Training};

/// A model's columns and target. Cheap to clone. For classes it has the priors and the rule of
/// decision. For a number it has the target's [moments](Self::moments), and every list by class is empty.
///
/// A column's index here is its index in a [`Row`](crate::Row) and a [`Condition`](crate::Condition).
#[derive(Clone, Debug)]
pub struct Schema {
    details: Arc<Details>,
    tolerance: f64,
}

#[derive(Debug)]
struct Details {
    fields: Vec<Field>,
    target: Field,
    conventions: Conventions,
    counts: Vec<f64>,
    moments: Option<Moments>,
    training: Training,
    priors: Vec<f64>,
    prior_factors: Vec<f64>,
    costs: Option<Vec<f64>>,
    threshold: Option<(usize, f64)>,
    positive: Option<usize>,
}

impl Schema {
    /// Scores this close, relative to the best, are tied.
    pub const TIE: f64 = 1e-12;

    /// The schema of a model fitted on `data`. Fails if `training` names an unknown class.
    pub fn new(data: &Dataset, training: &Training) -> Result<Self, Error> {
        let table = data.predictors();
        Self::from_parts(
            fields_of(table),
            data.target().clone(),
            data.class_counts(),
            table.conventions().clone(),
            training,
        )
    }

    /// The schema of a model whose rows were never in one dataset. `counts` is the training
    /// weight of each class.
    pub fn from_parts(
        fields: Vec<Field>,
        target: Field,
        counts: Vec<f64>,
        conventions: Conventions,
        training: &Training,
    ) -> Result<Self, Error> {
        training.constraints.refuse()?;
        check_counts(&counts, target.levels().len())?;
        let positive = training
            .positive()
            .map(|class| class_index(&target, class))
            .transpose()?;
        let total: f64 = counts.iter().sum();
        let priors = training.resolve_priors(&target, &counts)?;
        let factor = |(&prior, &count): (&f64, &f64)| match training.has_priors() {
            false => 1.0,
            true if count > 0.0 => prior * total / count,
            true => 0.0,
        };
        let costs = training.costs();
        let details = Details {
            prior_factors: priors.iter().zip(&counts).map(factor).collect(),
            costs: (!costs.is_empty())
                .then(|| costs.matrix(target.levels()))
                .transpose()?,
            threshold: training.resolve_threshold(&target)?,
            positive,
            training: training.clone(),
            fields,
            target,
            conventions,
            counts,
            moments: None,
            priors,
        };
        Ok(Self {
            details: Arc::new(details),
            tolerance: 0.0,
        })
    }

    /// The schema of a regressor fitted on `data`. Fails if `training` has costs, priors or a threshold.
    pub fn regression(data: &Dataset<Numbers>, training: &Training) -> Result<Self, Error> {
        let (table, rows) = (data.predictors(), data.values().iter().enumerate());
        let moments = rows
            .map(|(row, &value)| (value, data.weight(row)))
            .collect();
        Self::of_numbers(
            fields_of(table),
            data.target().clone(),
            moments,
            table.conventions().clone(),
            training,
        )
    }

    /// As [`from_parts`](Self::from_parts), for a regressor.
    #[doc(hidden)]
    pub fn of_numbers(
        fields: Vec<Field>,
        target: Field,
        moments: Moments,
        conventions: Conventions,
        training: &Training,
    ) -> Result<Self, Error> {
        training.constraints.refuse()?;
        training.check_for_numbers()?;
        if target.kind() != Kind::Numeric || moments.weight() <= 0.0 {
            return Err(Error::new(
                ErrorKind::Model,
                "a regression's target holds no numbers",
            ));
        }
        let details = Details {
            fields,
            target,
            conventions,
            counts: Vec::new(),
            moments: Some(moments),
            training: training.clone(),
            priors: Vec::new(),
            prior_factors: Vec::new(),
            costs: None,
            threshold: None,
            positive: None,
        };
        Ok(Self {
            details: Arc::new(details),
            tolerance: 0.0,
        })
    }

    /// Whether it predicts a class or a number.
    pub fn task(&self) -> Task {
        self.moments()
            .map_or(Task::Classification, |_| Task::Regression)
    }

    /// The weight, mean and spread of a regression's training targets.
    pub fn moments(&self) -> Option<Moments> {
        self.details.moments
    }

    /// The weight of the training rows.
    pub fn rows(&self) -> f64 {
        self.moments().map_or_else(
            || self.class_counts().iter().sum(),
            |moments| moments.weight(),
        )
    }

    /// How many numbers a row is scored with: a probability for each class, or the one prediction.
    pub fn outputs(&self) -> usize {
        self.classes().len().max(1)
    }

    pub(crate) fn require(&self, task: Task) -> Result<(), Error> {
        if self.task() == task {
            Ok(())
        } else {
            Err(self.unfit_for(task))
        }
    }

    pub(crate) fn unfit_for(&self, task: Task) -> Error {
        Error::new(
            ErrorKind::Model,
            format!("this is a model for {}, not for {task}", self.task()),
        )
    }

    /// Also counts scores within this absolute distance of the best as tied.
    #[must_use]
    pub fn with_tolerance(self, tolerance: f64) -> Self {
        Self {
            tolerance: tolerance.max(0.0),
            ..self
        }
    }

    /// The absolute distance within which scores tie; 0 unless set.
    pub fn tolerance(&self) -> f64 {
        self.tolerance
    }

    /// The columns that the model could learn from.
    pub fn fields(&self) -> &[Field] {
        &self.details.fields
    }

    /// The column that it predicts.
    pub fn target(&self) -> &Field {
        &self.details.target
    }

    /// The names of the classes.
    pub fn classes(&self) -> &[String] {
        self.target().levels()
    }

    /// How the training file's text became values.
    pub fn conventions(&self) -> &Conventions {
        &self.details.conventions
    }

    /// The training weight of each class.
    pub fn class_counts(&self) -> &[f64] {
        &self.details.counts
    }

    /// The seed, costs, priors and threshold, as they were given.
    pub fn training(&self) -> &Training {
        &self.details.training
    }

    /// The index of the positive class: the one that [was named](Training::positive), or else the
    /// rarer of two, and of two equals the second.
    pub fn positive(&self) -> Option<usize> {
        let rarer = match *self.class_counts() {
            [first, second] => Some(usize::from(second <= first)),
            _ => None,
        };
        self.details.positive.or(rarer)
    }

    /// Says which class is the [positive](Self::positive) one, if nobody named it.
    #[doc(hidden)]
    pub fn note_on_positive(&self) -> Option<Note> {
        let class = self
            .positive()
            .filter(|_| self.details.positive.is_none())?;
        let which = match self.class_counts()[0] == self.class_counts()[1] {
            true => "the second of two that are as common",
            false => "the rarer",
        };
        let message = format!(
            "no positive class was named, so it is {which}, `{}`",
            self.classes()[class]
        );
        Some(Note::new(message).with_advice(Advice::from("name it with {}").setting("positive")))
    }

    /// Each class's prior: as given, or else its unsmoothed share of the training weight.
    pub fn priors(&self) -> &[f64] {
        &self.details.priors
    }

    /// Each class's prior over its share of the training weight: all 1 unless priors were given.
    pub fn prior_factors(&self) -> &[f64] {
        &self.details.prior_factors
    }

    /// The probabilities that these class counts stand for under the priors. Counts of nothing
    /// give the priors.
    pub fn probabilities_of(&self, counts: &[f64]) -> Vec<f64> {
        let scaled = || {
            counts
                .iter()
                .zip(self.prior_factors())
                .map(|(count, factor)| count * factor)
        };
        let total: f64 = scaled().sum();
        if total > 0.0 {
            scaled().map(|count| count / total).collect()
        } else {
            self.priors().to_vec()
        }
    }

    /// The cost of answering `predicted` when `actual` is true.
    pub fn cost(&self, actual: usize, predicted: usize) -> f64 {
        let given = self
            .details
            .costs
            .as_ref()
            .and_then(|costs| costs.get(actual * self.classes().len() + predicted));
        given.copied().unwrap_or(f64::from(actual != predicted))
    }

    /// The answer for these probabilities.
    ///
    /// With a threshold, it is the positive class if that reaches it, and otherwise the best of
    /// the rest. The best class is the one of least expected cost if there are costs, and else
    /// the most probable; of those that tie with it, the first.
    pub fn decide(&self, probabilities: &[f64]) -> usize {
        let positive = self
            .details
            .threshold
            .filter(|&(class, _)| class < probabilities.len());
        if let Some((class, threshold)) = positive
            && probabilities[class] >= threshold * (1.0 - Self::TIE)
        {
            return class;
        }
        let merit = |class: usize| match &self.details.costs {
            None => probabilities[class],
            Some(_) => -probabilities
                .iter()
                .enumerate()
                .map(|(actual, p)| p * self.cost(actual, class))
                .sum::<f64>(),
        };
        let candidates = || {
            (0..probabilities.len())
                .filter(|&class| positive.is_none_or(|(positive, _)| class != positive))
        };
        let best = candidates().map(merit).fold(f64::NEG_INFINITY, f64::max);
        let good_enough = best - self.tolerance.max(best.abs() * Self::TIE);
        candidates()
            .find(|&class| merit(class) >= good_enough)
            .unwrap_or(0)
    }

    /// Checks class counts read from a model file: one for each class, finite and not negative.
    pub fn check_counts(&self, counts: &[f64]) -> Result<(), Error> {
        check_counts(counts, self.classes().len())
    }
}

fn fields_of(table: &Table) -> Vec<Field> {
    table
        .columns()
        .iter()
        .map(|column| column.field().clone())
        .collect()
}

fn check_counts(counts: &[f64], classes: usize) -> Result<(), Error> {
    check_some_counts(counts.iter().copied(), counts.len(), classes)
}

/// `counts` are some of `of`, and the others are zero.
pub(crate) fn check_some_counts(
    mut counts: impl Iterator<Item = f64> + Clone,
    of: usize,
    classes: usize,
) -> Result<(), Error> {
    let total: f64 = counts.clone().sum();
    if of == classes && total.is_finite() && counts.all(|count| count >= 0.0) {
        return Ok(());
    }
    Err(Error::new(
        ErrorKind::Model,
        format!("expected {classes} class counts, none negative"),
    ))
}

//! Estimating how a learner will do on rows that it has not seen.

use crate::comparison::Paired;
use crate::dataset::{Classes, Dataset, Numbers, Table, Target};
use crate::model::{Advice, Classifier, ErrorKind, Learner, Model, Regressor, Training};
use crate::plan::Plan;
use crate::{Error, Evaluation, RegressionEvaluation, Scores};

const MOST_REPEATS: usize = 1_000;

/// Which rows to hold out from a learner, and how to train it on the rest.
///
/// A learner sees only its fold's training rows, so whatever it tunes, it tunes inside the fold.
/// Folds are views of the data, and run in parallel with the same result on any number of threads.
#[derive(Clone, Debug)]
pub struct Validation {
    pub(crate) held_out: HeldOut,
    pub(crate) folds: usize,
    pub(crate) holdout: Option<f64>,
    pub(crate) repeats: usize,
    pub(crate) whole_rows: bool,
    pub(crate) training: Training,
    pub(crate) positive: Option<String>,
    pub(crate) rank_by: Option<String>,
}

#[derive(Clone, Debug)]
pub(crate) enum HeldOut {
    Stratified,
    Grouped(String),
    Timed(String),
    Given(String),
    Table(Table),
}

impl Default for Validation {
    fn default() -> Self {
        Self {
            held_out: HeldOut::Stratified,
            folds: 10,
            holdout: None,
            repeats: 1,
            whole_rows: false,
            training: Training::new(),
            positive: None,
            rank_by: None,
        }
    }
}

impl Validation {
    /// Ten stratified folds.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the number of folds. There are never more than there are rows or groups.
    #[must_use]
    pub fn folds(self, folds: usize) -> Self {
        Self { folds, ..self }
    }

    /// Holds out this share of the rows, once, in place of folds. Groups and times are obeyed.
    #[must_use]
    pub fn holdout(self, share: f64) -> Self {
        Self {
            holdout: Some(share),
            ..self
        }
    }

    /// Deals the folds this many times over, which steadies the estimate.
    #[must_use]
    pub fn repeats(self, repeats: usize) -> Self {
        Self { repeats, ..self }
    }

    /// Takes whole weights as sampling weights, as fractional ones always are: each row is one
    /// observation and lies in one fold, and intervals rest on the effective number of rows.
    #[must_use]
    pub fn whole_rows(self) -> Self {
        Self {
            whole_rows: true,
            ..self
        }
    }

    /// Keeps rows with one value of this column in one fold, and hides the column from learners.
    #[must_use]
    pub fn group(self, column: &str) -> Self {
        Self {
            held_out: HeldOut::Grouped(column.to_owned()),
            ..self
        }
    }

    /// Tests only on rows that are later in this column than every training row, and hides the
    /// column from learners. Rows with no time are in no fold.
    #[must_use]
    pub fn time(self, column: &str) -> Self {
        Self {
            held_out: HeldOut::Timed(column.to_owned()),
            ..self
        }
    }

    /// Takes each row's fold from this column, and hides the column from learners.
    #[must_use]
    pub fn fold_column(self, column: &str) -> Self {
        Self {
            held_out: HeldOut::Given(column.to_owned()),
            ..self
        }
    }

    /// Trains once on all the data, and judges on this table, which holds the target column.
    #[must_use]
    pub fn test(self, table: &Table) -> Self {
        Self {
            held_out: HeldOut::Table(table.clone()),
            ..self
        }
    }

    /// Sets the costs, priors and threshold of every fit, and the seed, which also deals the folds.
    #[must_use]
    pub fn training(self, training: &Training) -> Self {
        Self {
            training: training.clone(),
            ..self
        }
    }

    /// Names the positive class. A threshold's class is named already.
    #[must_use]
    pub fn positive(self, class: &str) -> Self {
        Self {
            positive: Some(class.to_owned()),
            ..self
        }
    }

    /// Ranks learners by the score that has this key in JSON, such as `roc_auc` or `macro.f1`.
    #[must_use]
    pub fn rank_by(self, key: &str) -> Self {
        Self {
            rank_by: Some(key.to_owned()),
            ..self
        }
    }

    /// The data as learners see it: with no group, time or fold column, but dealing its
    /// [inner folds](crate::dataset::Folds::inner) by them. Fit the final model on this.
    pub fn visible(&self, data: &Dataset) -> Result<Dataset, Error> {
        self.any_visible(data)
    }

    /// As [`visible`](Self::visible), for either kind of target.
    #[doc(hidden)]
    pub fn any_visible<T: Target>(&self, data: &Dataset<T>) -> Result<Dataset<T>, Error> {
        let data = match self.whole_rows {
            true => data.in_whole_rows(),
            false => data.clone(),
        };
        match &self.held_out {
            HeldOut::Grouped(column) => data.grouped_by(column),
            HeldOut::Timed(column) => data.timed_by(column),
            HeldOut::Given(column) => data.without([column]),
            HeldOut::Stratified | HeldOut::Table(_) => Ok(data),
        }
    }

    /// Judges the learner by its answers on the held-out rows, pooled over the folds.
    pub fn run(
        &self,
        learner: &(impl Learner<Target = Classes, Model: Classifier> + ?Sized),
        data: &Dataset,
    ) -> Result<Evaluation, Error> {
        self.scores(learner, Model::of_classifier, data)?
            .into_classes()
    }

    /// As [`run`](Self::run), for a learner of numbers.
    pub fn run_regression(
        &self,
        learner: &(impl Learner<Target = Numbers, Model: Regressor> + ?Sized),
        data: &Dataset<Numbers>,
    ) -> Result<RegressionEvaluation, Error> {
        self.scores(learner, Model::of_regressor, data)?
            .into_numbers()
    }

    /// As [`run`](Self::run), for a learner of either task.
    pub fn run_any<T: Target>(
        &self,
        learner: &(impl Learner<Target = T, Model = Model<'static>> + ?Sized),
        data: &Dataset<T>,
    ) -> Result<Scores, Error> {
        self.scores(learner, |model| model, data)
    }

    fn scores<'m, L: Learner<Target: Target> + ?Sized>(
        &self,
        learner: &L,
        erase: fn(L::Model) -> Model<'m>,
        data: &Dataset<L::Target>,
    ) -> Result<Scores, Error> {
        let plan = Plan::new(self, data)?;
        let (mut scores, answers) = plan.run(learner, erase, |fold| Ok(fold.answers))?;
        let paired = Paired::new(data.target().levels(), self, plan.folds())?;
        scores.set_against_constant(paired.against_constant(&answers, &scores));
        Ok(scores)
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        if self.holdout.is_some() && matches!(self.held_out, HeldOut::Given(_) | HeldOut::Table(_))
        {
            let message = "given folds and a test table say which rows to hold out";
            return Err(Error::new(ErrorKind::Setting, message)
                .with_advice(Advice::from("leave out {}").setting("holdout")));
        }
        let message = match self.held_out {
            _ if !(1..=MOST_REPEATS).contains(&self.repeats) => {
                format!(
                    "there must be from 1 to {MOST_REPEATS} repeats, not {}",
                    self.repeats
                )
            }
            HeldOut::Given(_) | HeldOut::Table(_) if self.repeats > 1 => {
                "given folds and a test table are the same every time, so cannot be repeated"
                    .to_owned()
            }
            HeldOut::Timed(_) if self.repeats > 1 => {
                "folds by time are the same every time, so cannot be repeated".to_owned()
            }
            _ if self.holdout.is_some() && self.repeats > 1 => {
                "a holdout is one split, so cannot be repeated".to_owned()
            }
            _ => return Ok(()),
        };
        Err(Error::new(ErrorKind::Setting, message)
            .with_advice(Advice::from("change or leave out {}").setting("repeats")))
    }
}

//! Judging a fitted model, or anyone's predictions.

mod batch;
mod counted;
mod groups;
mod numbers;
mod predictions;
mod segments;

use std::borrow::Borrow;

pub use self::counted::{CountedAnswers, ScoreCount};
pub use self::groups::Groups;
use self::groups::Tallies;
pub use self::predictions::PredictionColumns;
use crate::class_names::classes_in;
use crate::dataset::{Field, Table, Task};
use crate::evaluation::Terms;
use crate::model::{Advice, Classifier, Costs, ErrorKind, Model, Note};
use crate::spelling::{how_to_recode, recodes};
use crate::tally::{Answers, Tally};
use crate::{Error, Evaluation, Scores};

const ON_LABELLED_ROWS: &str = "the model's answers on labelled rows";

/// Judges answers against the actual classes or numbers.
///
/// Labels that differ only by spaces around them, or as `1` does from `1.0`, are one class. So,
/// with a note, are an answer and an actual label that spell one truth, as `1` and
/// `True` do. If no label matches at all, that is an error. Rows with no actual class are counted
/// in a note, and affect nothing. A table's weights apply.
#[derive(Clone, Debug)]
pub struct Judge {
    positive: Option<String>,
    costs: Option<Costs>,
    by: Option<String>,
    curves: bool,
    rounds_scores: bool,
    whole_rows: bool,
    seed: u64,
}

impl Default for Judge {
    fn default() -> Self {
        Self {
            positive: None,
            costs: None,
            by: None,
            curves: true,
            rounds_scores: false,
            whole_rows: false,
            seed: 1,
        }
    }
}

impl Judge {
    /// With curves, and with no positive class or costs but those saved in a model.
    pub fn new() -> Self {
        Self::default()
    }

    /// Names the positive class.
    #[must_use]
    pub fn positive(self, class: &str) -> Self {
        Self {
            positive: Some(class.to_owned()),
            ..self
        }
    }

    /// The positive class, if one was named.
    #[doc(hidden)]
    pub fn named_positive(&self) -> Option<&str> {
        self.positive.as_deref()
    }

    /// Also scores the [group](Scores::groups) of rows that have each value of this column.
    #[must_use]
    pub fn by(self, column: &str) -> Self {
        Self {
            by: Some(column.to_owned()),
            ..self
        }
    }

    /// Prices the answers with these costs, if any are set. They change no answer.
    #[must_use]
    pub fn costs(self, costs: Costs) -> Self {
        Self {
            costs: Some(costs).filter(|costs| !costs.is_empty()),
            ..self
        }
    }

    /// Leaves out whatever needs the rows sorted by score: curves, their areas and the best
    /// thresholds. Memory then does not grow with the number of batches.
    #[must_use]
    pub fn no_curves(self) -> Self {
        Self {
            curves: false,
            ..self
        }
    }

    /// Ranks a model's rows by their log-odds to about three digits, so that there are curves and
    /// areas, near enough, while memory does not grow with the number of batches.
    #[must_use]
    #[doc(hidden)]
    pub fn rounded_scores(self) -> Self {
        Self {
            rounds_scores: true,
            ..self
        }
    }

    /// Takes whole weights as sampling weights, as fractional ones always are: see
    /// [`Validation::whole_rows`](crate::Validation::whole_rows).
    #[must_use]
    pub fn whole_rows(self) -> Self {
        Self {
            whole_rows: true,
            ..self
        }
    }

    /// Sets the seed that deals rows for a threshold's held-out result. The default is 1.
    #[must_use]
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Judges a model on rows that hold its target column. Rows of a class that it never saw count
    /// as mistakes.
    pub fn model(
        &self,
        model: &(impl Classifier + ?Sized),
        table: &Table,
    ) -> Result<Evaluation, Error> {
        self.model_in_batches(model, [Ok(table)])
    }

    /// As [`model`](Self::model), holding one batch of rows at a time.
    pub fn model_in_batches(
        &self,
        model: &(impl Classifier + ?Sized),
        batches: impl IntoIterator<Item = Result<impl Borrow<Table>, Error>>,
    ) -> Result<Evaluation, Error> {
        self.any_model(&Model::of_classifier(model), batches)?
            .into_classes()
    }

    /// Judges a model of either task, holding one batch of rows at a time.
    pub fn any_model(
        &self,
        model: &Model<'_>,
        batches: impl IntoIterator<Item = Result<impl Borrow<Table>, Error>>,
    ) -> Result<Scores, Error> {
        let mut tally = self.tally(model.schema().task(), model.schema().classes())?;
        tally.models_positive = model.schema().positive();
        let mut tallies = Tallies::new(self, tally);
        for batch in batches {
            tallies.add(batch?.borrow(), |tally, table| {
                add_labelled_rows(tally, model, table).map(drop)
            })?;
        }
        check_unseen_classes(&mut tallies.all, model.schema().target())?;
        let scores = tallies.into_scores(self.terms_of_model(model, ON_LABELLED_ROWS))?;
        Ok(with_saved_positive(scores, model))
    }

    fn terms_of_model<'a>(&'a self, model: &'a Model<'_>, method: &str) -> Terms<'a> {
        let training = model.schema().training();
        Terms {
            method: method.to_owned(),
            positive: self
                .positive
                .as_deref()
                .or(training.threshold().map(|(class, _)| class)),
            costs: self.costs.as_ref().unwrap_or(training.costs()),
            seed: self.seed,
        }
    }

    fn tally(&self, task: Task, classes: &[String]) -> Result<Tally, Error> {
        if task == Task::Regression {
            refuse_for_numbers([
                ("positive", self.positive.is_some()),
                ("cost", self.costs.is_some()),
            ])?;
        }
        Ok(Tally {
            rankings: self.curves.then(Vec::new),
            rounds_scores: self.rounds_scores,
            ..Tally::new(task, classes, self.whole_rows)
        })
    }
}

fn with_saved_positive(mut scores: Scores, model: &Model<'_>) -> Scores {
    if let Scores::Classes(evaluation) = &mut scores {
        evaluation.saved_positive = model.schema().training().positive().map(str::to_owned);
    }
    scores
}

/// Fails if any of these settings, which need classes, is given.
pub(crate) fn refuse_for_numbers(
    settings: impl IntoIterator<Item = (&'static str, bool)>,
) -> Result<(), Error> {
    let Some((setting, _)) = settings.into_iter().find(|&(_, is_given)| is_given) else {
        return Ok(());
    };
    let message = format!("`{setting}` needs classes, and a regression has none");
    Err(Error::new(ErrorKind::Setting, message)
        .with_advice(Advice::from("leave out {}").setting(setting)))
}

/// Adds a model's answers on a table that holds its target column.
pub(crate) fn add_labelled_rows(
    tally: &mut Tally,
    model: &Model<'_>,
    table: &Table,
) -> Result<Answers<f64>, Error> {
    let (target, conventions) = (model.schema().target(), model.schema().conventions());
    let rows = judged_rows(tally, table, target.name())?;
    let column = table.column(target.name())?;
    let actual = if tally.numbers.is_some() {
        let numbers = column.to_numbers()?;
        rows.iter().map(|&row| numbers.cell(row)).collect()
    } else {
        let class_of = |label: &str| match conventions.encode(target, label.into())? {
            Some(class) if !class.is_nan() => Ok(class as usize),
            _ => tally.classes.find_alike_or_add(label),
        };
        classes_in(column, &rows, class_of)?
            .into_iter()
            .map(|class| class as f64)
            .collect()
    };
    let judged = if rows.len() == table.len() {
        table.clone()
    } else {
        table.take(&rows)?
    };
    tally.add_rows(model, &judged, actual)
}

/// The rows that have a target and a weight. Those with no target are counted.
pub(crate) fn judged_rows(
    tally: &mut Tally,
    table: &Table,
    actual: &str,
) -> Result<Vec<usize>, Error> {
    let cells = table.column(actual)?.cells();
    tally.unlabelled += cells.iter().filter(|cell| cell.is_nan()).count();
    let has_weight = |row: usize| table.weights().is_none_or(|weights| weights[row] > 0.0);
    Ok((0..table.len())
        .filter(|&row| !cells[row].is_nan() && has_weight(row))
        .collect())
}

/// Warns of the labels that are no class of the model's `target`, and refuses rows that have no other.
pub(crate) fn check_unseen_classes(tally: &mut Tally, target: &Field) -> Result<(), Error> {
    warn_of_unseen_classes(tally, target, "count as mistakes")
}

/// The same, where such rows have another `fate`.
fn warn_of_unseen_classes(tally: &mut Tally, target: &Field, fate: &str) -> Result<(), Error> {
    tally.notes.extend(tally.classes.note());
    let (known, unseen) = tally.classes.names().split_at(target.levels().len());
    if unseen.is_empty() {
        return Ok(());
    }
    let has_rows = |class| {
        tally
            .matrix
            .class(&class)
            .is_some_and(|it| it.support() > 0.0)
    };
    if !(0..known.len()).any(has_rows) {
        let message = format!(
            "no label matches: the rows have {}, but the model has {}",
            listed(unseen),
            listed(known)
        );
        let error = Error::new(ErrorKind::Data, message).in_column(target.name());
        return Err(error.with_advice(how_to_recode(target.name(), unseen, known)));
    }
    let message = format!(
        "the model never saw {}, so those rows {fate}",
        listed(unseen)
    );
    let advice = recodes(target.name(), unseen, known);
    tally.notes.push(
        advice
            .into_iter()
            .fold(Note::warning(message), Note::with_advice),
    );
    Ok(())
}

/// Such as "the class `a`", or "the classes `a`, `b`, `c`, `d`, `e` and 2 more".
fn listed(names: &[impl AsRef<str>]) -> String {
    const SHOWN: usize = 5;
    let shown: Vec<&str> = names.iter().take(SHOWN).map(AsRef::as_ref).collect();
    let shown = shown.join("`, `");
    match names.len() {
        1 => format!("the class `{shown}`"),
        ..=SHOWN => format!("the classes `{shown}`"),
        count => format!("the classes `{shown}` and {} more", count - SHOWN),
    }
}

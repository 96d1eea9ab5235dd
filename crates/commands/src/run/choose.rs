//! `choose`

mod search;

use std::path::{Path, PathBuf};

use clearcut_model::dataset::{Classes, Numbers, Table, Task};
use clearcut_model::{Entry, Error, Model, check_replaceable};
use clearcut_report::{Report, TargetChoice};
use clearcut_validation::Choice;
use serde::Serialize;

pub use self::search::Chooser;
use self::search::{Search, families, usual_folds};
use super::notes::Notes;
use super::target::Learnable;
use super::train::{notes_on, summarise};
use super::{Learning, Outcome, Progress, Source};

/// Tries each family at several sizes, and fits the smallest that cannot be told from the best.
#[derive(Clone, Debug)]
#[must_use]
pub struct Choose {
    data: Source,
    learning: Learning,
    max_size: Option<usize>,
    output: Option<PathBuf>,
    progress: Progress,
}

/// The result of [`Choose`].
#[derive(Debug, Serialize)]
pub struct Chosen {
    #[serde(flatten)]
    choice: Choice,
    task: Task,
    #[serde(serialize_with = "summarise")]
    model: Model<'static>,
    #[serde(skip)]
    target: TargetChoice,
    unlabelled: usize,
    command: Option<String>,
}

impl Choose {
    /// Chooses a model for `data`. Unless a task is named, it guesses one, and says so in a note.
    pub fn new(data: impl Into<Source>) -> Self {
        Self {
            data: data.into(),
            learning: Learning::new(),
            max_size: None,
            output: None,
            progress: Progress::new(),
        }
    }

    setters! {
        /// What to predict, and how to judge and rank the candidates.
        learning: Learning,
        /// The most terms that a candidate may have.
        max_size: usize,
        /// Saves the chosen model here.
        output: &Path,
        /// Lets another thread watch, and cancel.
        progress: &Progress,
    }

    /// Runs the command.
    pub fn run(&self) -> Result<Outcome<Chosen>, Error> {
        self.output.iter().try_for_each(check_replaceable)?;
        self.progress.begin("reading")?;
        let (table, mut notes) = (self.learning.read(&self.data)?, Notes::default());
        let task = self.learning.guess_task(&table, &mut notes);
        let chosen = match task.map_err(|error| self.data.blame(error))? {
            Task::Regression => self.choose::<Numbers>(&table, &mut notes)?,
            _ => self.choose::<Classes>(&table, &mut notes)?,
        };
        notes.add(chosen.choice.notes());
        notes.add(&notes_on(&chosen.model, &self.learning.training));
        self.progress.check()?;
        self.output
            .iter()
            .try_for_each(|path| chosen.model.save(path))?;
        Ok(Outcome::new(chosen, notes, present))
    }

    fn choose<T: Learnable>(&self, table: &Table, notes: &mut Notes) -> Result<Chosen, Error> {
        let names: Vec<&str> = families::<T>().map(Entry::name).collect();
        let (data, validation) = self
            .learning
            .prepare::<T>(&self.data, table, &names, notes)?;
        let folds = self.learning.folds.unwrap_or(usual_folds(data.len()));
        let search = Search {
            max_size: self.max_size,
            progress: &self.progress,
            fits: self.learning.clone().folds(folds).fits(&data)?,
            has_yardstick: true,
        };
        let training = self.learning.training_for(data.target())?;
        let (choice, model) = search.run(&data, &validation.folds(folds), &training, notes)?;
        Ok(Chosen {
            choice,
            task: T::TASK,
            model,
            target: self.learning.target_choice(),
            unlabelled: data.unlabelled(),
            command: None,
        })
    }
}

impl Chosen {
    /// The candidates, the choice, and what to expect of it.
    pub fn choice(&self) -> &Choice {
        &self.choice
    }

    /// The chosen learner's model of all the rows.
    pub fn model(&self) -> &Model<'static> {
        &self.model
    }
}

impl Outcome<Chosen> {
    /// Adds the call of `train` that makes the same model, in the front end's own words.
    #[must_use]
    #[doc(hidden)]
    pub fn with_command(mut self, command: String) -> Self {
        self.result.command = Some(command);
        self
    }
}

fn present<'a>(report: Report<'a>, it: &'a Chosen) -> Report<'a> {
    report
        .data(it.model.schema(), it.unlabelled, it.target)
        .choice(&it.choice, it.command.as_deref())
        .any_model(&it.model)
        .scores(it.choice.estimate())
}

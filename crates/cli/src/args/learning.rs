//! The flags that say how models are fitted, and which rows are held out to judge them.

use clap::Args;
use clearcut_dataset::{Dataset, Field, Reader};
use clearcut_model::{Error, Note, Training};
use clearcut_validation::Validation;

use super::{Columns, Deciding, texts};
use crate::input::Input;

#[derive(Args)]
pub(crate) struct Learning {
    #[command(flatten)]
    holding_out: HoldingOut,
    #[command(flatten)]
    deciding: Deciding,
    /// Answer the positive class when its probability is at least this
    #[arg(long, value_name = "P", requires = "positive")]
    threshold: Option<f64>,
    /// A class's share of the rows to come, where the table's is not typical
    #[arg(long, value_name = "CLASS=P", value_parser = prior, allow_hyphen_values = true)]
    prior: Vec<(String, f64)>,
    #[command(flatten)]
    pub(crate) columns: Columns,
}

#[derive(Args)]
#[command(next_help_heading = "Validation")]
struct HoldingOut {
    /// How many folds to cross-validate on; in `train`, 0 skips that [default: 10]
    #[arg(long, value_name = "K", conflicts_with_all = ["fold_column", "test"])]
    folds: Option<usize>,
    /// Deal the folds this many times
    #[arg(long, value_name = "N", default_value_t = 1)]
    repeats: usize,
    /// Keep rows with one value of this column in one fold
    #[arg(long, value_name = "COL", conflicts_with_all = ["fold_column", "test"])]
    group: Option<String>,
    /// Take each row's fold from this column
    #[arg(long, value_name = "COL", conflicts_with = "test")]
    fold_column: Option<String>,
    /// Judge on this table, in place of folds
    #[arg(long, value_name = "FILE")]
    test: Option<Input>,
    /// Deals the folds, a learner's own too
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
}

impl Learning {
    /// The column that decides the folds, which is not learned from.
    pub(crate) fn fold_column(&self) -> Option<&str> {
        self.holding_out
            .group
            .as_deref()
            .or(self.holding_out.fold_column.as_deref())
    }

    pub(crate) fn skips_validation(&self) -> bool {
        self.holding_out.folds == Some(0)
    }

    pub(crate) fn has_test_table(&self) -> bool {
        self.holding_out.test.is_some()
    }

    pub(crate) fn training(&self) -> Training {
        let training = Training::new()
            .with_seed(self.holding_out.seed)
            .with_costs(self.deciding.costs());
        let training = self
            .prior
            .iter()
            .fold(training, |training, (class, prior)| {
                training.with_prior(class, *prior)
            });
        match (&self.deciding.positive, self.threshold) {
            (Some(positive), Some(threshold)) => training.with_threshold(positive, threshold),
            _ => training,
        }
    }

    /// The validation to run on `data`. What reading a test table turns up goes into `notes`.
    pub(crate) fn validation(
        &self,
        data: &Dataset,
        notes: &mut Vec<Note>,
    ) -> Result<Validation, Error> {
        let HoldingOut {
            folds,
            repeats,
            group,
            fold_column,
            test,
            ..
        } = &self.holding_out;
        let mut validation = Validation::new()
            .training(&self.training())
            .repeats(*repeats);
        validation = folds.iter().copied().fold(validation, Validation::folds);
        validation = texts(group).fold(validation, Validation::group);
        validation = texts(fold_column).fold(validation, Validation::fold_column);
        validation = texts(&self.deciding.positive).fold(validation, Validation::positive);
        let Some(test) = test else {
            return Ok(validation);
        };

        let predictors = data.predictors();
        let mut fields: Vec<Field> = predictors
            .columns()
            .iter()
            .map(|column| column.field().clone())
            .collect();
        fields.push(data.target().clone());
        let reader = self.columns.reading.reader_of_any_file();
        let reader = texts(&self.columns.weight).fold(reader, Reader::weight);
        let table = test.table(&reader.scoring(&fields, predictors.conventions()))?;
        notes.extend_from_slice(table.notes());
        Ok(validation.test(&table))
    }
}

fn prior(text: &str) -> Result<(String, f64), &'static str> {
    let parse =
        |(class, prior): (&str, &str)| Some((class.trim().to_owned(), prior.trim().parse().ok()?));
    text.rsplit_once('=')
        .and_then(parse)
        .ok_or("expected CLASS=P, such as bad=0.05")
}

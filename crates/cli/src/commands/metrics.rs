//! `clearcut metrics`

use clap::Args;
use clearcut_dataset::Reader;
use clearcut_model::Error;
use clearcut_validation::PredictionColumns;

use crate::Outcome;
use crate::args::{Judging, texts};
use crate::input::Input;

/// Judge anyone's predictions
#[derive(Args)]
#[command(after_help = "Examples:
  clearcut metrics answers.csv --actual truth --predicted answer
  clearcut metrics answers.csv --actual truth --score p_bad --positive bad --require 'roc_auc>=0.75'")]
pub(crate) struct Metrics {
    /// A table of true classes, with predicted classes or scores or both
    file: Input,
    /// The column of true classes
    #[arg(long, value_name = "COL")]
    actual: String,
    /// The column of predicted classes [default, without --score: predicted]
    #[arg(long, value_name = "COL")]
    predicted: Option<String>,
    /// The column of scores, which are higher for the positive class
    #[arg(long, value_name = "COL", requires = "positive")]
    score: Option<String>,
    /// Predict the positive class from this score up [default, without --predicted: 0.5]
    #[arg(
        long,
        value_name = "SCORE",
        requires = "score",
        allow_negative_numbers = true
    )]
    threshold: Option<f64>,
    #[command(flatten)]
    judging: Judging,
}

impl Metrics {
    pub(super) fn run(&self) -> Result<Outcome, Error> {
        let predicted = self
            .predicted
            .as_deref()
            .or(self.score.is_none().then_some("predicted"));
        let mut columns = PredictionColumns::actual(&self.actual);
        columns = predicted
            .into_iter()
            .fold(columns, PredictionColumns::predicted);
        columns = texts(&self.score).fold(columns, PredictionColumns::score);
        columns = self
            .threshold
            .into_iter()
            .fold(columns, PredictionColumns::threshold);

        let labels = || std::iter::once(self.actual.as_str()).chain(predicted);
        let numbers = || texts(&self.score);
        let reader = self
            .judging
            .reading
            .reader()
            .select(labels().chain(numbers()));
        let reader = numbers().fold(labels().fold(reader, Reader::nominal), Reader::numeric);
        self.judging.run(&self.file, reader, |judge, batches| {
            judge.predictions_in_batches(batches, &columns)
        })
    }
}

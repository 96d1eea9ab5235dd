//! The flags and the wiring that `evaluate` and `metrics` share.

use clap::Args;
use clearcut_dataset::{Reader, Table};
use clearcut_model::{Error, Note};
use clearcut_report::Report;
use clearcut_validation::{Evaluation, Judge};
use serde_json::json;

use super::{Deciding, Gates, Presenting, Reading, announce, texts};
use crate::input::Input;
use crate::{Outcome, console};

#[derive(Args)]
pub(crate) struct Judging {
    /// How many rows each row stands for
    #[arg(long, value_name = "COL")]
    weight: Option<String>,
    /// Leave out curves and their areas, so that a file of any size takes little memory
    #[arg(long)]
    no_curves: bool,
    /// Deals the rows for a best threshold's held-out result
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    gates: Gates,
    #[command(flatten)]
    deciding: Deciding,
    #[command(flatten)]
    presenting: Presenting,
    #[command(flatten)]
    pub(crate) reading: Reading,
}

type Batches<'a> = &'a mut dyn Iterator<Item = Result<Table, Error>>;

impl Judging {
    /// Has `evaluate` judge the batches of `data`, then shows the result and holds it to the gates.
    pub(crate) fn run(
        &self,
        data: &Input,
        reader: Reader,
        evaluate: impl FnOnce(Judge, Batches<'_>) -> Result<Evaluation, Error>,
    ) -> Result<Outcome, Error> {
        let mut notes: Vec<Note> = Vec::new();
        let reader = texts(&self.weight).fold(reader, Reader::weight);
        let mut batches = data.batches(&reader)?.inspect(|batch| {
            notes.extend(batch.iter().flat_map(Table::notes).cloned());
        });
        let evaluation = console::with_progress("judging", || evaluate(self.judge(), &mut batches))
            .map_err(|error| data.blame(error))?;
        drop(batches);
        notes.extend_from_slice(evaluation.notes());

        let checks = self.gates.check(&evaluation)?;
        let json = || {
            let mut json = json!(evaluation);
            json["requirements"] = json!(checks);
            json
        };
        self.presenting.show(
            Report::new(data.name()).evaluation(&evaluation),
            json,
            &notes,
        )?;
        Ok(announce(&checks))
    }

    fn judge(&self) -> Judge {
        let judge = Judge::new().costs(self.deciding.costs()).seed(self.seed);
        let judge = texts(&self.deciding.positive).fold(judge, Judge::positive);
        if self.no_curves {
            judge.no_curves()
        } else {
            judge
        }
    }
}

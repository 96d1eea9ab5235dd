//! `clearcut describe`

use clap::Args;
use clearcut_dataset::Profile;
use clearcut_model::{Error, Note};
use clearcut_report::Report;
use serde_json::json;

use crate::args::{Columns, Presenting};
use crate::input::Input;

/// List a table's columns, types and gaps, and what looks wrong
#[derive(Args)]
#[command(after_help = "Examples:
  clearcut describe loans.csv
  clearcut describe export.xlsx --sheet 2024 --target outcome")]
pub(crate) struct Describe {
    /// The table
    data: Input,
    #[command(flatten)]
    presenting: Presenting,
    #[command(flatten)]
    columns: Columns,
}

impl Describe {
    pub(super) fn run(&self) -> Result<(), Error> {
        let table = self.columns.table(&self.data)?;
        let blame = |error| self.data.blame(error);
        let target = self.columns.target(&table, None).map_err(blame)?;
        let mut notes = table.notes().to_vec();
        // A table is worth describing even if its last column cannot be a class.
        let (profile, target) = match Profile::new(&table, Some(target)) {
            Ok(profile) => (profile, Some(target)),
            Err(error) => {
                let note = Note::warning(error.to_string());
                notes.push(error.advice().into_iter().fold(note, Note::with_advice));
                (Profile::new(&table, None).map_err(blame)?, None)
            }
        };
        let json = || {
            let mut json = json!(profile);
            json["target"] = json!(target);
            json
        };
        let report = Report::new(self.data.name()).profile(&table, &profile);
        self.presenting.show(report, json, &notes)
    }
}

//! The flags that say how a result is shown.

use std::path::PathBuf;

use clap::Args;
use clearcut_model::{Error, ErrorKind, Note, replace_file};
use clearcut_report::{Length, Report};
use serde::Serialize;

use crate::console;

#[derive(Args)]
#[command(next_help_heading = "Output")]
pub(crate) struct Presenting {
    /// Print one JSON object, at full precision
    #[arg(long)]
    json: bool,
    /// Also write a self-contained page
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Print everything, however long
    #[arg(long)]
    full: bool,
}

impl Presenting {
    /// Shows one result, which is both `report` and `json`, and then its notes, which would
    /// otherwise scroll away.
    pub(crate) fn show<'a, Json: Serialize>(
        &self,
        report: Report<'a>,
        json: impl FnOnce() -> Json,
        notes: &'a [Note],
    ) -> Result<(), Error> {
        let report = report.notes(notes);
        if let Some(path) = &self.html {
            replace_file(path, |file| Ok(file.write_all(report.html().as_bytes())?))?;
        }
        if self.json {
            console::print(&json_object(&json(), notes)?)?;
        } else {
            console::print_styled(&report.terminal(if self.full {
                Length::Full
            } else {
                Length::Short
            }))?;
        }
        console::notes(notes);
        Ok(())
    }
}

/// The members of `result`, and `notes`.
pub(crate) fn json_object(result: &impl Serialize, notes: &[Note]) -> Result<String, Error> {
    let fault = |error: serde_json::Error| Error::new(ErrorKind::Data, error.to_string());
    let mut object = serde_json::to_value(result).map_err(fault)?;
    object["notes"] = serde_json::to_value(notes).map_err(fault)?;
    Ok(format!("{object:#}\n"))
}

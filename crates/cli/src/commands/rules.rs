//! `clearcut rules`

use clap::{Args, ValueEnum};
use clearcut_model::{Classifier, Error, ErrorKind, RuleList};
use clearcut_report::{Cells, Report, rules_csv, rules_markdown};

use crate::args::{Presenting, json_object};
use crate::console;
use crate::input::Input;

/// Print a tree or a rule list as rules
#[derive(Args)]
#[command(after_help = "Examples:
  clearcut rules loans.json
  clearcut rules loans.json --to csv > rules.csv")]
pub(crate) struct Rules {
    /// The model file
    model: Input,
    /// Print another format in place of text
    #[arg(long, value_name = "FORMAT", conflicts_with_all = ["json", "html"])]
    to: Option<Format>,
    /// In CSV, put no apostrophe before text that a spreadsheet would run as a formula
    #[arg(long)]
    raw: bool,
    #[command(flatten)]
    presenting: Presenting,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Csv,
    Markdown,
    Json,
}

impl Rules {
    pub(super) fn run(&self) -> Result<(), Error> {
        let rules = of(&self.model.model()?)?;
        match self.to {
            None => {
                self.presenting
                    .show(Report::new(self.model.name()).rules(&rules), || &rules, &[])
            }
            Some(Format::Csv) => console::print(&rules_csv(
                &rules,
                if self.raw { Cells::Raw } else { Cells::Guarded },
            )),
            Some(Format::Markdown) => console::print(&rules_markdown(&rules)),
            Some(Format::Json) => console::print(&json_object(&rules, &[])?),
        }
    }
}

pub(super) fn of(model: &dyn Classifier) -> Result<RuleList, Error> {
    model.rules().ok_or_else(|| {
        let message = format!("this model ({}) has no rules", model.title());
        Error::new(ErrorKind::Setting, message)
            .with_advice("see it with `clearcut show`, or train a tree or `-l rules`")
    })
}

//! The flags that give columns their parts, and the loading of a table to learn from.

use clap::Args;
use clearcut_dataset::{Dataset, Field, Finding, FindingKind, Reader, Survey, Table};
use clearcut_model::{Error, ErrorKind, Note};
use clearcut_report::TargetChoice;

use super::{Reading, texts};
use crate::console;
use crate::input::Input;

#[derive(Args)]
#[command(next_help_heading = "Columns")]
pub(crate) struct Columns {
    /// The column to predict [default: the last]
    #[arg(long, short, value_name = "COL")]
    target: Option<String>,
    /// How many rows each row stands for
    #[arg(long, value_name = "COL")]
    pub(crate) weight: Option<String>,
    /// Leave this column out
    #[arg(long, value_name = "COL")]
    drop: Vec<String>,
    /// Keep this column, though it looks like a row identifier or free text
    #[arg(long, value_name = "COL")]
    keep: Vec<String>,
    #[command(flatten)]
    pub(crate) reading: Reading,
}

/// A table ready to learn from, and what there is to say about it.
pub(crate) struct Loaded {
    pub(crate) data: Dataset,
    pub(crate) notes: Vec<Note>,
}

impl Columns {
    pub(crate) fn target_choice(&self) -> TargetChoice {
        if self.target.is_some() {
            TargetChoice::Named
        } else {
            TargetChoice::LastColumn
        }
    }

    pub(crate) fn reader(&self) -> Reader {
        let reader = texts(&self.drop).fold(self.reading.reader(), Reader::drop);
        let reader = texts(&self.weight).fold(reader, Reader::weight);
        texts(&self.keep).fold(reader, Reader::keep)
    }

    /// The whole table with its weights.
    pub(crate) fn table(&self, input: &Input) -> Result<Table, Error> {
        console::with_progress("reading", || input.table(&self.reader()))
    }

    /// The named target, or else the last column that has no other part.
    pub(crate) fn target<'a>(
        &'a self,
        table: &'a Table,
        fold_column: Option<&str>,
    ) -> Result<&'a str, Error> {
        if let Some(target) = &self.target {
            return Ok(table.column(target)?.field().name());
        }
        let taken = fold_column
            .map(|column| table.column(column))
            .transpose()?
            .map(|column| column.field().name());
        let names = table
            .columns()
            .iter()
            .map(|column| column.field())
            .map(Field::name);
        names
            .rev()
            .find(|&name| Some(name) != taken)
            .ok_or_else(|| Error::new(ErrorKind::Data, "there is no column to predict"))
    }

    /// Reads a table to learn from.
    pub(crate) fn load(&self, input: &Input, fold_column: Option<&str>) -> Result<Loaded, Error> {
        let table = self.table(input)?;
        self.prepare(&table, fold_column)
            .map_err(|error| input.blame(error))
    }

    fn prepare(&self, table: &Table, fold_column: Option<&str>) -> Result<Loaded, Error> {
        let target = self.target(table, fold_column)?;
        let mut findings = table.findings(Some(target))?;
        if let Some(column) = fold_column {
            let name = table.column(column)?.field().name();
            findings.retain(|finding| finding.column() != name);
        }
        let kept = texts(&self.keep).filter_map(|name| table.column(name).ok());
        let kept: Vec<Field> = kept.map(|column| column.field().clone()).collect();
        let (left_out, notes) = weigh(&findings, &kept);
        Ok(Loaded {
            data: Dataset::classification(&table.without(left_out)?, target)?,
            notes: [table.notes(), &notes].concat(),
        })
    }

    /// Surveys a table of any size, for a learner that then takes it in batches.
    pub(crate) fn survey(&self, input: &Input) -> Result<(Survey, Vec<Note>), Error> {
        let survey = input.survey(&self.reader(), self.target.as_deref())?;
        let notes = [survey.notes(), &weigh(survey.findings(), survey.fields()).1].concat();
        Ok((survey, notes))
    }
}

/// The columns to leave out, and what to tell the user.
fn weigh(findings: &[Finding], kept: &[Field]) -> (Vec<String>, Vec<Note>) {
    let (mut left_out, mut notes) = (Vec::new(), Vec::new());
    for finding in findings {
        let (column, note) = (finding.column(), finding.note());
        if finding.kind() != FindingKind::Identifier {
            notes.push(note.clone());
        } else if kept.iter().all(|field| field.name() != column) {
            left_out.push(column.to_owned());
            let told = Note::new(format!("{note}; it is left out"));
            notes.push(note.advice().into_iter().fold(told, Note::with_advice));
        }
    }
    (left_out, notes)
}

//! `clearcut predict`

use std::io::{BufWriter, Write};
use std::path::PathBuf;

use clap::Args;
use clearcut_dataset::Table;
use clearcut_model::{Classifier, ClassifierExt, Error, ErrorKind, Note, Surprises, replace_file};
use clearcut_report::Cells;

use crate::args::{Reading, comma_list, texts};
use crate::console;
use crate::input::Input;
use sheet::{Cell, Format, Sheet};

mod sheet;

/// Score a table of any size, as CSV: predicted, then p_CLASS for each class
#[derive(Args)]
#[command(after_help = "Examples:
  clearcut predict loans.json new.csv
  clearcut predict loans.json new.csv --with id,name --with-rule -o answers.csv")]
pub(crate) struct Predict {
    /// The model file
    model: Input,
    /// The rows to score; columns are matched by name
    data: Input,
    /// Write to this file, whole or not at all
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Copy these columns of the input, before the prediction
    #[arg(long, value_name = "COL,...")]
    with: Vec<String>,
    /// Add the number and the text of the rule that fired
    #[arg(long)]
    with_rule: bool,
    /// Put no apostrophe before text that a spreadsheet would run as a formula
    #[arg(long)]
    raw: bool,
    /// Write one JSON object in place of CSV
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    reading: Reading,
}

impl Predict {
    pub(super) fn run(&self) -> Result<(), Error> {
        let model = self.model.model()?;
        let notes = match &self.output {
            Some(path) => console::with_progress("scoring", || {
                replace_file(path, |file| self.write(&model, file))
            })?,
            None => self.write(&model, &mut BufWriter::new(console::Stdout))?,
        };
        console::notes(&notes);
        Ok(())
    }

    fn write(&self, model: &dyn Classifier, out: &mut dyn Write) -> Result<Vec<Note>, Error> {
        let copied: Vec<String> = self.with.iter().flat_map(|list| comma_list(list)).collect();
        let reader = texts(&copied).fold(self.reading.reader_for(model, &[]), |reader, column| {
            reader.verbatim(column)
        });
        let rules = self.with_rule.then(|| rule_texts(model)).transpose()?;
        let format = if self.json {
            Format::Json
        } else {
            Format::Csv(if self.raw { Cells::Raw } else { Cells::Guarded })
        };
        let mut sheet = Sheet::new(out, format, self.header(model, copied)?);
        let (mut notes, mut surprises) = (Vec::new(), Surprises::default());
        for batch in self.data.batches(&reader)? {
            let batch = batch?;
            notes.extend_from_slice(batch.notes());
            surprises.merge(&write_batch(model, rules.as_deref(), &batch, &mut sheet)?);
        }
        sheet.finish()?;
        Ok([notes, surprises.notes()].concat())
    }

    fn header(&self, model: &dyn Classifier, copied: Vec<String>) -> Result<Vec<String>, Error> {
        let mut ours = vec!["predicted".to_owned()];
        ours.extend(
            model
                .schema()
                .classes()
                .iter()
                .map(|class| format!("p_{class}")),
        );
        if self.with_rule {
            ours.extend(["rule_number", "rule"].map(str::to_owned));
        }
        if let Some(clash) = copied.iter().find(|name| ours.contains(name)) {
            let message =
                format!("--with cannot copy `{clash}`, since the output has a column of that name");
            return Err(Error::new(ErrorKind::Setting, message));
        }
        Ok([copied, ours].concat())
    }
}

fn rule_texts(model: &dyn Classifier) -> Result<Vec<String>, Error> {
    Ok(super::rules::of(model)?
        .iter()
        .map(|rule| rule.to_string())
        .collect())
}

fn write_batch(
    model: &dyn Classifier,
    rules: Option<&[String]>,
    batch: &Table,
    sheet: &mut Sheet<'_>,
) -> Result<Surprises, Error> {
    const NO_RULE: &str = "no single rule: the row lacks a value that the rules test";
    let predictions = model.probabilities(batch)?;
    let fired = rules.map_or(Ok(Vec::new()), |_| model.fired_rules(batch))?;
    sheet.rows(batch.len(), |row, cells| {
        cells.extend(
            batch
                .verbatim()
                .iter()
                .map(|column| Cell::Text(text_of(column, row))),
        );
        if let Some(prediction) = predictions.get(row) {
            cells.push(Cell::Text(prediction.label()));
            cells.extend(
                prediction
                    .probabilities()
                    .iter()
                    .map(|&probability| Cell::Number(probability)),
            );
        }
        cells.extend(
            match (rules, fired.get(row)) {
                (Some(rules), Some(&Some(index))) => {
                    Some([Cell::Count(index + 1), Cell::Text(&rules[index])])
                }
                (Some(_), _) => Some([Cell::Empty, Cell::Text(NO_RULE)]),
                (None, _) => None,
            }
            .into_iter()
            .flatten(),
        );
    })?;
    Ok(predictions.surprises().clone())
}

fn text_of(column: &clearcut_dataset::Column, row: usize) -> &str {
    let cell = column.cell(row);
    if cell.is_nan() {
        ""
    } else {
        &column.field().levels()[cell as usize]
    }
}

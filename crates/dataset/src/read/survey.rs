//! Reading twice, in bounded memory: once to settle the columns, and once for the rows.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::census::ColumnCensus;
use super::plan::{Plan, Want, Wanted};
use super::scan::{self, Settled};
use crate::cell::date::SECONDS_A_DAY;
use crate::column::Cells;
use crate::dataset::as_classes;
use crate::profile::findings;
use crate::reader::{ColumnSetting, Header};
use crate::source::{Input, Source};
use crate::{
    Batches, Column, Conventions, Error, ErrorKind, Field, Finding, Kind, Note, Reader, text,
};

/// The fields, conventions and notes that reading a whole file would give, found without holding
/// its rows. The target is nominal. A text identifier too large to hold has a finding, but no field.
#[derive(Clone, Debug)]
pub struct Survey {
    reader: Reader,
    input: Input,
    path: Option<PathBuf>,
    target: Field,
    fields: Vec<Field>,
    conventions: Conventions,
    notes: Vec<Note>,
    findings: Vec<Finding>,
    rows: u64,
}

impl Survey {
    pub(crate) fn new(
        reader: &Reader,
        input: Input,
        path: Option<&Path>,
        target: Option<&str>,
    ) -> Result<Self, Error> {
        let Settled {
            plan,
            verdict,
            rows,
            sink: census,
        } = take_census(reader, &input, target)?;
        let target = target_position(&plan, target)?;
        let (mut fields, mut found, mut conventions) =
            (Vec::new(), Vec::new(), verdict.conventions);
        let mut target_field = None;
        for (at, (column, census)) in plan.columns.iter().zip(&census).enumerate() {
            let kind = verdict.kinds[at];
            if at == target {
                let (field, counts) = classes(column, kind, census, &conventions)?;
                found.extend(findings::of_classes(&field, &counts));
                fields.push(target_field.insert(field).clone());
            } else if matches!(column.want, Want::Verbatim) {
                continue;
            } else if census.sketch.is_some() {
                found.push(findings::identifier(
                    &column.name,
                    "a row identifier or free text",
                ));
            } else if kind.has_levels() {
                let (field, counts) = levels(column, census, &conventions)?;
                found.extend(findings::of_levels(&field, &counts));
                fields.push(field);
            } else {
                found.extend(
                    census
                        .integers
                        .finding(&column.name)
                        .filter(|_| kind == Kind::Numeric),
                );
                fields.push(Field::new(&column.name, kind, Vec::new()));
            }
        }
        let target = target_field.ok_or_else(no_columns)?;
        conventions.unnamed_target = conventions
            .unnamed_columns
            .map(|_| target.name().to_owned());
        let mut reader = reader.clone().scoring(&fields, &conventions);
        // The fields and conventions now say all that the columns' settings did.
        reader
            .columns
            .retain(|(_, setting)| matches!(setting, ColumnSetting::Verbatim));
        reader.selected = None;
        reader.header = plan.heading.header_line.map_or(reader.header, Header::Line);
        let (path, notes) = (path.map(Path::to_owned), verdict.notes);
        Ok(Self {
            reader,
            input,
            path,
            target,
            fields,
            conventions,
            notes,
            findings: found,
            rows,
        })
    }

    /// The number of rows.
    pub fn rows(&self) -> u64 {
        self.rows
    }

    /// The target, whose levels are the classes.
    pub fn target(&self) -> &Field {
        &self.target
    }

    /// The columns of every batch, the target among them.
    pub fn fields(&self) -> &[Field] {
        &self.fields
    }

    /// How the file's text becomes values.
    pub fn conventions(&self) -> &Conventions {
        &self.conventions
    }

    /// What reading the file turned up.
    pub fn notes(&self) -> &[Note] {
        &self.notes
    }

    /// As a [`Profile`](crate::Profile)'s, but for columns that give the class away.
    pub fn findings(&self) -> &[Finding] {
        &self.findings
    }

    /// The names of the fields that are row identifiers or free text.
    pub fn left_out(&self) -> Vec<&str> {
        let mut names = findings::left_out(&self.findings);
        names.retain(|&name| self.fields.iter().any(|field| field.name() == name));
        names
    }

    /// Reads the rows, as tables that all have these fields and conventions, and no notes.
    pub fn batches(&self) -> Result<Batches, Error> {
        let path = self.path.as_deref();
        let batches = Source::open(&self.reader, &self.input)
            .and_then(|source| Batches::new(&self.reader, source, path));
        Ok(batches.map_err(|error| error.in_any_file(path))?.surveyed())
    }
}

fn no_columns() -> Error {
    Error::new(ErrorKind::Data, "no column is left to be the target")
}

fn target_position(plan: &Plan, target: Option<&str>) -> Result<usize, Error> {
    let typed = plan
        .columns
        .iter()
        .take_while(|column| !matches!(column.want, Want::Verbatim));
    match target {
        Some(name) => text::find("column", name, typed.map(|column| column.name.as_str())),
        None => typed.count().checked_sub(1).ok_or_else(no_columns),
    }
}

/// Reads again for any column of very many levels that turns out to be no identifier.
fn take_census(
    reader: &Reader,
    input: &Input,
    target: Option<&str>,
) -> Result<Settled<Vec<ColumnCensus>>, Error> {
    let kept = reader
        .columns
        .iter()
        .filter(|(_, setting)| matches!(setting, ColumnSetting::Keep));
    let mut held: HashSet<String> = kept.map(|(name, _)| text::fold(name)).collect();
    loop {
        let settled = scan::settle(reader, input, |plan, _| {
            let target = target_position(plan, target).ok();
            let start = |(at, column): (usize, &Wanted)| {
                ColumnCensus::new(held.contains(&text::fold(&column.name)), Some(at) == target)
            };
            plan.columns
                .iter()
                .enumerate()
                .map(start)
                .collect::<Vec<_>>()
        })?;
        let repeats = |census: &ColumnCensus| {
            census
                .sketch
                .as_ref()
                .is_some_and(|sketch| !findings::is_nearly_unique(sketch.distinct(), census.filled))
        };
        let columns = settled.plan.columns.iter().zip(&settled.sink);
        let wanted: Vec<String> = columns
            .filter(|(_, census)| repeats(census) && !census.is_target)
            .map(|(column, _)| text::fold(&column.name))
            .collect();
        if wanted.is_empty() {
            return Ok(settled);
        }
        held.extend(wanted);
    }
}

fn counts(field: &Field, levels: &[u32], weights: impl Iterator<Item = f64>) -> Vec<f64> {
    let mut counts = vec![0.0; field.levels().len()];
    for (&level, weight) in levels.iter().zip(weights) {
        if let Some(count) = counts.get_mut(level as usize) {
            *count += weight;
        }
    }
    counts
}

fn levels(
    column: &Wanted,
    census: &ColumnCensus,
    conventions: &Conventions,
) -> Result<(Field, Vec<f64>), Error> {
    let (field, levels) = census.levels.finish(column, conventions)?;
    let counts = counts(&field, &levels, census.weights.iter().copied());
    Ok((field, counts))
}

/// The target's field as a whole table's would be, and the weight of each class.
fn classes(
    column: &Wanted,
    kind: Kind,
    census: &ColumnCensus,
    conventions: &Conventions,
) -> Result<(Field, Vec<f64>), Error> {
    if census.sketch.is_some() {
        let error = crate::limits::past("1,000 classes").in_column(&column.name);
        return Err(error.with_advice("name the class column with --target COL"));
    }
    if kind.has_levels() {
        let (field, counts) = levels(column, census, conventions)?;
        as_classes(&Column::new(field.clone(), Cells::Codes(Vec::new())))?;
        return Ok((field, counts));
    }
    let unit = if kind == Kind::Date {
        SECONDS_A_DAY
    } else {
        1.0
    };
    let numbers = census
        .classes
        .keys()
        .map(|&bits| f64::from_bits(bits) / unit)
        .collect();
    let classes = as_classes(&Column::new(
        Field::new(&column.name, kind, Vec::new()),
        Cells::Numbers(numbers),
    ))?;
    let counts = counts(
        classes.field(),
        &classes.codes().unwrap_or_default(),
        census.classes.values().copied(),
    );
    Ok((classes.field().clone(), counts))
}

//! Reading twice, in bounded memory: once to settle the columns, and once for the rows.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use super::census::{Census, ColumnCensus, Count};
use super::plan::{Plan, Wanted};
use super::scan::{self, Settled};
use crate::cell::date::SECONDS_A_DAY;
use crate::column::{Cells, NO_LEVEL, translate};
use crate::dataset::as_classes;
use crate::profile::findings::{self, Heads};
use crate::profile::giveaway::Sample;
use crate::reader::{ColumnSetting, Header};
use crate::source::{Input, Source};
use crate::{
    Batches, Column, Conventions, Dataset, Error, ErrorKind, Field, Finding, Kind, Note, Reader,
    Table, limits, text,
};

/// What reading a whole file to learn from would give, found without holding its rows.
///
/// Row identifiers and free text have a finding and are left out, unless [`Reader::keep`] names them.
#[derive(Clone, Debug)]
pub struct Survey {
    reader: Reader,
    input: Input,
    path: Option<PathBuf>,
    /// The predictors, and then the target.
    fields: Vec<Field>,
    notes: Vec<Note>,
    findings: Vec<Finding>,
    unlabelled: usize,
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
            sink: mut census,
        } = take_census(reader, &input, target)?;
        census.thin_sample();
        let (mut conventions, target) = (verdict.conventions, census.target);
        let summary = |at: usize| {
            Summary::new(
                &plan.columns[at],
                verdict.kinds[at],
                &census.columns[at],
                &conventions,
            )
        };
        if census.columns[target].sketch.is_some() {
            let error = limits::past("1,000 classes").in_column(&plan.columns[target].name);
            return Err(error.with_advice("name the class column with --target COL"));
        }
        let as_read = summary(target)?;
        let classes = as_read.as_classes(&census.columns[target])?;
        if rows == census.unlabelled as u64 {
            return Err(Dataset::no_class(classes.field().name()));
        }
        let weights: Vec<f64> = census.sampled.iter().map(|(_, weight)| *weight).collect();
        let sample = Sample::new(&classes.sample, Some(&weights));

        let (mut fields, mut found, kept) = (Vec::new(), Vec::new(), kept_names(reader));
        for (at, column) in plan.in_table().enumerate() {
            if at == target {
                found.extend(findings::of_classes(classes.field(), &classes.weights()));
                continue;
            }
            if census.columns[at].sketch.is_some() {
                found.push(findings::identifier(
                    &column.name,
                    "a row identifier or free text",
                ));
                continue;
            }
            let summary = summary(at)?;
            let heads = Heads::of(&column.name, plan.heading.row_names());
            let own = match summary.field().kind() {
                Kind::Numeric => {
                    Vec::from_iter(census.columns[at].integers.finding(&column.name, heads))
                }
                _ => findings::of_levels(summary.field(), &summary.weights(), heads),
            };
            let is_identifier = !findings::identifiers(&own).is_empty();
            found.extend(own);
            if !is_identifier {
                found.extend(
                    sample
                        .as_ref()
                        .and_then(|sample| sample.finding(&summary.sample)),
                );
            }
            if !is_identifier || kept.contains(&text::fold(&column.name)) {
                fields.push(summary.learned_field());
            }
        }

        conventions.unnamed_target = conventions
            .unnamed_columns
            .map(|_| classes.field().name().to_owned());
        // Numbers are read again as numbers, however they are written, and only then become classes.
        let read_again = [fields.as_slice(), &[as_read.learned_field()]].concat();
        let mut reader = reader.clone().scoring(&read_again, &conventions);
        // The fields and conventions now say all that the columns' other settings did.
        reader
            .columns
            .retain(|(_, setting)| matches!(setting, ColumnSetting::Weight));
        reader.selected = None;
        reader.header = plan.heading.header_line.map_or(reader.header, Header::Line);
        fields.push(classes.learned_field());
        Ok(Self {
            reader,
            input,
            path: path.map(Path::to_owned),
            fields,
            notes: verdict.notes,
            findings: found,
            unlabelled: census.unlabelled,
        })
    }

    /// The predictors that are not left out, and then the target.
    pub fn fields(&self) -> &[Field] {
        &self.fields
    }

    /// How many rows have no class.
    pub fn unlabelled(&self) -> usize {
        self.unlabelled
    }

    /// What reading the file turned up.
    pub fn notes(&self) -> &[Note] {
        &self.notes
    }

    /// What looks wrong, as in [`Table::findings`].
    pub fn findings(&self) -> &[Finding] {
        &self.findings
    }

    /// Reads the rows to learn from, a few megabytes at a time. Every part has the columns, levels
    /// and classes that [`Dataset::classification`] would give the whole table.
    pub fn datasets(
        &self,
    ) -> Result<impl Iterator<Item = Result<Dataset, Error>> + Send + use<>, Error> {
        let path = self.path.as_deref();
        let batches = Source::open(&self.reader, &self.input)
            .and_then(|source| Batches::new(&self.reader, source, path))
            .map_err(|error| error.in_any_file(path))?;
        let fields = self.fields.clone();
        let dataset = move |batch: Result<Table, Error>| {
            batch
                .and_then(|batch| Dataset::part(&batch, &fields))
                .transpose()
        };
        Ok(batches.surveyed().filter_map(dataset))
    }
}

/// One column's field and sample, with a count for each level.
#[derive(Clone)]
struct Summary {
    sample: Column,
    counts: Vec<Count>,
}

impl Summary {
    fn new(
        column: &Wanted,
        kind: Kind,
        census: &ColumnCensus,
        conventions: &Conventions,
    ) -> Result<Self, Error> {
        if !kind.has_levels() {
            let field = Field::new(&column.name, kind, Vec::new());
            return Ok(Self {
                sample: numbers(field, census.sample.iter().copied()),
                counts: Vec::new(),
            });
        }
        let (field, levels) = census.levels.finish(column, conventions)?;
        let level = |code: &f64| {
            if code.is_nan() {
                NO_LEVEL
            } else {
                translate(&levels, *code as u32)
            }
        };
        Ok(Self {
            counts: by_level(&field, &levels, census.counts.iter()),
            sample: Column::new(
                field,
                Cells::Codes(census.sample.iter().map(level).collect()),
            ),
        })
    }

    fn as_classes(&self, census: &ColumnCensus) -> Result<Self, Error> {
        if self.field().kind().has_levels() {
            return as_classes(&self.sample).map(|_| self.clone());
        }
        let values = census.classes.keys().map(|&bits| f64::from_bits(bits));
        let classes = as_classes(&numbers(self.field().clone(), values))?;
        let (field, levels) = (classes.field(), classes.codes().unwrap_or_default());
        Ok(Self {
            sample: as_classes(&self.sample)?.with_levels_of(field),
            counts: by_level(field, &levels, census.classes.values()),
        })
    }

    fn field(&self) -> &Field {
        self.sample.field()
    }

    fn weights(&self) -> Vec<f64> {
        self.counts.iter().map(|count| count.weight).collect()
    }

    /// The field without the levels that no row to learn from holds.
    fn learned_field(&self) -> Field {
        self.field()
            .without_levels(|level| self.counts[level].is_ignored())
    }
}

/// A column of these numbers, or of these seconds since 1970.
fn numbers(field: Field, values: impl Iterator<Item = f64>) -> Column {
    let unit = if field.kind() == Kind::Date {
        SECONDS_A_DAY
    } else {
        1.0
    };
    Column::new(
        field,
        Cells::Numbers(values.map(|value| value / unit).collect()),
    )
}

fn by_level<'a>(
    field: &Field,
    levels: &[u32],
    counts: impl Iterator<Item = &'a Count>,
) -> Vec<Count> {
    let mut totals = vec![Count::default(); field.levels().len()];
    for (&level, &count) in levels.iter().zip(counts) {
        if let Some(total) = totals.get_mut(level as usize) {
            total.add(count);
        }
    }
    totals
}

fn kept_names(reader: &Reader) -> HashSet<String> {
    let settings = reader.columns.iter();
    let kept = settings.filter(|(_, setting)| matches!(setting, ColumnSetting::Keep));
    kept.map(|(name, _)| text::fold(name)).collect()
}

fn target_position(plan: &Plan, target: Option<&str>) -> Result<usize, Error> {
    let names = plan.in_table().map(|column| column.name.as_str());
    let no_columns = || Error::new(ErrorKind::Data, "no column is left to be the target");
    match target {
        Some(name) => text::find("column", name, names),
        None => names.count().checked_sub(1).ok_or_else(no_columns),
    }
}

/// Reads again if a column of very many levels turns out to be no identifier, or a class to be a
/// missing mark.
fn take_census(
    reader: &Reader,
    input: &Input,
    target: Option<&str>,
) -> Result<Settled<Census>, Error> {
    let (mut held, mut marks) = (kept_names(reader), BTreeSet::new());
    loop {
        let settled = scan::settle(reader, input, |plan| {
            let is_held = |column: &Wanted| held.contains(&text::fold(&column.name));
            let target = target_position(plan, target)?;
            Ok(Census::new(
                plan.in_table().map(is_held),
                target,
                marks.clone(),
            ))
        })?;
        let (census, known) = (&settled.sink, held.len() + marks.len());
        for (at, (wanted, column)) in settled.plan.in_table().zip(&census.columns).enumerate() {
            if at == census.target {
                let (missing, classes) =
                    (&settled.verdict.conventions.missing, column.levels.texts());
                marks.extend(
                    classes
                        .into_iter()
                        .filter_map(|class| missing.get(class).cloned()),
                );
            } else if let Some(sketch) = &column.sketch
                && !findings::is_nearly_unique(sketch.distinct(), column.filled)
            {
                held.insert(text::fold(&wanted.name));
            }
        }
        if held.len() + marks.len() == known {
            return Ok(settled);
        }
    }
}

//! Which columns to read, and what is known of each before any row is seen.

use std::collections::HashMap;

use crate::reader::ColumnSetting;
use crate::source::Heading;
use crate::{Conventions, Error, ErrorKind, Field, Kind, Reader, text};

#[derive(Clone, Debug)]
pub(super) enum Want {
    /// Whatever the cells turn out to be.
    Guess,
    Numbers,
    /// Dates or timestamps, if it is known which.
    Moments(Kind),
    Text,
    /// These levels and no others.
    Declared(Field),
    /// A model's levels, then any others.
    Known(Field),
    /// Numbers that weigh the rows, and are no column of the table.
    Weights,
    Verbatim,
}

#[derive(Clone, Debug)]
pub(super) struct Wanted {
    pub(super) name: String,
    /// Its place in the file.
    pub(super) position: usize,
    pub(super) want: Want,
}

pub(super) struct Plan {
    pub(super) reader: Reader,
    pub(super) heading: Heading,
    pub(super) columns: Vec<Wanted>,
    /// The model's conventions, if any, with the reader's recodes and missing marks.
    pub(super) conventions: Conventions,
}

impl Want {
    pub(super) fn is_in_table(&self) -> bool {
        !matches!(self, Self::Weights | Self::Verbatim)
    }

    fn of_field(field: &Field, with_levels: fn(Field) -> Self) -> Self {
        match field.kind() {
            Kind::Numeric => Self::Numbers,
            Kind::Date | Kind::Timestamp => Self::Moments(field.kind()),
            Kind::Nominal | Kind::Ordered => with_levels(field.clone()),
        }
    }
}

impl Plan {
    pub(super) fn new(reader: &Reader, heading: Heading) -> Result<Self, Error> {
        let mut conventions = reader
            .model
            .as_ref()
            .map(|(_, saved)| saved.clone())
            .unwrap_or_default();
        let marks = reader
            .missing
            .iter()
            .map(|mark| text::tidy(mark).into_owned());
        conventions.missing.extend(marks);
        let mut plan = Self {
            columns: chosen(reader, &heading)?,
            reader: reader.clone(),
            heading,
            conventions,
        };
        // No other setting may undo the weights.
        let is_weight =
            |(_, setting): &&(String, ColumnSetting)| matches!(setting, ColumnSetting::Weight);
        let (weight, others): (Vec<_>, Vec<_>) = reader.columns.iter().partition(is_weight);
        for (name, setting) in others.into_iter().chain(weight) {
            plan.apply(name, setting)?;
        }
        plan.columns
            .sort_by_key(|column| !column.want.is_in_table());
        plan.check_recodes()?;
        Ok(plan)
    }

    /// The table's own columns, which come first.
    pub(super) fn in_table(&self) -> impl Iterator<Item = &Wanted> + Clone {
        self.columns
            .iter()
            .take_while(|column| column.want.is_in_table())
    }

    /// Whether rows are read to be learned from, not to be scored or judged.
    pub(super) fn is_for_learning(&self) -> bool {
        self.reader.model.is_none() && self.reader.selected.is_none()
    }

    fn apply(&mut self, name: &str, setting: &ColumnSetting) -> Result<(), Error> {
        let position = find(&self.heading, name)?;
        let is_named =
            |column: &Wanted| column.position == position && !matches!(column.want, Want::Verbatim);
        match (
            setting,
            self.columns.iter_mut().find(|column| is_named(column)),
        ) {
            (ColumnSetting::Verbatim, _) => self.add(position, Want::Verbatim),
            (ColumnSetting::Weight, Some(column)) if self.reader.model.is_none() => {
                column.want = Want::Weights
            }
            (ColumnSetting::Weight, _) => self.add(position, Want::Weights),
            (ColumnSetting::Drop, _) => self.columns.retain(|column| !is_named(column)),
            (ColumnSetting::Keep, _) | (_, None) => {}
            (ColumnSetting::Nominal, Some(column)) => match &column.want {
                Want::Known(_) | Want::Declared(_) => {}
                _ => column.want = Want::Text,
            },
            (ColumnSetting::Numeric, Some(column)) => column.want = Want::Numbers,
            (ColumnSetting::Ordered(levels), Some(column)) => {
                let levels = levels.iter().map(|level| text::tidy(level).into_owned());
                column.want = Want::Declared(Field::checked(
                    &column.name,
                    Kind::Ordered,
                    levels.collect(),
                )?);
            }
            (ColumnSetting::Recode { from, to }, Some(column)) => {
                let spelling = self
                    .conventions
                    .columns
                    .entry(column.name.clone())
                    .or_default();
                let (from, to) = (text::tidy(from), text::tidy(to));
                if from.is_empty() {
                    let error = Error::new(
                        ErrorKind::Setting,
                        "an empty cell is missing, and cannot be recoded",
                    );
                    return Err(error.in_column(&column.name));
                }
                if from != to {
                    spelling.recodes.insert(from.into(), to.into());
                }
            }
        }
        Ok(())
    }

    fn add(&mut self, position: usize, want: Want) {
        let name = self.heading.names[position].clone();
        self.columns.push(Wanted {
            name,
            position,
            want,
        });
    }

    /// Recoding twice must change nothing, since a model recodes tables that were recoded when read.
    fn check_recodes(&self) -> Result<(), Error> {
        for (column, spelling) in &self.conventions.columns {
            let rewriter = self.conventions.rewriter(column);
            if let Some(to) = spelling.recodes.values().find(|to| rewriter.changes(to)) {
                let error = Error::new(
                    ErrorKind::Setting,
                    format!("`{to}` is both recoded and the result of a recode"),
                );
                return Err(error
                    .in_column(column)
                    .with_advice("make each --recode name its final text"));
            }
        }
        Ok(())
    }
}

fn find(heading: &Heading, name: &str) -> Result<usize, Error> {
    text::find("column", name, heading.names.iter().map(String::as_str))
}

/// The model's columns and the selected ones, or else all.
fn chosen(reader: &Reader, heading: &Heading) -> Result<Vec<Wanted>, Error> {
    let as_in_file = |position: usize| Wanted {
        name: heading.names[position].clone(),
        position,
        want: match heading
            .declared
            .as_ref()
            .map(|declared| &declared[position])
        {
            None => Want::Guess,
            Some(None) => Want::Text,
            Some(Some(field)) => Want::of_field(field, Want::Declared),
        },
    };
    if reader.model.is_none() && reader.selected.is_none() {
        return Ok((0..heading.names.len()).map(as_in_file).collect());
    }
    let exact: HashMap<&str, usize> = heading.names.iter().map(String::as_str).zip(0..).collect();
    let position = |name: &str| {
        exact
            .get(name)
            .copied()
            .map_or_else(|| find(heading, name), Ok)
    };
    let fields = reader.model.as_ref().map_or(&[][..], |(fields, _)| fields);
    let mut columns = Vec::new();
    let mut is_taken = vec![false; heading.names.len()];
    for field in fields {
        let absent = |error: Error| {
            Error::new(
                ErrorKind::Data,
                format!("the model needs a column that is absent: {error}"),
            )
        };
        let position = position(field.name()).map_err(absent)?;
        if std::mem::replace(&mut is_taken[position], true) {
            let message = format!(
                "it would stand for two of the model's columns, one being `{}`",
                field.name()
            );
            return Err(Error::new(ErrorKind::Data, message).in_column(&heading.names[position]));
        }
        columns.push(Wanted {
            name: field.name().to_owned(),
            position,
            want: Want::of_field(field, Want::Known),
        });
    }
    for name in reader.selected.iter().flatten() {
        let position = position(name)?;
        if !std::mem::replace(&mut is_taken[position], true) {
            columns.push(as_in_file(position));
        }
    }
    Ok(columns)
}

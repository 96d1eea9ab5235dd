//! Telling free text from levels, and reading a table's columns as text.

use crate::classes::MOST_CLASSES;
use crate::column::Cells;
use crate::profile::level_counts;
use crate::{Column, Error, Field, Kind, Table};

/// Whether a column of `filled` cells, which hold these `distinct` texts, is free text: its cells
/// have several words, and vary more than the long names of a few levels do.
pub(crate) fn looks_free(distinct: &[&str], filled: f64) -> bool {
    const SAMPLED: usize = 1_000;
    let sample = distinct.iter().step_by(distinct.len() / SAMPLED + 1);
    let words_a_cell = sample.clone().map(|text| words_in(text)).sum::<f64>() / sample.len() as f64;
    let is_varied = distinct.len() as f64 * 2.0 > filled || distinct.len() > MOST_CLASSES;
    (words_a_cell >= 2.5 && is_varied) || (words_a_cell >= 5.0 && distinct.len() >= 10)
}

/// Roughly. Where words are not spaced, two letters count as one.
fn words_in(text: &str) -> f64 {
    // Thai and Lao, Tibetan and Myanmar, Khmer, and kana and ideographs.
    let is_unspaced = |c: &char| matches!(c, '\u{e00}'..='\u{109f}' | '\u{1780}'..='\u{17ff}' | '\u{3040}'..='\u{9fff}');
    let words = |run: &str| {
        let unspaced = run.chars().filter(is_unspaced).count() as f64;
        f64::from(run.contains(char::is_alphabetic)).max(unspaced / 2.0)
    };
    text.split_whitespace().map(words).sum()
}

impl Table {
    /// The columns of levels that look like free text, by their words a cell and how few cells
    /// repeat. One that [`Reader::nominal`](crate::Reader::nominal) named is not among them.
    pub fn free_text(&self) -> Vec<&str> {
        let is_free = |column: &&Column| {
            let field = column.field();
            let is_named = self.nominal.iter().any(|name| name == field.name());
            let is_wordy =
                |level: &String| !level.is_ascii() || level.contains(char::is_whitespace);
            if field.kind() != Kind::Nominal || is_named || !field.levels().iter().any(is_wordy) {
                return false;
            }
            let counts = level_counts(column, self.weights());
            let held = field.levels().iter().zip(&counts).filter(|it| *it.1 > 0.0);
            let held: Vec<&str> = held.map(|(level, _)| level.as_str()).collect();
            looks_free(&held, counts.iter().sum())
        };
        let free = self.columns.iter().filter(is_free);
        free.map(|column| column.field().name()).collect()
    }

    /// This table with these columns as free text, as [`Reader::text`](crate::Reader::text) reads
    /// them from a file.
    pub fn with_text(&self, names: impl IntoIterator<Item: AsRef<str>>) -> Result<Self, Error> {
        let mut columns = self.columns.to_vec();
        for name in names {
            let column = &mut columns[self.position(name.as_ref())?];
            *column = column.to_text();
        }
        let mut table = self.clone();
        table.columns = columns.into();
        Ok(table)
    }

    /// This table with these columns never [taken for free text](Self::free_text), as if
    /// [`Reader::nominal`](crate::Reader::nominal) had named them.
    #[doc(hidden)]
    pub fn keeping_levels(
        &self,
        names: impl IntoIterator<Item: AsRef<str>>,
    ) -> Result<Self, Error> {
        let mut nominal = self.nominal.to_vec();
        for name in names {
            nominal.push(self.column(name.as_ref())?.field().name().to_owned());
        }
        let mut table = self.clone();
        table.nominal = nominal.into();
        Ok(table)
    }

    /// The columns of free text among a [`Dataset`](crate::Dataset)'s predictors. They stand apart
    /// from its [`columns`](Self::columns), so that only a learner of text meets them.
    pub fn texts(&self) -> &[Column] {
        &self.texts
    }

    /// Whether any column is free text, or [looks like it](Self::free_text).
    #[doc(hidden)]
    pub fn has_text(&self) -> bool {
        let mut all = self.columns.iter().chain(self.texts.iter());
        all.any(Column::is_text) || !self.free_text().is_empty()
    }

    pub(crate) fn with_texts_apart(mut self) -> Self {
        let all = self.columns.iter().chain(self.texts.iter()).cloned();
        let (texts, others): (Vec<_>, Vec<_>) = all.partition(Column::is_text);
        (self.texts, self.columns) = (texts.into(), others.into());
        self
    }
}

impl Column {
    /// This column as free text: its levels, or its quantities as they print.
    #[must_use]
    #[doc(hidden)]
    pub fn to_text(&self) -> Self {
        let (field, rows) = (self.field(), 0..self.len());
        let quantity = |row: usize| {
            let cell = Some(self.cell(row)).filter(|cell| !cell.is_nan());
            cell.map(|cell| field.format(cell)).unwrap_or_default()
        };
        let texts = match field.kind() {
            Kind::Text => return self.clone(),
            kind if kind.has_levels() => rows.map(|row| self.text(row)).collect(),
            _ => rows.map(quantity).collect(),
        };
        Self::new(Field::of_text(field.name()), Cells::Texts(texts))
    }
}

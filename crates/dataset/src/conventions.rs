//! How text became values in a training table, so that scoring reads it the same way.

mod wire;

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

use clearcut_formats::cell::date::{self, SECONDS_A_DAY};
use clearcut_formats::cell::notation::{Clue, Readings, Style};
use clearcut_formats::cell::{Cell, Shape};
use clearcut_formats::{Quote, text};

use crate::value::Raw;
use crate::{Error, ErrorKind, Field, Kind, Value};

/// How the text of a table became values. It travels with a model, so that a row scores the same
/// alone as in its file.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Conventions {
    /// Texts that are missing in every column.
    pub(crate) missing: BTreeSet<String>,
    pub(crate) delimiter: Option<char>,
    /// The quote, if it was not the usual one.
    pub(crate) quote: Option<Quote>,
    /// Whether a level such as `NA` stood in quotes, and a bare one would have been missing.
    pub(crate) quotes_marks: bool,
    pub(crate) decimal: Option<Style>,
    pub(crate) date_order: Option<Style>,
    /// How many columns the file had, if it had no header.
    pub(crate) unnamed_columns: Option<usize>,
    /// The target among those, which a file to be scored may lack.
    pub(crate) unnamed_target: Option<String>,
    pub(crate) columns: BTreeMap<String, Spelling>,
    /// Whether the first release saved these, so that cells must be read as it read them.
    pub(crate) is_first_release: bool,
}

/// What is particular to one column.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Spelling {
    pub(crate) recodes: BTreeMap<String, String>,
    pub(crate) decimal: Option<Style>,
    pub(crate) date_order: Option<Style>,
    /// Whether its numbers had thousands marks.
    pub(crate) grouped: bool,
    pub(crate) unit: Option<String>,
    /// The names down to it, if it was a struct's field.
    pub(crate) path: Vec<String>,
}

static PLAIN: Spelling = Spelling {
    recodes: BTreeMap::new(),
    decimal: None,
    date_order: None,
    grouped: false,
    unit: None,
    path: Vec::new(),
};

impl Conventions {
    /// The cell that `value` is in a column of this `field`: NaN if it is missing, and `None` if
    /// it is a level that the field lacks.
    ///
    /// Text is trimmed, normalised and recoded. It matches a level exactly, or else the only one
    /// that differs in letter case or is the same number. A number for a date or a time is its cell.
    #[inline]
    pub fn encode(&self, field: &Field, value: Value<'_>) -> Result<Option<f64>, Error> {
        match (field.kind(), value.0) {
            // Nearly every cell that a service scores is one of these.
            (Kind::Numeric, Raw::Number(number))
                if number.is_finite() && self.missing.is_empty() && self.columns.is_empty() =>
            {
                Ok(Some(number + 0.0))
            }
            _ => self.interpret(field, value),
        }
    }

    fn interpret(&self, field: &Field, value: Value<'_>) -> Result<Option<f64>, Error> {
        let rewriter = self.rewriter(field.name());
        let cell = match value.0 {
            Raw::Missing => return Ok(Some(f64::NAN)),
            Raw::Number(number) => rewriter
                .number(number)
                .map_or(Cell::Number(number), Cell::Text),
            Raw::Text(text) => match field.level(text) {
                Some(level) if rewriter.text(text).is_none() => return Ok(Some(level as f64)),
                _ => Cell::Text(text),
            },
        };
        if !field.kind().has_levels() {
            return self.quantity(field, rewriter, cell).map(Some);
        }
        let level = match cell {
            Cell::Number(number) => field.level_of_number(number),
            _ => match rewriter.level(cell) {
                Some(text) => field.level_like(&text),
                None => return Ok(Some(f64::NAN)),
            },
        };
        Ok(level.map(|level| level as f64))
    }

    /// The text that `value` is in a column of free text: trimmed, normalised and recoded, and empty
    /// if it is missing.
    pub fn text<'a>(&'a self, column: &str, value: Value<'a>) -> Cow<'a, str> {
        let cell = match value.0 {
            Raw::Missing => Cell::Empty,
            Raw::Number(number) => Cell::Number(number),
            Raw::Text(text) => Cell::Text(text::trim(text)),
        };
        self.rewriter(column).level(cell).unwrap_or_default()
    }

    /// A column's recodes, as (from, to). An empty `to` is a missing cell.
    pub fn recodes(&self, column: &str) -> impl Iterator<Item = (&str, &str)> {
        let recodes = self.spelling(column).recodes.iter();
        recodes.map(|(from, to)| (from.as_str(), to.as_str()))
    }

    /// The texts that are missing in every column, besides the empty one and `?`.
    pub fn missing(&self) -> impl Iterator<Item = &str> {
        self.missing.iter().map(String::as_str)
    }

    /// The currency, `%` or unit that a column's numbers were written with.
    #[doc(hidden)]
    pub fn unit(&self, column: &str) -> Option<&str> {
        self.spelling(column).unit.as_deref()
    }

    /// The names down to a column that was a struct's field, from the outermost.
    #[doc(hidden)]
    pub fn path(&self, column: &str) -> Option<&[String]> {
        Some(&self.spelling(column).path[..]).filter(|path| !path.is_empty())
    }

    /// The character between cells, if the table was delimited text.
    #[doc(hidden)]
    pub fn delimiter(&self) -> Option<char> {
        self.delimiter
    }

    /// Whether a mark or a recode makes this text of a column missing.
    pub(crate) fn is_missing(&self, column: &str, text: &str) -> bool {
        self.missing.contains(text) || self.rewriter(column).text(text) == Some("")
    }

    pub(crate) fn spelling(&self, column: &str) -> &Spelling {
        self.columns.get(column).unwrap_or(&PLAIN)
    }

    pub(crate) fn rewriter(&self, column: &str) -> Rewriter<'_> {
        Rewriter {
            missing: &self.missing,
            recodes: &self.spelling(column).recodes,
            keeps_nanoseconds: self.is_first_release,
        }
    }

    fn quantity(
        &self,
        field: &Field,
        rewriter: Rewriter<'_>,
        cell: Cell<'_>,
    ) -> Result<f64, Error> {
        let spelling = self.spelling(field.name());
        let fault = |what: &str| {
            let message = format!("`{}` {what}", text::excerpt(&cell.text()));
            Error::new(ErrorKind::Data, message).in_column(field.name())
        };
        let read =
            |readings: Readings, guess: &dyn Fn(Style) -> Option<Style>| match readings.clue() {
                Clue::None => Ok(readings.get(Style::PointOrDmy)),
                Clue::Only(style) => Ok(readings.get(style)),
                Clue::Ambiguous(mark) => {
                    guess(mark).map(|style| readings.get(style)).ok_or_else(|| {
                        fault("can be read in two ways; write it like 1234.5 or 2024-01-31")
                    })
                }
            };
        // A lone mark groups thousands only in a column that has had them.
        let decimal = |mark: Style| {
            let saved = spelling.decimal.or(self.decimal);
            let saved = saved.filter(|&saved| saved == mark || spelling.grouped);
            saved.or((mark == Style::PointOrDmy).then_some(mark))
        };
        let order = |_| spelling.date_order.or(self.date_order);
        match (field.kind(), rewriter.shape(cell), cell) {
            (_, Shape::Empty | Shape::Mark(_), _) => Ok(f64::NAN),
            (_, Shape::Number(_), Cell::Number(number)) => Ok(number + 0.0),
            (Kind::Numeric, Shape::Number(number), _) => read(number.readings, &decimal),
            (Kind::Numeric, Shape::Measure(number, unit), _)
                if spelling.unit.as_deref() == Some(unit) =>
            {
                read(number.readings, &decimal)
            }
            (Kind::Numeric, ..) => Err(fault("is not a finite number")),
            (Kind::Time, Shape::Time(seconds), _) => Ok(seconds),
            (Kind::Time, ..) => Err(fault("is not a time of day")),
            (Kind::Date, Shape::Moment(moment), _) => Ok(read(moment, &order)? / SECONDS_A_DAY),
            (_, Shape::Moment(moment), _) => read(moment, &order),
            _ => Err(fault("is not a date")),
        }
    }
}

/// Applies one column's recodes and the missing marks.
#[derive(Clone, Copy)]
pub(crate) struct Rewriter<'a> {
    missing: &'a BTreeSet<String>,
    recodes: &'a BTreeMap<String, String>,
    /// If not, a timestamp is cut short to microseconds, as in the SQL engines.
    keeps_nanoseconds: bool,
}

impl<'a> Rewriter<'a> {
    /// Whether no recode or missing mark can stand for a number.
    pub(crate) fn spares_numbers(self) -> bool {
        let mut marks = self.recodes.keys().chain(self.missing);
        !marks.any(|mark| mark.contains(|c: char| c.is_ascii_digit()) && !mark.starts_with('#'))
    }

    /// The text as its recode names it, if it has one.
    pub(crate) fn recoded(self, text: &str) -> Option<&'a String> {
        if self.recodes.is_empty() {
            return None;
        }
        Some(self.recodes.get_key_value(&*text::nfc(text))?.0)
    }

    /// Whether rewriting this result of a recode would change it again.
    pub(crate) fn changes(self, to: &str) -> bool {
        let as_number = || to.parse().ok().and_then(|number| self.number(number));
        !to.is_empty()
            && (self.recodes.contains_key(to) || as_number().is_some_and(|again| !again.is_empty()))
    }

    pub(crate) fn is_idle(self) -> bool {
        self.missing.is_empty() && self.recodes.is_empty()
    }

    fn text(self, text: &str) -> Option<&'a str> {
        let recoded = self.recodes.get(text).map(String::as_str);
        let is_missing = self.missing.contains(recoded.unwrap_or(text));
        is_missing.then_some("").or(recoded)
    }

    /// A mark such as `-999` also stands for `-999.0`.
    fn number(self, number: f64) -> Option<&'a str> {
        let mut marks = self.recodes.keys().chain(self.missing);
        self.text(marks.find(|mark| mark.parse() == Ok(number))?)
    }

    /// The cell as the text of a level, unless it is missing.
    pub(crate) fn level(self, cell: Cell<'a>) -> Option<Cow<'a, str>> {
        let text = match cell.text() {
            Cow::Borrowed(text) => text::nfc(text),
            owned => owned,
        };
        let (text, vouched) = match self.text(&text) {
            Some(rewritten) => (rewritten.into(), false),
            None => (text, matches!(cell, Cell::Level(_))),
        };
        (vouched || !matches!(&*text, "" | "?")).then_some(text)
    }

    #[inline]
    pub(crate) fn shape(self, cell: Cell<'a>) -> Shape<'a> {
        let cell = if self.is_idle() {
            cell
        } else {
            self.rewritten(cell)
        };
        let shape = cell.shape();
        if let (Shape::Moment(_), Cell::Text(text), false) = (shape, cell, self.keeps_nanoseconds)
            && let Some(shorter) = date::without_nanoseconds(text::trim(text))
        {
            return date::parse(&shorter).map_or(shape, Shape::Moment);
        }
        shape
    }

    fn rewritten(self, cell: Cell<'a>) -> Cell<'a> {
        let by_text = match cell {
            Cell::Text(text) | Cell::Level(text) => self.text(&text::tidy(text)),
            Cell::Time(_) | Cell::Measure(..) => self.text(&cell.text()),
            _ => None,
        };
        let by_number = || match cell.shape() {
            Shape::Number(number) => {
                let style = match number.readings.clue() {
                    Clue::None => Style::PointOrDmy,
                    Clue::Only(style) => style,
                    Clue::Ambiguous(_) => return None,
                };
                self.number(number.readings.get(style))
            }
            _ => None,
        };
        by_text.or_else(by_number).map_or(cell, Cell::Text)
    }
}

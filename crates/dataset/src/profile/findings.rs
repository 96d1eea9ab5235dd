//! Findings, and the rules for identifiers and tiny classes.

use foldhash::HashMap;
use serde::Serialize;

use super::look_alike;
use crate::field::format_number;
use crate::text::{argument, excerpt};
use crate::{Field, Kind, Note};

const FEWEST_IDENTIFIERS: f64 = 50.0;
const TINY_CLASS: f64 = 5.0;
const MOST_TINY_CLASSES_NAMED: usize = 10;

/// What sort of thing looks wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum FindingKind {
    /// A rare level differs from a common one by letter case or one slip.
    LookAlike,
    /// The column alone predicts the class almost perfectly.
    GivesClassAway,
    /// Nearly every row has a value of its own: a row identifier, or free text.
    Identifier,
    /// A class has under five rows.
    TinyClass,
}

/// Something that looks wrong in a column.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Finding {
    kind: FindingKind,
    column: String,
    #[serde(flatten)]
    note: Note,
}

impl Finding {
    pub(super) fn new(kind: FindingKind, column: &str, note: Note) -> Self {
        let column = column.to_owned();
        Self { kind, column, note }
    }

    /// What sort of thing it is.
    pub fn kind(&self) -> FindingKind {
        self.kind
    }

    /// The column's name.
    pub fn column(&self) -> &str {
        &self.column
    }

    /// The finding in words, with the flag that deals with it.
    pub fn note(&self) -> &Note {
        &self.note
    }
}

pub(crate) fn identifiers(findings: &[Finding]) -> Vec<&str> {
    let identifiers = findings
        .iter()
        .filter(|finding| finding.kind == FindingKind::Identifier);
    identifiers.map(Finding::column).collect()
}

pub(crate) fn identifier(column: &str, what: &str) -> Finding {
    let note = Note::new(format!(
        "column `{column}` looks like {what}, since nearly every row has a value of its own"
    ));
    Finding::new(
        FindingKind::Identifier,
        column,
        note.with_advice(format!("--keep {} learns from it anyway", argument(column))),
    )
}

pub(crate) fn is_nearly_unique(distinct: f64, filled: f64) -> bool {
    filled >= FEWEST_IDENTIFIERS && distinct * 20.0 >= filled * 19.0
}

/// What stands above a column in its file.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Heads {
    Name,
    /// It is first and has no name, so distinct values are row names, however few or scattered.
    Nothing,
}

impl Heads {
    pub(crate) fn of(column: &str, row_names: Option<&str>) -> Self {
        if row_names == Some(column) {
            Self::Nothing
        } else {
            Self::Name
        }
    }
}

/// The findings about a predictor that has levels.
pub(crate) fn of_levels(field: &Field, counts: &[f64], heads: Heads) -> Vec<Finding> {
    let distinct = counts.iter().map(|count| count.min(1.0)).sum();
    let filled = counts.iter().sum();
    let names_rows = heads == Heads::Nothing && filled > 1.0 && distinct == filled;
    if field.kind() == Kind::Nominal && (names_rows || is_nearly_unique(distinct, filled)) {
        let phrases = field
            .levels()
            .iter()
            .filter(|level| level.split(' ').nth(3).is_some())
            .count();
        let what = if phrases * 2 > counts.len() {
            "free text"
        } else {
            "a row identifier"
        };
        return vec![identifier(field.name(), what)];
    }
    look_alike::find(field, counts)
}

pub(crate) fn of_classes(field: &Field, counts: &[f64]) -> Vec<Finding> {
    let mut findings = look_alike::find(field, counts);
    let tiny = field
        .levels()
        .iter()
        .zip(counts)
        .filter(|(_, count)| **count > 0.0 && **count < TINY_CLASS);
    let mut named: Vec<String> = tiny
        .map(|(class, &count)| format!("`{}` has {}", excerpt(class), format_number(count)))
        .collect();
    if named.len() > MOST_TINY_CLASSES_NAMED {
        let more = named.split_off(MOST_TINY_CLASSES_NAMED).len();
        named.push(format!("and {more} more have as few"));
    }
    if !named.is_empty() {
        let message = format!(
            "column `{}`: a class of under 5 rows is too small to learn or judge: {}",
            field.name(),
            named.join(", ")
        );
        let advice = format!(
            "gather more rows, or merge classes with --recode {}",
            argument(&format!("{}:FROM=TO", field.name()))
        );
        findings.push(Finding::new(
            FindingKind::TinyClass,
            field.name(),
            Note::warning(message).with_advice(advice),
        ));
    }
    findings
}

/// Watches for distinct whole numbers that span under twice their count, at a bit for each.
#[derive(Default)]
pub(crate) struct Integers {
    /// Bits for the numbers' remainders. Scattered numbers soon collide, which frees the memory.
    seen: HashMap<u32, u64>,
    count: f64,
    range: Option<(f64, f64)>,
    is_ruled_out: bool,
}

impl Integers {
    pub(super) fn of(cells: &[f64], weights: Option<&[f64]>) -> Self {
        let mut integers = Self::default();
        integers.add(cells, weights.unwrap_or_default());
        integers
    }

    /// `weights` may be empty.
    pub(crate) fn add(&mut self, cells: &[f64], weights: &[f64]) {
        for (row, &cell) in cells.iter().enumerate() {
            let weight = weights.get(row).copied().unwrap_or(1.0);
            if self.is_ruled_out {
                self.seen = HashMap::default();
                return;
            }
            if cell.is_nan() || weight == 0.0 {
                continue;
            }
            let remainder = cell as i64 as u32;
            let (word, bit) = (
                self.seen.entry(remainder / 64).or_default(),
                1 << (remainder % 64),
            );
            let (low, high) = self
                .range
                .map_or((cell, cell), |(low, high)| (low.min(cell), high.max(cell)));
            self.is_ruled_out = *word & bit != 0
                || cell.fract() != 0.0
                || weight > 1.0
                || high - low > f64::from(u32::MAX);
            *word |= bit;
            self.count += 1.0;
            self.range = Some((low, high));
        }
    }

    pub(crate) fn finding(&self, column: &str, heads: Heads) -> Option<Finding> {
        let (low, high) = self.range.filter(|_| !self.is_ruled_out)?;
        let names_rows = heads == Heads::Nothing && self.count > 1.0;
        (names_rows || (self.count >= FEWEST_IDENTIFIERS && high - low < 2.0 * self.count))
            .then(|| identifier(column, "a row identifier"))
    }
}

//! Row identifiers and free text.

use foldhash::HashMap;

use super::finding::{Finding, FindingKind};
use crate::{Advice, Field, Kind, Note};

const FEWEST_IDENTIFIERS: f64 = 50.0;

pub(crate) fn finding(column: &str, what: &str) -> Finding {
    let reason = format!("looks like {what}, since nearly every row has a value of its own");
    because(column, &reason)
}

pub(super) fn of_index(column: &str) -> Finding {
    because(column, "is a data frame's index, and so a row identifier")
}

fn because(column: &str, reason: &str) -> Finding {
    let note = Note::new(format!("column `{column}` {reason}"));
    let advice = Advice::from("{} learns from it anyway").setting_to("keep", column);
    Finding::new(FindingKind::Identifier, column, note.with_advice(advice))
}

pub(crate) fn is_nearly_unique(distinct: f64, filled: f64) -> bool {
    filled >= FEWEST_IDENTIFIERS && distinct * 20.0 >= filled * 19.0
}

/// In a first column with no name, distinct values are row names, however few or scattered.
pub(super) fn of_levels(field: &Field, counts: &[f64], is_nameless: bool) -> Option<Finding> {
    let distinct = counts.iter().map(|count| count.min(1.0)).sum();
    let filled = counts.iter().sum();
    let names_rows = is_nameless && filled > 1.0 && distinct == filled;
    (field.kind() == Kind::Nominal && (names_rows || is_nearly_unique(distinct, filled))).then(
        || {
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
            finding(field.name(), what)
        },
    )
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

    pub(crate) fn finding(&self, column: &str, is_nameless: bool) -> Option<Finding> {
        let (low, high) = self.range.filter(|_| !self.is_ruled_out)?;
        let names_rows = is_nameless && self.count > 1.0;
        let names = names_rows.then(|| finding(column, "a row identifier"));
        names.or_else(|| Finding::of_integers(column, self.count, high - low))
    }
}

/// The same rules and words, for columns that are counted elsewhere.
#[doc(hidden)]
impl Finding {
    pub fn of_texts(column: &str, distinct: f64, filled: f64) -> Option<Self> {
        is_nearly_unique(distinct, filled).then(|| finding(column, "a row identifier or free text"))
    }

    /// For `count` whole numbers, if they are all different.
    pub fn of_integers(column: &str, count: f64, width: f64) -> Option<Self> {
        (count >= FEWEST_IDENTIFIERS && width < 2.0 * count)
            .then(|| finding(column, "a row identifier"))
    }

    pub fn note_on_leaving_out(&self) -> Note {
        let note = Note::new(format!("{}; it is left out", self.note()));
        let advice = self.note().typed_advice().cloned();
        advice.into_iter().fold(note, Note::with_advice)
    }
}

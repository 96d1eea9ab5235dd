//! The neutral forms as plain text, and the tools that keep any text safe and within the margin.

mod abridge;
mod grounds;
mod number;
mod table;
#[cfg(test)]
mod tests;
mod tree;

use std::borrow::Cow;
use std::fmt;

use textwrap::{Options, WordSplitter};

pub use self::number::rounded;
use crate::metrics::Moments;
use crate::{Block, Classifier, Item, Model, Regressor, Working};

pub use abridge::abridged;
pub(crate) use abridge::as_asked;
pub use grounds::grounds;
pub(crate) use grounds::overruling;

/// The columns that a line of text may fill.
pub const WIDTH: usize = 100;

/// `text` with whatever would move a terminal's cursor, restyle it or reorder its characters
/// written out as an escape, such as `\n` or `\u{1b}`.
pub fn visible(text: &str) -> Cow<'_, str> {
    let is_hidden =
        |c: char| c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    if !text.contains(is_hidden) {
        return text.into();
    }
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        if is_hidden(c) {
            shown.extend(c.escape_default());
        } else {
            shown.push(c);
        }
    }
    shown.into()
}

/// `text`, made [`visible`] and broken into lines of at most [`WIDTH`] columns. The first line
/// starts with `indent`, the others with `hanging`, and each ends in a newline.
pub fn wrap(text: &str, indent: &str, hanging: &str) -> String {
    let options = line_options(WIDTH)
        .initial_indent(indent)
        .subsequent_indent(hanging);
    textwrap::fill(&visible(text), options) + "\n"
}

/// What stands beside a leaf's mean, such as "spread 0.42, 90 rows".
#[doc(hidden)]
pub fn spread_and_rows(targets: Moments) -> String {
    let (spread, weight) = (targets.spread(), targets.weight());
    let rows = if weight == 1.0 { "row" } else { "rows" };
    format!(
        "spread {}, {} {rows}",
        rounded(spread, spread),
        number::count(weight)
    )
}

/// Breaks lines at spaces alone, because a hyphen may be a minus sign or part of a name.
fn line_options<'a>(width: usize) -> Options<'a> {
    Options::new(width).word_splitter(WordSplitter::NoHyphenation)
}

/// The value rounded for reading, or the words made [`visible`].
impl fmt::Display for Item {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Text { ref text } => f.pad(&visible(text)),
            Self::Count { value } => f.pad(&number::count(value)),
            Self::Number { value } => f.pad(&number::decimal(value)),
            Self::Share { value } => f.pad(&number::percentage(value)),
            Self::Fraction {
                numerator,
                denominator,
            } => f.pad(&number::fraction(numerator, denominator)),
        }
    }
}

/// Whole lines, none wider than [`WIDTH`].
impl fmt::Display for Block {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Heading { text } => f.write_str(&wrap(&as_asked(f, text), "", "")),
            Self::Line { items } => {
                let line: String = items.iter().map(Item::to_string).collect();
                f.write_str(&wrap(&as_asked(f, &line), "  ", "  "))
            }
            Self::Table { header, rows } if f.alternate() => {
                let short = |item: &Item| match item {
                    Item::Text { text } => abridged(text).into(),
                    _ => item.clone(),
                };
                let rows = rows.iter().map(|row| row.iter().map(short).collect());
                table::write(f, header, &Vec::from_iter(rows))
            }
            Self::Table { header, rows } => table::write(f, header, rows),
            Self::Marked { spans, .. } => {
                let text: String = spans.iter().map(|(text, _)| text.as_str()).collect();
                f.write_str(&wrap(&text, "  ", "  "))
            }
        }
    }
}

impl Block {
    /// Whether a blank line stands between this block and the `next`, when laid out as text.
    fn is_apart_from(&self, next: &Self) -> bool {
        !matches!(
            (self, next),
            (
                Self::Heading { .. },
                Self::Line { .. } | Self::Table { .. } | Self::Marked { .. }
            ) | (Self::Line { .. }, Self::Line { .. })
        )
    }
}

/// Headings start at the margin, and all else is indented.
impl fmt::Display for Working {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut previous: Option<&Block> = None;
        for block in self.blocks() {
            if previous.is_some_and(|previous| previous.is_apart_from(block)) {
                writeln!(f)?;
            }
            block.fmt(f)?;
            previous = Some(block);
        }
        Ok(())
    }
}

/// The model's diagram, or else its rules, and then its working.
impl fmt::Display for Model<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let structure = match self.diagram() {
            Some(diagram) => Some(diagram.to_string()),
            None => self.rules().map(|rules| rules.to_string()),
        };
        let working = self.working().map(|working| working.to_string());
        let parts: Vec<String> = structure.into_iter().chain(working).collect();
        f.write_str(&parts.join("\n"))
    }
}

/// As a [`Model`] prints. A concrete model's `Display` is `(self as &dyn Classifier).fmt(f)`.
impl fmt::Display for dyn Classifier + '_ {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Model::of_classifier(self).fmt(f)
    }
}

/// As a [`Model`] prints. A concrete model's `Display` is `(self as &dyn Regressor).fmt(f)`.
impl fmt::Display for dyn Regressor + '_ {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Model::of_regressor(self).fmt(f)
    }
}

//! The confusion matrix as a table of text.

use std::fmt;
use std::iter::once;

use unicode_width::UnicodeWidthStr;

use crate::ConfusionMatrix;

const CORNER: &str = r"actual \ predicted";

/// A precision in the format applies to the counts.
impl<L: fmt::Display> fmt::Display for ConfusionMatrix<L> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let labels: Vec<String> = self.labels().iter().map(visible).collect();
        let number = |count: &f64| match f.precision() {
            Some(places) => format!("{count:.places$}"),
            None => count.to_string(),
        };
        let header = once(CORNER.to_owned()).chain(labels.clone()).collect();
        let rows = (labels.into_iter().zip(self.rows()))
            .map(|(label, counts)| once(label).chain(counts.iter().map(number)).collect());
        let lines: Vec<Vec<String>> = once(header).chain(rows).collect();

        let width = |column: usize| {
            lines
                .iter()
                .fold(0, |most, line| line[column].width().max(most))
        };
        let widths: Vec<usize> = (0..lines.len()).map(width).collect();
        for (row, line) in lines.iter().enumerate() {
            f.write_str(if row == 0 { "" } else { "\n" })?;
            for (column, (cell, width)) in line.iter().zip(&widths).enumerate() {
                let padding = " ".repeat(width - cell.width());
                match column {
                    0 => write!(f, "{cell}{padding}")?,
                    _ => write!(f, "  {padding}{cell}")?,
                }
            }
        }
        Ok(())
    }
}

/// The label with whatever would break the table, or reorder its characters, written as an escape.
fn visible(label: &impl fmt::Display) -> String {
    let mut text = String::new();
    for character in label.to_string().chars() {
        if character.is_control()
            || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
        {
            text.extend(character.escape_default());
        } else {
            text.push(character);
        }
    }
    text
}

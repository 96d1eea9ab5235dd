//! Tables as aligned text. One that is too wide wraps its words, and then folds into panels.

use std::fmt;

use unicode_width::UnicodeWidthStr;

use super::{WIDTH, line_options, visible};
use crate::Item;

/// Stands before every column, so it also indents the table.
const GAP: &str = "  ";

/// Words are never wrapped narrower than this.
const NARROWEST: usize = 32;

pub(super) fn write(
    f: &mut fmt::Formatter<'_>,
    header: &[String],
    rows: &[Vec<Item>],
) -> fmt::Result {
    let count = rows.iter().map(Vec::len).fold(header.len(), usize::max);
    let mut columns: Vec<Column> = (0..count)
        .map(|index| Column::new(header.get(index), rows.iter().map(|row| row.get(index))))
        .collect();
    narrow(&mut columns);
    let is_headed = header.iter().any(|name| !name.is_empty());
    for (index, panel) in panels(&columns).iter().enumerate() {
        if index > 0 {
            writeln!(f)?;
        }
        if is_headed {
            write_row(f, panel, |column| column.name.clone())?;
            write_row(f, panel, |column| "─".repeat(column.width))?;
        }
        (0..rows.len()).try_for_each(|row| write_row(f, panel, |c| c.cells[row].clone()))?;
    }
    Ok(())
}

struct Column {
    name: String,
    cells: Vec<String>,
    is_numeric: bool,
    width: usize,
    /// The width of its widest number, which must not wrap.
    least_width: usize,
}

impl Column {
    fn new<'a>(
        name: Option<&String>,
        items: impl Iterator<Item = Option<&'a Item>> + Clone,
    ) -> Self {
        let is_number = |item: &&Item| !matches!(item, Item::Text { .. });
        let numbers = items.clone().flatten().filter(is_number);
        let longest_tail = numbers.map(|item| tail(&item.to_string())).max();
        let mut least_width = 0;
        let cells: Vec<String> = items
            .map(|item| match item {
                Some(number) if is_number(&number) => {
                    let text = number.to_string();
                    let padding = " ".repeat(longest_tail.unwrap_or(0) - tail(&text));
                    least_width = least_width.max(text.width() + padding.len());
                    text + &padding
                }
                words => words.map_or_else(String::new, Item::to_string),
            })
            .collect();
        let name = name.map_or_else(String::new, |name| visible(name).into_owned());
        let widths = cells.iter().map(|cell| cell.width());
        Self {
            width: widths.fold(name.width(), usize::max),
            is_numeric: longest_tail.is_some(),
            name,
            cells,
            least_width,
        }
    }

    fn width_within(&self, limit: usize) -> usize {
        self.width.min(limit.max(self.least_width))
    }
}

/// How much of a number follows its whole part, so that points and slashes can line up.
fn tail(number: &str) -> usize {
    let start = number.find('/').or_else(|| number.find(['.', 'e']));
    start.map_or(0, |start| number.len() - start)
}

/// Narrows the widest columns until the table fits, or as far as they go.
fn narrow(columns: &mut [Column]) {
    let fits = |&limit: &usize| {
        let widths = columns.iter().map(|c| GAP.len() + c.width_within(limit));
        widths.sum::<usize>() <= WIDTH
    };
    let limit = (NARROWEST..=WIDTH).rev().find(fits).unwrap_or(NARROWEST);
    for column in columns {
        column.width = column.width_within(limit);
    }
}

/// Runs of columns that fit, each led by the first column, which names the rows.
fn panels(columns: &[Column]) -> Vec<Vec<&Column>> {
    let Some((first, others)) = columns.split_first() else {
        return Vec::new();
    };
    let (mut panels, mut panel) = (Vec::new(), vec![first]);
    for column in others {
        let filled: usize = panel.iter().map(|c| GAP.len() + c.width).sum();
        if filled + GAP.len() + column.width > WIDTH && panel.len() > 1 {
            panels.push(std::mem::replace(&mut panel, vec![first]));
        }
        panel.push(column);
    }
    panels.push(panel);
    panels
}

fn write_row(
    f: &mut fmt::Formatter<'_>,
    panel: &[&Column],
    cell: impl Fn(&Column) -> String,
) -> fmt::Result {
    let cells: Vec<Vec<String>> = panel.iter().map(|c| lines(cell(c), c.width)).collect();
    for index in 0..cells.iter().map(Vec::len).max().unwrap_or(0) {
        let mut line = String::new();
        for (column, cell) in panel.iter().zip(&cells) {
            let text = cell.get(index).map_or("", String::as_str);
            let padding = " ".repeat(column.width.saturating_sub(text.width()));
            if column.is_numeric {
                line.extend([GAP, &padding, text]);
            } else {
                line.extend([GAP, text, &padding]);
            }
        }
        writeln!(f, "{}", line.trim_end())?;
    }
    Ok(())
}

fn lines(text: String, width: usize) -> Vec<String> {
    if text.width() <= width {
        return vec![text];
    }
    let lines = textwrap::wrap(&text, line_options(width));
    lines.into_iter().map(String::from).collect()
}

//! Tables as aligned text. One that is too wide wraps its words, and then folds into panels.

use std::fmt;

use unicode_width::UnicodeWidthStr;

use super::{WIDTH, line_options, visible};
use crate::Item;

/// Stands before every column, so it also indents the table.
const GAP: &str = "  ";

/// Columns of numbers that are no wider than this may stand a single space apart.
const SLIM: usize = 4;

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
    if !close_up(&mut columns) {
        narrow(&mut columns);
    }
    let is_headed = header.iter().any(|name| !name.is_empty());
    for (index, panel) in panels(&columns).iter().enumerate() {
        if index > 0 {
            writeln!(f)?;
        }
        if is_headed {
            write_row(f, panel, |column| column.name.clone())?;
            write_row(f, panel, |column| "─".repeat(column.width))?;
        }
        let says_more = |row: usize| panel[1..].iter().any(|c| !c.cells[row].is_empty());
        for row in (0..rows.len()).filter(|&row| index == 0 || says_more(row)) {
            write_row(f, panel, |column| column.cells[row].clone())?;
        }
    }
    Ok(())
}

struct Column {
    name: String,
    cells: Vec<String>,
    is_numeric: bool,
    gap: &'static str,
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
            gap: GAP,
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

fn filled<'a>(columns: impl IntoIterator<Item = &'a Column>) -> usize {
    columns.into_iter().map(|c| c.gap.len() + c.width).sum()
}

/// Halves the gaps in a wide grid of small numbers, if that makes it fit.
fn close_up(columns: &mut [Column]) -> bool {
    let excess = filled(&*columns).saturating_sub(WIDTH);
    let grid = columns.get_mut(1..).unwrap_or_default();
    let helps =
        (1..=grid.len()).contains(&excess) && grid.iter().all(|c| c.is_numeric && c.width <= SLIM);
    if helps {
        grid.iter_mut().for_each(|column| column.gap = " ");
    }
    helps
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
    let fits = |panel: &[&Column], column| filled(panel.iter().copied().chain([column])) <= WIDTH;
    let (mut panels, mut panel) = (Vec::new(), vec![first]);
    for column in others {
        if panel.len() > 1 && !fits(&panel, column) {
            panels.push(std::mem::replace(&mut panel, vec![first]));
        }
        panel.push(column);
    }
    // A last column that would stand alone takes its neighbour with it.
    if let Some(previous) = panels.last_mut().filter(|previous| previous.len() > 3)
        && panel.len() == 2
        && let Some(neighbour) = previous.pop_if(|neighbour| fits(&panel, neighbour))
    {
        panel.insert(1, neighbour);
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
                line.extend([column.gap, &padding, text]);
            } else {
                line.extend([column.gap, text, &padding]);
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

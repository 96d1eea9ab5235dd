//! Where the quoted cells of delimited text are.
//!
//! The `csv` crate never fails on a stray quote: it joins rows instead. It also takes a quote after
//! a space as plain text, and `\"` as the end of a cell. This finds all three, and the line ends at
//! which text can be cut.

use std::borrow::Cow;
use std::ops::Range;

use super::chunks::{count_lines, end_of_lines};
use super::malformed;
use crate::Error;

struct Quoted {
    /// Spaces between the delimiter and the opening quote.
    padding: Range<usize>,
    /// Just past the closing quote, if there is one.
    end: Option<usize>,
    /// Whether quotes inside follow a backslash, as Spark and R write them.
    has_escapes: bool,
}

fn quoted_cells(bytes: &[u8], delimiter: u8) -> impl Iterator<Item = Quoted> {
    let mut quotes = memchr::memchr_iter(b'"', bytes);
    std::iter::from_fn(move || {
        let padding = quotes.find_map(|open| {
            let before = bytes[..open].iter().rev();
            let start = open
                - before
                    .take_while(|&&byte| is_padding(byte, delimiter))
                    .count();
            (start == 0 || ends_cell(bytes[start - 1], delimiter)).then_some(start..open)
        })?;
        let mut has_escapes = false;
        let end = loop {
            let Some(at) = quotes.next() else { break None };
            let is_doubled = bytes.get(at + 1) == Some(&b'"');
            let backslashes = bytes[..at].iter().rev().take_while(|&&byte| byte == b'\\');
            if backslashes.count() % 2 == 1
                && (has_escapes || !is_doubled && goes_on(&bytes[at + 1..], delimiter))
            {
                has_escapes = true;
            } else if is_doubled {
                quotes.next();
            } else {
                break Some(at + 1);
            }
        };
        Some(Quoted {
            padding,
            end,
            has_escapes,
        })
    })
}

fn is_padding(byte: u8, delimiter: u8) -> bool {
    matches!(byte, b' ' | b'\t') && byte != delimiter
}

fn ends_cell(byte: u8, delimiter: u8) -> bool {
    matches!(byte, b'\n' | b'\r') || byte == delimiter
}

/// Whether there is more text before the cell ends.
fn goes_on(rest: &[u8], delimiter: u8) -> bool {
    let next = rest.iter().find(|&&byte| !is_padding(byte, delimiter));
    next.is_some_and(|&byte| !ends_cell(byte, delimiter))
}

/// Just past the last line end outside quotes, or 0.
pub(super) fn end_of_rows(bytes: &[u8], delimiter: u8) -> usize {
    let cells: Vec<Quoted> = quoted_cells(bytes, delimiter).collect();
    let mut end = end_of_lines(bytes);
    for cell in cells.iter().rev() {
        match cell.end {
            Some(close) if close < end => break,
            _ if cell.padding.end < end => end = end_of_lines(&bytes[..cell.padding.end]),
            _ => {}
        }
    }
    end
}

/// The text without spaces before opening quotes, and with quotes doubled in place of escaped.
pub(super) fn standard(text: &str, delimiter: u8) -> Cow<'_, str> {
    let (mut kept, mut from) = (String::new(), 0);
    let is_odd = |cell: &Quoted| cell.has_escapes || !cell.padding.is_empty();
    for cell in quoted_cells(text.as_bytes(), delimiter).filter(is_odd) {
        kept.push_str(&text[from..cell.padding.start]);
        from = cell.padding.end;
        if let Some(end) = cell.end.filter(|_| cell.has_escapes) {
            let parts = text[from..end]
                .split(r"\\")
                .map(|part| part.replace(r#"\""#, r#""""#));
            kept.push_str(&parts.collect::<Vec<_>>().join("\\"));
            from = end;
        }
    }
    if from == 0 {
        text.into()
    } else {
        (kept + &text[from..]).into()
    }
}

/// Refuses a quote that is never closed, or that swallows rows up to another stray quote.
pub(super) fn check(text: &str, delimiter: u8, first_line: u64) -> Result<(), Error> {
    let bytes = text.as_bytes();
    let is_stray = |cell: &Quoted| {
        cell.end.is_none_or(|end| {
            goes_on(&bytes[end..], delimiter) && count_lines(&bytes[cell.padding.end..end]) > 0
        })
    };
    match quoted_cells(bytes, delimiter).find(is_stray) {
        Some(cell) => Err(malformed("a quote opens here and is not closed")
            .at_line(first_line + count_lines(&bytes[..cell.padding.end]))
            .with_advice("close it, or put the cell in quotes and double the quote inside")),
        None => Ok(()),
    }
}

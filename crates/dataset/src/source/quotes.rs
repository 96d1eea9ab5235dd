//! Where the quoted cells of delimited text are.
//!
//! The `csv` crate never fails on a stray quote: it joins rows instead. It also takes a quote after
//! a space as plain text. This finds both, and the line ends at which text can be cut.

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
        let end = loop {
            match quotes.next() {
                Some(at) if bytes.get(at + 1) == Some(&b'"') => quotes.next(),
                close => break close.map(|at| at + 1),
            };
        };
        Some(Quoted { padding, end })
    })
}

fn is_padding(byte: u8, delimiter: u8) -> bool {
    matches!(byte, b' ' | b'\t') && byte != delimiter
}

fn ends_cell(byte: u8, delimiter: u8) -> bool {
    matches!(byte, b'\n' | b'\r') || byte == delimiter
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

/// The text without spaces before opening quotes.
pub(super) fn unpadded(text: &str, delimiter: u8) -> Cow<'_, str> {
    let (mut kept, mut from) = (String::new(), 0);
    for cell in quoted_cells(text.as_bytes(), delimiter).filter(|cell| !cell.padding.is_empty()) {
        kept.push_str(&text[from..cell.padding.start]);
        from = cell.padding.end;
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
            let next = bytes[end..]
                .iter()
                .find(|&&byte| !is_padding(byte, delimiter));
            next.is_some_and(|&byte| !ends_cell(byte, delimiter))
                && count_lines(&bytes[cell.padding.end..end]) > 0
        })
    };
    match quoted_cells(bytes, delimiter).find(is_stray) {
        Some(cell) => Err(malformed("a quote opens here and is not closed")
            .at_line(first_line + count_lines(&bytes[..cell.padding.end]))
            .with_advice("close it, or put the cell in quotes and double the quote inside")),
        None => Ok(()),
    }
}

//! CSV, TSV and their kin.

use std::collections::HashSet;
use std::sync::Arc;

use super::chunks::{CHUNK_BYTES, Chunk, Chunks, count_lines};
use super::decode::Text;
use super::grid::Slot;
use super::layout::{self, HEAD_ROWS, Row};
use super::rows::RowRules;
use super::{Block, Grid, Source, delimiter, malformed, quotes};
use crate::cell::Cell;
use crate::reader::Header;
use crate::{Error, Reader, limits};

pub(super) fn open(reader: &Reader, text: Text) -> Result<Source, Error> {
    let (hint, delimiter) = (delimiter::hint(&text), delimiter::choose(reader, &text)?);
    let cut = move |bytes: &[u8]| quotes::end_of_rows(bytes, delimiter);
    let mut chunks = Chunks::new(text);
    let mut first = chunks
        .next(CHUNK_BYTES, cut)?
        .ok_or_else(|| malformed("the file is empty"))?;
    let wanted_lines = layout::lines_needed(reader);
    while count_lines(&first.bytes) < wanted_lines && first.bytes.len() < limits::LONGEST_ROW {
        let Some(more) = chunks.next(first.bytes.len(), cut)? else {
            break;
        };
        first.bytes.extend(more.bytes);
    }
    let start = first.origin.check(first.bytes.clone(), 1)?;
    let mut head = head(&start, delimiter, wanted_lines + HEAD_ROWS as u64);
    head.retain(|row| hint.is_none() || row.line > 1);
    if reader.header == Header::Guessed && lacks_first_name(&head, &start, delimiter) {
        head[0].cells.insert(0, String::new());
    }
    let (mut heading, rules) = layout::settle(reader, &head)?;
    heading.delimiter = Some(char::from(delimiter));

    // A wide table needs larger chunks, to spread the cost of starting each column.
    let size = CHUNK_BYTES.max(heading.names.len() * 256).min(8 << 20);
    let rules = Arc::new(rules);
    let rest = std::iter::from_fn(move || chunks.next(size, cut).transpose());
    let blocks = std::iter::once(Ok(first)).chain(rest).map(move |chunk| {
        let (chunk, rules) = (chunk?, rules.clone());
        Ok(Box::new(move || split(chunk, delimiter, &rules)) as Block)
    });
    Ok(Source {
        heading,
        blocks: Box::new(blocks),
    })
}

/// R's `write.table` names every column but the first, whose cells it quotes.
fn lacks_first_name(head: &[Row], text: &str, delimiter: u8) -> bool {
    let [header, body @ ..] = head else {
        return false;
    };
    let (width, mut row_names) = (header.cells.len(), HashSet::new());
    let is_quoted = text.lines().take(2).all(|line| line.starts_with('"'));
    (is_quoted || delimiter == b'\t')
        && width > 1
        && body
            .iter()
            .all(|row| row.cells.len() == width + 1 && row_names.insert(&row.cells[0]))
        && body.iter().any(|row| !row.cells[width].is_empty())
        && (0..=width).any(|column| body[0].is_quantity(column))
        && !(0..width).any(|column| header.is_quantity(column))
}

/// The rows before line `end`.
pub(super) fn head(text: &str, delimiter: u8, end: u64) -> Vec<Row> {
    let (text, mut rows) = (quotes::standard(text, delimiter), Vec::new());
    let mut records = Records::new(&text, delimiter, 1);
    while let Some((line, record)) = records.next().filter(|(line, _)| *line < end) {
        let cells = record
            .iter()
            .take(limits::MOST_COLUMNS + 2)
            .map(|cell| Cell::Text(cell).text().into_owned());
        rows.push(Row {
            line,
            cells: cells.collect(),
        });
    }
    rows
}

/// The `csv` crate's records, with lines counted for any line end.
struct Records<'a> {
    bytes: &'a [u8],
    reader: csv::Reader<&'a [u8]>,
    record: csv::StringRecord,
    counted: usize,
    line: u64,
}

impl<'a> Records<'a> {
    fn new(text: &'a str, delimiter: u8, line: u64) -> Self {
        let bytes = text.as_bytes();
        let reader = csv::ReaderBuilder::new()
            .delimiter(delimiter)
            .has_headers(false)
            .flexible(true)
            .from_reader(bytes);
        Self {
            bytes,
            reader,
            record: csv::StringRecord::new(),
            counted: 0,
            line,
        }
    }

    fn next(&mut self) -> Option<(u64, &csv::StringRecord)> {
        let end = self.reader.position().byte() as usize;
        let start = end
            + self.bytes[end..]
                .iter()
                .take_while(|byte| matches!(byte, b'\n' | b'\r'))
                .count();
        self.line += count_lines(&self.bytes[self.counted..start]);
        self.counted = start;
        // Flexible records of valid text in memory cannot fail.
        let has_record = self.reader.read_record(&mut self.record).ok()?;
        has_record.then_some((self.line, &self.record))
    }
}

fn split(chunk: Chunk, delimiter: u8, rules: &RowRules) -> Result<Grid, Error> {
    let first_line = chunk.first_line;
    let text = chunk.into_text()?;
    let mut grid = Grid::new(rules.width());
    if text.len() <= limits::LONGEST_CELL && memchr::memchr(b'"', text.as_bytes()).is_none() {
        grid.text = text;
        split_unquoted(&mut grid, delimiter, first_line, rules)?;
        return Ok(grid);
    }
    quotes::check(&text, delimiter, first_line)?;
    let text = quotes::standard(&text, delimiter);
    let mut records = Records::new(&text, delimiter, first_line);
    while let Some((line, record)) = records.next() {
        for cell in record.iter().take(limits::MOST_COLUMNS + 2) {
            let slot = grid
                .store(Cell::Text(cell))
                .map_err(|error| error.at_line(line))?;
            grid.slots.push(slot);
        }
        rules.end_row(&mut grid, line)?;
    }
    Ok(grid)
}

/// With no quote in the text, cells are spans between separators, and nothing need be copied.
fn split_unquoted(
    grid: &mut Grid,
    delimiter: u8,
    mut line: u64,
    rules: &RowRules,
) -> Result<(), Error> {
    if !grid.text.ends_with('\n') {
        grid.text.push('\n');
    }
    let ends = separators(grid.text.as_bytes(), delimiter);
    grid.slots.reserve(ends.len());
    let mut start = 0;
    for end in ends {
        let (bytes, at) = (grid.text.as_bytes(), end as usize);
        let cell = Slot::Text(start, end);
        if bytes[at] == delimiter {
            grid.slots.push(cell);
        } else {
            let ends_line = bytes[at] == b'\n' || bytes.get(at + 1) != Some(&b'\n');
            if start < end || grid.slots.len() > grid.len() * grid.width {
                grid.slots.push(cell);
                rules.end_row(grid, line)?;
            }
            line += u64::from(ends_line);
        }
        start = end + 1;
    }
    Ok(())
}

/// The position of every delimiter, CR and LF. Cells are too short for `memchr` to pay, so this
/// compares 64 bytes at once, in a loop that the compiler vectorises, and walks the bits.
fn separators(bytes: &[u8], delimiter: u8) -> Vec<u32> {
    let is_separator = |byte: u8| (byte == delimiter) | (byte == b'\n') | (byte == b'\r');
    let (runs, tail) = bytes.as_chunks::<64>();
    let mut positions = Vec::with_capacity(bytes.len() / 2);
    for (offset, run) in (0..).step_by(64).zip(runs) {
        let flags = run.map(|byte| u8::from(is_separator(byte)));
        // The product gathers the low bit of each of eight bytes into its top byte.
        let gather =
            |eight: &[u8; 8]| u64::from_le_bytes(*eight).wrapping_mul(0x0102_0408_1020_4080) >> 56;
        let mut bits = flags
            .as_chunks::<8>()
            .0
            .iter()
            .rev()
            .fold(0, |bits, eight| bits << 8 | gather(eight));
        positions.extend((0..bits.count_ones()).map(|_| {
            let position = offset + bits.trailing_zeros();
            bits &= bits - 1;
            position
        }));
    }
    let rest = (runs.len() as u32 * 64..).zip(tail);
    positions.extend(
        rest.filter(|(_, byte)| is_separator(**byte))
            .map(|(at, _)| at),
    );
    positions
}

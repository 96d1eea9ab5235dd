//! Formats. Each gives column names and blocks of untyped rows, and knows nothing of columns' kinds
//! beyond what its file declares.

mod arff;
mod chunks;
mod decode;
mod delimited;
mod delimiter;
mod grid;
mod input;
pub(crate) mod json;
mod layout;
#[cfg(feature = "parquet")]
mod parquet;
mod parts;
mod quotes;
mod rows;
#[cfg(feature = "xlsx")]
mod xlsx;

use std::collections::HashSet;

pub(crate) use grid::Grid;
pub(crate) use input::{Input, Stream};

use crate::{Error, ErrorKind, Field, Note, Reader, limits, text};
use decode::Text;
use input::Format;

/// Work that yields some rows, and can run on any thread.
pub(crate) type Block = Box<dyn FnOnce() -> Result<Grid, Error> + Send>;
pub(crate) type Blocks = Box<dyn Iterator<Item = Result<Block, Error>> + Send>;

/// About how many cells make a block, in a format that is not cut by bytes.
const BLOCK_CELLS: usize = 1 << 15;

/// What a file says before its rows.
#[derive(Debug, Default)]
pub(crate) struct Heading {
    pub(crate) names: Vec<String>,
    /// The columns' types, in a format that declares them. `None` is text of any levels.
    pub(crate) declared: Option<Vec<Option<Field>>>,
    pub(crate) delimiter: Option<char>,
    pub(crate) header_line: Option<u64>,
    pub(crate) has_no_header: bool,
    /// Whether the first column has no name, as the row names of R and pandas have none.
    has_row_names: bool,
    /// Whether this is a sheet, where people add rows of totals and units.
    pub(crate) is_sheet: bool,
    pub(crate) notes: Vec<Note>,
}

impl Heading {
    /// The name that was given to a nameless first column.
    pub(crate) fn row_names(&self) -> Option<&str> {
        self.names
            .first()
            .map(String::as_str)
            .filter(|_| self.has_row_names)
    }

    /// Tidies the names, and makes them distinct and not empty.
    fn named(names: &[String]) -> Result<Self, Error> {
        limits::check_columns(names.len())?;
        let given: Vec<_> = names.iter().map(|name| text::tidy(name)).collect();
        let reserved: HashSet<&str> = given.iter().map(AsRef::as_ref).collect();
        let (mut heading, mut taken, mut changes) = (Self::default(), HashSet::new(), Vec::new());
        for (number, given) in (1..).zip(&given) {
            let mut name = given.to_string();
            if given.is_empty() || taken.contains(&name) {
                name = if given.is_empty() {
                    unnamed(number)
                } else {
                    format!("{given}_{number}")
                };
                while reserved.contains(name.as_str()) || taken.contains(&name) {
                    name.push('_');
                }
                changes.push(format!("column {number} is called `{name}`"));
            }
            taken.insert(name.clone());
            heading.names.push(name);
        }
        if !changes.is_empty() {
            let more = if changes.len() > 5 { ", and so on" } else { "" };
            changes.truncate(5);
            let message = format!(
                "some names are empty or repeated, so {}{more}",
                changes.join(", ")
            );
            heading.notes.push(Note::new(message));
        }
        // The second is what pandas calls its own index once it has read it back.
        heading.has_row_names = given
            .first()
            .is_some_and(|name| matches!(&**name, "" | "Unnamed: 0"));
        Ok(heading)
    }
}

fn unnamed(number: usize) -> String {
    format!("column{number}")
}

fn malformed(message: impl ToString) -> Error {
    Error::new(ErrorKind::Format, message.to_string())
}

#[cfg(any(feature = "parquet", feature = "xlsx"))]
fn ready(grid: Grid) -> Block {
    Box::new(|| Ok(grid))
}

/// An open file.
pub(crate) struct Source {
    pub(crate) heading: Heading,
    pub(crate) blocks: Blocks,
}

impl Source {
    pub(crate) fn open(reader: &Reader, input: &Input) -> Result<Self, Error> {
        if let Input::Folder(parts) = input {
            return parts::open(reader, parts);
        }
        let (format, stream) = Format::of(input.stream()?)?;
        if reader.sheet.is_some() && format != Format::Xlsx {
            let error = Error::new(ErrorKind::Setting, "only a workbook has sheets");
            return Err(error.with_advice("leave out --sheet"));
        }
        match format {
            Format::Text => {
                let text = Text::decode(reader, stream)?;
                if text.is_json(reader) {
                    return json::open(reader, std::slice::from_ref(input));
                }
                Self::of_text(reader, text)
            }
            #[cfg(feature = "parquet")]
            Format::Parquet => parquet::open(reader, input),
            #[cfg(feature = "xlsx")]
            Format::Xlsx => xlsx::open(reader, input),
            #[cfg(not(feature = "parquet"))]
            Format::Parquet => Err(malformed(
                "Parquet needs clearcut-dataset's `parquet` feature",
            )),
            #[cfg(not(feature = "xlsx"))]
            Format::Xlsx => Err(malformed(
                "a workbook needs clearcut-dataset's `xlsx` feature",
            )),
        }
    }

    /// Reads a stream as it comes, or copies it first if its format must be read more than once.
    pub(crate) fn of_stream(reader: &Reader, stream: Stream) -> Result<Self, Error> {
        let (format, stream) = Format::of(stream)?;
        if format != Format::Text || reader.sheet.is_some() {
            return Self::open(reader, &Input::copy_of(stream)?);
        }
        let text = Text::decode(reader, stream)?;
        if text.is_json(reader) {
            let decoded = Reader {
                encoding: None,
                ..reader.clone()
            };
            return json::open(&decoded, &[Input::copy_of(text.stream)?]);
        }
        Self::of_text(reader, text)
    }

    fn of_text(reader: &Reader, text: Text) -> Result<Self, Error> {
        if text.is_arff() {
            arff::open(reader, text)
        } else {
            delimited::open(reader, text)
        }
    }
}

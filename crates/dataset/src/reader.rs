//! The settings for reading a table.

use std::collections::BTreeSet;
use std::io::Read;
use std::path::Path;

use serde::Serialize;

use crate::read;
use crate::source::Input;
use crate::{Batches, Conventions, DateOrder, Decimal, Error, ErrorKind, Field, Survey, Table};

/// Reads tables. Each setting has the name of a command-line flag, and overrules a guess.
///
/// ```
/// use clearcut_dataset::{Decimal, Reader};
///
/// let text = "amount;risk\n1,169;low\n5,951;high\n";
/// let table = Reader::new()
///     .decimal(Decimal::Comma)
///     .ordered("risk", ["low", "high"])
///     .read_from(text.as_bytes())?;
/// assert_eq!(table.column("amount")?.cell(0), 1.169);
/// # Ok::<(), clearcut_dataset::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Reader {
    pub(crate) delimiter: Option<char>,
    pub(crate) header: Header,
    pub(crate) skipped_lines: BTreeSet<u64>,
    pub(crate) kept_lines: BTreeSet<u64>,
    pub(crate) encoding: Option<String>,
    pub(crate) sheet: Option<String>,
    pub(crate) decimal: Option<Decimal>,
    pub(crate) date_order: Option<DateOrder>,
    pub(crate) missing: BTreeSet<String>,
    pub(crate) columns: Vec<(String, ColumnSetting)>,
    pub(crate) selected: Option<Vec<String>>,
    pub(crate) model: Option<(Vec<Field>, Conventions)>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Header {
    #[default]
    Guessed,
    /// With the number of columns, if an earlier part file has shown it.
    Absent(Option<usize>),
    Line(u64),
}

#[derive(Clone, Debug)]
pub(crate) enum ColumnSetting {
    Nominal,
    Numeric,
    Ordered(Vec<String>),
    Recode { from: String, to: String },
    Drop,
    Keep,
    Weight,
    Verbatim,
}

impl Reader {
    /// A reader that works everything out from the file.
    pub fn new() -> Self {
        Self::default()
    }

    /// The ASCII character between cells.
    pub fn delimiter(mut self, delimiter: char) -> Self {
        self.delimiter = Some(delimiter);
        self
    }

    /// The first row is data. Columns are named `column1`, `column2` and so on.
    pub fn no_header(mut self) -> Self {
        self.header = Header::Absent(None);
        self
    }

    /// The column names are on this line, counted from 1.
    pub fn header_line(mut self, line: u64) -> Self {
        self.header = Header::Line(line);
        self
    }

    /// Leaves out the row that starts on this line, such as a totals row or a units row.
    pub fn skip_line(mut self, line: u64) -> Self {
        self.skipped_lines.insert(line);
        self
    }

    /// The row on this line is data, though it looks like totals or units.
    pub fn keep_line(mut self, line: u64) -> Self {
        self.kept_lines.insert(line);
        self
    }

    /// The encoding of a file with no byte-order mark, such as `windows-1252`. The default is UTF-8.
    pub fn encoding(mut self, label: &str) -> Self {
        self.encoding = Some(label.to_owned());
        self
    }

    /// The worksheet of a workbook, by name or by its number from 1.
    pub fn sheet(mut self, sheet: &str) -> Self {
        self.sheet = Some(sheet.to_owned());
        self
    }

    /// The decimal mark.
    pub fn decimal(mut self, decimal: Decimal) -> Self {
        self.decimal = Some(decimal);
        self
    }

    /// Whether 01/02/2024 is in February or January.
    pub fn date_order(mut self, order: DateOrder) -> Self {
        self.date_order = Some(order);
        self
    }

    /// Adds a text that means a missing cell in every column.
    pub fn missing(mut self, mark: &str) -> Self {
        self.missing.insert(mark.to_owned());
        self
    }

    /// Reads a column as levels with no order.
    pub fn nominal(self, column: &str) -> Self {
        self.set(column, ColumnSetting::Nominal)
    }

    /// Reads a column as numbers.
    pub fn numeric(self, column: &str) -> Self {
        self.set(column, ColumnSetting::Numeric)
    }

    /// Reads a column as these levels, from lowest to highest. Any other is an error.
    pub fn ordered(self, column: &str, levels: impl IntoIterator<Item: AsRef<str>>) -> Self {
        self.set(column, ColumnSetting::Ordered(owned(levels)))
    }

    /// Reads the text `from` as `to` in one column. An empty `to` makes the cell missing.
    pub fn recode(self, column: &str, from: &str, to: &str) -> Self {
        let (from, to) = (from.to_owned(), to.to_owned());
        self.set(column, ColumnSetting::Recode { from, to })
    }

    /// Leaves a column unread, so that nothing in it can cause an error.
    pub fn drop(self, column: &str) -> Self {
        self.set(column, ColumnSetting::Drop)
    }

    /// Takes a column out of the table, and makes its numbers the rows' weights.
    pub fn weight(mut self, column: &str) -> Self {
        self.columns
            .retain(|(_, setting)| !matches!(setting, ColumnSetting::Weight));
        self.set(column, ColumnSetting::Weight)
    }

    /// Makes a [`Survey`] keep a column, even if it is a row identifier or free text.
    pub fn keep(self, column: &str) -> Self {
        self.set(column, ColumnSetting::Keep)
    }

    /// Reads only these columns, in this order. A last row that looks like totals then gets a
    /// warning, not an error.
    pub fn select(mut self, columns: impl IntoIterator<Item: AsRef<str>>) -> Self {
        self.selected = Some(owned(columns));
        self
    }

    /// Also copies a column's text, trimmed and no more, into [`Table::verbatim`].
    pub fn verbatim(self, column: &str) -> Self {
        self.set(column, ColumnSetting::Verbatim)
    }

    /// Reads only a model's columns, with its names, kinds and conventions, unless another setting
    /// or the file plainly says otherwise. A column's levels are the model's, then any new ones.
    pub fn scoring(mut self, fields: &[Field], conventions: &Conventions) -> Self {
        self.model = Some((fields.to_vec(), conventions.clone()));
        self
    }

    fn set(mut self, column: &str, setting: ColumnSetting) -> Self {
        self.columns.push((column.to_owned(), setting));
        self
    }

    /// Reads a file, or a folder of part files. The content tells the format.
    pub fn read(&self, path: impl AsRef<Path>) -> Result<Table, Error> {
        let path = path.as_ref();
        Input::at(path)
            .and_then(|input| read::whole(self, &input))
            .map_err(|error| error.in_file(path))
    }

    /// Reads standard input, bytes in memory or any other stream.
    pub fn read_from(&self, stream: impl Read) -> Result<Table, Error> {
        read::whole(self, &Input::copy_of(stream)?)
    }

    /// Reads structs or maps, one to a row, as if they were JSON records.
    pub fn read_records(
        &self,
        records: impl IntoIterator<Item: Serialize>,
    ) -> Result<Table, Error> {
        let mut lines = Vec::new();
        for (line, record) in (1..).zip(records) {
            let start = lines.len();
            let fault = |message: String| Error::new(ErrorKind::Data, message).at_line(line);
            serde_json::to_writer(&mut lines, &record).map_err(|error| fault(error.to_string()))?;
            if lines.get(start) != Some(&b'{') {
                return Err(fault("a record must be a struct or a map".to_owned()));
            }
            lines.push(b'\n');
        }
        if lines.is_empty() {
            return Err(Error::new(ErrorKind::Data, "there are no records"));
        }
        let reader = Self {
            delimiter: None,
            encoding: None,
            ..self.clone()
        };
        read::whole(&reader, &Input::Memory(lines.into()))
    }

    /// Reads a file or folder once, a few megabytes at a time. Unless this reader is for
    /// [`scoring`](Self::scoring), the first batch settles each column's kind.
    pub fn batches(&self, path: impl AsRef<Path>) -> Result<Batches, Error> {
        let path = path.as_ref();
        Batches::of_path(self, path).map_err(|error| error.in_file(path))
    }

    /// Settles a file's columns without holding its rows, so that a learner can then take them in
    /// batches. The target is the last column unless it is named.
    pub fn survey(&self, path: impl AsRef<Path>, target: Option<&str>) -> Result<Survey, Error> {
        let path = path.as_ref();
        Input::at(path)
            .and_then(|input| Survey::new(self, input, Some(path), target))
            .map_err(|error| error.in_file(path))
    }

    /// As [`survey`](Self::survey), from a stream. A long one is copied to a temporary file.
    pub fn survey_from(&self, stream: impl Read, target: Option<&str>) -> Result<Survey, Error> {
        Survey::new(self, Input::copy_of(stream)?, None, target)
    }

    /// As [`batches`](Self::batches), from a stream.
    pub fn batches_from(&self, stream: impl Read + Send + 'static) -> Result<Batches, Error> {
        Batches::of_stream(self, Box::new(stream))
    }
}

fn owned(texts: impl IntoIterator<Item: AsRef<str>>) -> Vec<String> {
    let own = |text: &str| text.to_owned();
    texts.into_iter().map(|text| own(text.as_ref())).collect()
}

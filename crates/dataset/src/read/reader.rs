//! The public way in.

use std::io::Read;
use std::path::Path;

use clearcut_formats::{Header, Input};
use serde::Serialize;

use super::batches::Batches;
use super::settings::{ColumnSetting, Settings};
use super::two_pass::Survey;
use super::{in_memory, pass};
use crate::{Conventions, DateOrder, Decimal, Error, ErrorKind, Field, Quote, Table};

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
pub struct Reader(Settings);

impl Reader {
    /// A reader that works everything out from the file.
    pub fn new() -> Self {
        Self::default()
    }

    /// The ASCII character between cells.
    pub fn delimiter(mut self, delimiter: char) -> Self {
        self.0.layout.delimiter = Some(delimiter);
        self.0.layout.is_whitespace = false;
        self
    }

    /// Any run of spaces and tabs parts cells, in place of a [`delimiter`](Self::delimiter).
    pub fn whitespace(mut self) -> Self {
        self.0.layout.delimiter = Some(' ');
        self.0.layout.is_whitespace = true;
        self
    }

    /// The mark that may enclose a cell.
    pub fn quote(mut self, quote: Quote) -> Self {
        self.0.layout.quote = Some(quote.mark());
        self
    }

    /// The first row is data. Columns are named `column1`, `column2` and so on.
    pub fn no_header(mut self) -> Self {
        self.0.layout.header = Header::Absent(None);
        self
    }

    /// The column names are on this line, counted from 1.
    pub fn header_line(mut self, line: u64) -> Self {
        self.0.layout.header = Header::Line(line);
        self
    }

    /// Leaves out the row that starts on this line, such as a totals row or a units row.
    pub fn skip_line(mut self, line: u64) -> Self {
        self.0.layout.skipped_lines.insert(line);
        self
    }

    /// The row on this line is data, though it looks like totals or units.
    pub fn keep_line(mut self, line: u64) -> Self {
        self.0.kept_lines.insert(line);
        self
    }

    /// The encoding of a file with no byte-order mark, such as `windows-1252`. The default is UTF-8.
    pub fn encoding(mut self, label: &str) -> Self {
        self.0.layout.encoding = Some(label.to_owned());
        self
    }

    /// The worksheet of a workbook, by name or by its number from 1.
    pub fn sheet(mut self, sheet: &str) -> Self {
        self.0.layout.sheet = Some(sheet.to_owned());
        self
    }

    /// The decimal mark.
    pub fn decimal(mut self, decimal: Decimal) -> Self {
        self.0.decimal = Some(decimal);
        self
    }

    /// Whether 01/02/2024 is in February or January.
    pub fn date_order(mut self, order: DateOrder) -> Self {
        self.0.date_order = Some(order);
        self
    }

    /// Adds a text that means a missing cell in every column.
    pub fn missing(mut self, mark: &str) -> Self {
        self.0.missing.insert(mark.to_owned());
        self
    }

    /// Reads a column as levels with no order. Among words, `NA` and its like are then levels too.
    pub fn nominal(self, column: &str) -> Self {
        self.set(column, ColumnSetting::Nominal)
    }

    /// Reads a column as numbers.
    pub fn numeric(self, column: &str) -> Self {
        self.set(column, ColumnSetting::Numeric)
    }

    /// Reads a column as free text, whose words a learner of text counts.
    pub fn text(self, column: &str) -> Self {
        self.set(column, ColumnSetting::Text)
    }

    /// When a table is read whole, reads as [`text`](Self::text) each column whose first rows
    /// [look like it](Table::free_text). That is far quicker than making levels of it.
    pub fn find_text(mut self) -> Self {
        self.0.finds_text = true;
        self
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

    /// Leaves a column unread, so that nothing in it can cause an error. Unless a column has just
    /// this name, `*` stands for any text, and all that fit are left unread but the [kept](Self::keep).
    pub fn drop(self, column: &str) -> Self {
        self.set(column, ColumnSetting::Drop)
    }

    /// Takes a column out of the table, and makes its numbers the rows' weights.
    pub fn weight(mut self, column: &str) -> Self {
        self.0
            .columns
            .retain(|(_, setting)| !matches!(setting, ColumnSetting::Weight));
        self.set(column, ColumnSetting::Weight)
    }

    /// A column is to be learned from, even if it is a row identifier or free text: see
    /// [`Finding::is_left_out`](crate::Finding::is_left_out).
    pub fn keep(self, column: &str) -> Self {
        self.set(column, ColumnSetting::Keep)
    }

    /// Reads only these columns, in this order. A last row that looks like totals then gets a
    /// warning, not an error.
    pub fn select(mut self, columns: impl IntoIterator<Item: AsRef<str>>) -> Self {
        self.0.selected = Some(owned(columns));
        self
    }

    /// Also copies a column's text, trimmed and no more, into [`Table::verbatim`].
    pub fn verbatim(self, column: &str) -> Self {
        self.set(column, ColumnSetting::Verbatim)
    }

    /// Reads only a model's columns, with its names, kinds and conventions, unless another setting
    /// or the file plainly says otherwise. A column's levels are the model's, then any new ones.
    pub fn scoring(mut self, fields: &[Field], conventions: &Conventions) -> Self {
        self.0.set_model(fields, conventions);
        self
    }

    /// When [`scoring`](Self::scoring), also reads a column as this field, if the file has it.
    #[doc(hidden)]
    pub fn optional(mut self, field: &Field) -> Self {
        self.0.optional.push(field.clone());
        self
    }

    fn set(mut self, column: &str, setting: ColumnSetting) -> Self {
        self.0.columns.push((column.to_owned(), setting));
        self
    }

    /// Reads a file, or a folder of part files. The content tells the format.
    pub fn read(&self, path: impl AsRef<Path>) -> Result<Table, Error> {
        let path = path.as_ref();
        Input::at(path)
            .map_err(Error::of_format)
            .and_then(|input| pass::whole(&self.0, &input))
            .map_err(|error| error.in_file(path))
    }

    /// Reads standard input, bytes in memory or any other stream.
    pub fn read_from(&self, stream: impl Read) -> Result<Table, Error> {
        pass::whole(&self.0, &Input::copy_of(stream).map_err(Error::of_format)?)
    }

    /// Applies the settings about columns and cells to a table in memory. Its columns keep their
    /// kinds unless a setting names them, and those that nothing changes are shared.
    pub fn read_table(&self, table: &Table) -> Result<Table, Error> {
        in_memory::read(&self.0, table)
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
        let mut settings = self.0.clone();
        (settings.layout.delimiter, settings.layout.encoding) = (None, None);
        pass::whole(&settings, &Input::Memory(lines.into()))
    }

    /// Reads a file or folder once, a few megabytes at a time. Unless this reader is for
    /// [`scoring`](Self::scoring), the first batch settles each column's kind.
    pub fn batches(&self, path: impl AsRef<Path>) -> Result<Batches, Error> {
        let path = path.as_ref();
        Batches::of_path(&self.0, path).map_err(|error| error.in_file(path))
    }

    /// Settles a file's columns without holding its rows, so that a learner can then take them in
    /// batches. The target is the last column unless it is named.
    pub fn survey(&self, path: impl AsRef<Path>, target: Option<&str>) -> Result<Survey, Error> {
        let path = path.as_ref();
        Input::at(path)
            .map_err(Error::of_format)
            .and_then(|input| Survey::new(&self.0, input, Some(path), target))
            .map_err(|error| error.in_file(path))
    }

    /// As [`survey`](Self::survey), from a stream. A long one is copied to a temporary file.
    pub fn survey_from(&self, stream: impl Read, target: Option<&str>) -> Result<Survey, Error> {
        let input = Input::copy_of(stream).map_err(Error::of_format)?;
        Survey::new(&self.0, input, None, target)
    }

    /// As [`batches`](Self::batches), from a stream.
    pub fn batches_from(&self, stream: impl Read + Send + 'static) -> Result<Batches, Error> {
        Batches::of_stream(&self.0, Box::new(stream))
    }
}

impl Table {
    /// Reads a file, or a folder of part files. [`Reader`] has the settings.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, Error> {
        Reader::new().read(path)
    }

    /// A table of structs or maps, one to a row. `None` and NaN are missing.
    pub fn from_records(records: impl IntoIterator<Item: serde::Serialize>) -> Result<Self, Error> {
        Reader::new().read_records(records)
    }
}

fn owned(texts: impl IntoIterator<Item: AsRef<str>>) -> Vec<String> {
    let own = |text: &str| text.to_owned();
    texts.into_iter().map(|text| own(text.as_ref())).collect()
}

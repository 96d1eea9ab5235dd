//! Building a table from a program's own slices and iterators.

use std::collections::BTreeSet;

use crate::column::{Cells, NO_LEVEL};
use crate::field::format_number;
use crate::value::Raw;
use crate::{Column, Error, ErrorKind, Field, Kind, Table, Value};

/// Collects columns for a [`Table`]. A fault in one is reported by [`build`](Self::build).
#[derive(Debug, Default)]
#[must_use]
pub struct TableBuilder {
    columns: Vec<Result<Column, Error>>,
}

impl TableBuilder {
    /// Adds a column of numbers. NaN and `None` are missing.
    pub fn numeric(
        mut self,
        name: &str,
        cells: impl IntoIterator<Item: Into<Option<f64>>>,
    ) -> Self {
        // Adding zero makes -0 and 0 one value.
        let numbers: Vec<f64> = cells
            .into_iter()
            .map(|cell| cell.into().unwrap_or(f64::NAN) + 0.0)
            .collect();
        self.columns.push(
            match numbers.iter().position(|number| number.is_infinite()) {
                Some(row) => Err(Error::new(
                    ErrorKind::Data,
                    format!("row {} is infinite", row + 1),
                )
                .in_column(name)),
                None => Ok(Column::new(
                    Field::new(name, Kind::Numeric, Vec::new()),
                    Cells::Numbers(numbers),
                )),
            },
        );
        self
    }

    /// Adds a column of levels, which are sorted by code point. `None` is missing.
    pub fn nominal<'a>(
        mut self,
        name: &str,
        cells: impl IntoIterator<Item: Into<Value<'a>>>,
    ) -> Self {
        let texts = texts(cells);
        let levels: BTreeSet<&str> = texts.iter().flatten().map(AsRef::as_ref).collect();
        let field = Field::new(
            name,
            Kind::Nominal,
            levels.into_iter().map(str::to_owned).collect(),
        );
        self.columns.push(encode(field, &texts));
        self
    }

    /// Adds a column whose `levels` run from lowest to highest.
    pub fn ordered<'a>(
        mut self,
        name: &str,
        levels: &[&str],
        cells: impl IntoIterator<Item: Into<Value<'a>>>,
    ) -> Self {
        let field = Field::new(
            name,
            Kind::Ordered,
            levels.iter().map(|&level| level.to_owned()).collect(),
        );
        self.columns.push(encode(field, &texts(cells)));
        self
    }

    /// The table, if its columns have distinct names and one length.
    pub fn build(self) -> Result<Table, Error> {
        Table::new(self.columns.into_iter().collect::<Result<_, _>>()?)
    }
}

type Text<'a> = Option<std::borrow::Cow<'a, str>>;

fn texts<'a>(cells: impl IntoIterator<Item: Into<Value<'a>>>) -> Vec<Text<'a>> {
    let text = |value: Value<'a>| match value.0 {
        Raw::Missing => None,
        Raw::Number(number) => Some(format_number(number).into()),
        Raw::Text(text) => Some(text.into()),
    };
    cells.into_iter().map(|cell| text(cell.into())).collect()
}

fn encode(field: Field, texts: &[Text<'_>]) -> Result<Column, Error> {
    let unknown =
        |text: &str| Error::unknown("level", text, field.levels()).in_column(field.name());
    let code = |text: &Text<'_>| match text {
        None => Ok(NO_LEVEL),
        Some(text) => field
            .level(text)
            .map(|level| level as u32)
            .ok_or_else(|| unknown(text)),
    };
    let codes = texts.iter().map(code).collect::<Result<_, _>>()?;
    Ok(Column::new(field, Cells::Codes(codes)))
}

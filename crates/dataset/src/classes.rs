//! A column as the classes of a target.

use std::collections::BTreeMap;

use crate::column::{Cells, NO_LEVEL};
use crate::{Advice, Classes, Column, Error, ErrorKind, Field, Kind};

pub(crate) const MOST_CLASSES: usize = 1_000;

impl Classes {
    /// Fails if this many classes are past the limit of 1,000.
    #[doc(hidden)]
    pub fn check_count(count: usize) -> Result<(), Error> {
        match count {
            ..=MOST_CLASSES => Ok(()),
            _ => Err(past_the_limit("")),
        }
    }
}

fn past_the_limit(hint: &str) -> Error {
    let message = format!("there are more than the limit of {MOST_CLASSES} classes{hint}");
    Error::new(ErrorKind::Limit, message)
}

pub(crate) fn too_many_classes(column: &str, hint: &str) -> Error {
    let advice = Advice::from("name the class column with {}").setting_to("target", "COL");
    past_the_limit(hint).in_column(column).with_advice(advice)
}

/// The column as levels: numbers become their text, sorted by code point.
pub(crate) fn as_classes(column: &Column) -> Result<Column, Error> {
    let field = column.field();
    let too_many = |hint: &str| Err(too_many_classes(field.name(), hint));
    if field.kind().has_levels() {
        return if field.levels().len() > MOST_CLASSES {
            too_many("")
        } else {
            Ok(column.clone())
        };
    }
    let cells = column.cells();
    let (name, hint): (&dyn Fn(usize) -> String, _) = match field.kind() {
        Kind::Text => (&|row| column.text(row).to_owned(), ""),
        _ => (
            &|row| field.format(cells[row]),
            "; so many numbers look like regression, not classification",
        ),
    };
    let mut texts = BTreeMap::new();
    for (row, cell) in cells.iter().enumerate().filter(|it| !it.1.is_nan()) {
        texts.entry(cell.to_bits()).or_insert_with(|| name(row));
        if texts.len() > MOST_CLASSES {
            return too_many(hint);
        }
    }
    let mut levels: Vec<String> = texts.values().cloned().collect();
    levels.sort();
    levels.dedup();
    let field = Field::new(field.name(), Kind::Nominal, levels);
    let code = |cell: &f64| {
        texts
            .get(&cell.to_bits())
            .and_then(|text| field.level(text))
    };
    let codes = cells
        .iter()
        .map(|cell| code(cell).map_or(NO_LEVEL, |code| code as u32))
        .collect();
    Ok(Column::new(field, Cells::Codes(codes)))
}

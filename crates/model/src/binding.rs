//! Matching a table's columns to a model's, and handing its rows over in blocks.

use rayon::prelude::*;

use crate::dataset::{Column, Conventions, Field, Table};
use crate::{Classifier, Error, ErrorKind, Rows, Surprises};

/// A table's columns in the terms of one model.
pub(crate) struct Binding<'a> {
    sources: Vec<(usize, Source<'a>)>,
    width: usize,
    pub(crate) surprises: Surprises,
}

enum Source<'a> {
    /// The table's cells already mean what the model's do.
    Same(&'a Column),
    Translated(Vec<f64>),
}

impl<'a> Binding<'a> {
    pub(crate) fn new(model: &(impl Classifier + ?Sized), table: &'a Table) -> Result<Self, Error> {
        let schema = model.schema();
        let mut surprises = Surprises::default();
        let mut sources = Vec::new();
        let names: Vec<&str> = table
            .columns()
            .iter()
            .map(|column| column.field().name())
            .collect();
        for (index, position) in match_names(model, &names)? {
            let (field, column) = (&schema.fields()[index], &table.columns()[position]);
            let given = column.field();
            let source = if given.kind() == field.kind() && given.levels() == field.levels() {
                Source::Same(column)
            } else {
                Source::Translated(translate(
                    column,
                    table.len(),
                    field,
                    schema.conventions(),
                    &mut surprises,
                )?)
            };
            sources.push((index, source));
        }
        let width = sources
            .iter()
            .map(|(index, _)| index + 1)
            .max()
            .unwrap_or(0);
        Ok(Self {
            sources,
            width,
            surprises,
        })
    }

    /// Calls `work` in parallel on each block of rows with its part of `out`, which holds
    /// `per_row` items for each row of the table, and adds up what it returns.
    pub(crate) fn for_each_block<T: Send>(
        &self,
        out: &mut [T],
        per_row: usize,
        work: impl Fn(Rows<'_>, &mut [T]) -> usize + Sync,
    ) -> usize {
        const CELLS_IN_CACHE: usize = 32 * 1024;
        let block = (CELLS_IN_CACHE / self.width.max(1)).clamp(8, 1000);
        let score = |cells: &mut Vec<f64>, (number, out): (usize, &mut [T])| {
            let len = out.len() / per_row;
            if cells.len() != len * self.width {
                *cells = vec![f64::NAN; len * self.width];
            }
            for (index, source) in &self.sources {
                let cells = &mut cells[index * len..][..len];
                match source {
                    Source::Same(column) => column.copy_cells(number * block, cells),
                    Source::Translated(all) => cells.copy_from_slice(&all[number * block..][..len]),
                }
            }
            work(Rows::new(cells, len), out)
        };
        out.par_chunks_mut(block * per_row)
            .enumerate()
            .map_init(Vec::new, score)
            .sum()
    }
}

/// For each column that the model uses, its index in the schema and its position in `names`.
/// A name matches in another letter case if only one fits.
pub(crate) fn match_names(
    model: &(impl Classifier + ?Sized),
    names: &[&str],
) -> Result<Vec<(usize, usize)>, Error> {
    let positions: std::collections::HashMap<&str, usize> =
        names.iter().copied().zip(0..).collect();
    let fields = model.schema().fields();
    let find = |name: &str| {
        positions.get(name).copied().or_else(|| {
            let lowercase = name.to_lowercase();
            let is_alike = |other: &str| {
                other.to_lowercase() == lowercase
                    && fields.iter().all(|field| field.name() != other)
            };
            let mut alike = (0..names.len()).filter(|&position| is_alike(names[position]));
            alike.next().filter(|_| alike.next().is_none())
        })
    };
    let (mut found, mut absent) = (Vec::new(), Vec::new());
    for index in model.used_columns() {
        let lacked = || {
            Error::new(
                ErrorKind::Model,
                "the model uses a column that its schema lacks",
            )
        };
        let name = fields.get(index).ok_or_else(lacked)?.name();
        match find(name) {
            Some(position) => found.push((index, position)),
            None => absent.push(name),
        }
    }
    let message = match absent[..] {
        [] => return Ok(found),
        [name] => format!("the model needs the column `{name}`, which is absent"),
        _ => format!(
            "the model needs the columns `{}`, which are absent",
            absent.join("`, `")
        ),
    };
    Err(Error::new(ErrorKind::Data, message))
}

/// The column's cells as cells of `field`, by way of their text.
fn translate(
    column: &Column,
    rows: usize,
    field: &Field,
    conventions: &Conventions,
    surprises: &mut Surprises,
) -> Result<Vec<f64>, Error> {
    let given = column.field();
    let mut known = std::collections::HashMap::new();
    let mut cells = Vec::with_capacity(rows);
    for &cell in column.cells().iter() {
        let translated = match known.get(&cell.to_bits()) {
            _ if cell.is_nan() => Some(cell),
            Some(&translated) => translated,
            None => {
                let translated = conventions.encode(field, given.format(cell).as_str().into())?;
                *known.entry(cell.to_bits()).or_insert(translated)
            }
        };
        if translated.is_none() {
            surprises.count_unseen(field.name(), || given.format(cell), 1);
        }
        cells.push(translated.unwrap_or(f64::NAN));
    }
    Ok(cells)
}

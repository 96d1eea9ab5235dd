//! The pieces of a query, for `clearcut-pushdown` alone. Any release may change them.
//!
//! A column is one of the row `t`. No piece may be indented, since a name can hold a line break.

use clearcut_model::dataset::{Conventions, Field};
use clearcut_model::{Error, Model};

use super::cell::Cell;
use super::dialect::LINE_BREAK;
use super::inputs::{Input, Inputs};
pub use super::levels::TRUTHS;
pub use super::syntax::{case, chain, is_among};
use super::{Dialect, formula_of, names, steps};

/// The quoted name of a table, which dots may qualify.
pub fn table(name: &str, dialect: Dialect) -> Result<String, Error> {
    names::table(name, dialect).map(laid_out)
}

/// A column, by its quoted name.
pub fn column(name: &str, dialect: Dialect) -> Result<String, Error> {
    Cell::new(&[name], dialect).map(|cell| laid_out(cell.column))
}

/// The text that the engine would export for a cell.
pub fn text(name: &str, dialect: Dialect) -> Result<String, Error> {
    Cell::new(&[name], dialect).map(|cell| laid_out(cell.text))
}

/// A number, date or time, as the number that a model with this `field` knows it by.
pub fn quantity(
    name: &str,
    field: &Field,
    conventions: &Conventions,
    dialect: Dialect,
) -> Result<String, Error> {
    let mut input = Input::new(field, 0, Cell::new(&[name], dialect)?, conventions);
    input.name = format!("({})", input.read(conventions));
    Ok(laid_out(input.number()))
}

/// `value`, which is not negative, rounded down to a 64-bit integer.
pub fn whole(value: &str, dialect: Dialect) -> String {
    dialect.floor(value, "BIGINT")
}

/// A `SELECT` of the columns of `table`, then `answer`, and `p0`, `p1` and so on for any classes.
/// Its columns `x0`, `x1` and so on hold the model's cells.
pub fn scoring(model: &Model<'_>, table: &str, dialect: Dialect) -> Result<String, Error> {
    let (schema, formula) = (model.schema(), formula_of(model)?);
    let inputs = Inputs::coded(schema.fields(), schema.conventions(), &formula, dialect)?;
    let (query, results) = steps(model, &formula, &inputs, None)?;
    let probabilities = (0..schema.classes().len()).map(|class| format!("p{class}"));
    let outputs = Vec::from_iter(["answer".to_owned()].into_iter().chain(probabilities));
    query.finish(table, &results, &outputs)
}

fn laid_out(text: String) -> String {
    text.replace(LINE_BREAK, "\n")
}

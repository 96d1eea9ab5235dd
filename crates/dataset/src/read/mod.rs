//! From a format's untyped rows to a table.
//!
//! A `Plan` says which columns are wanted. Each block of rows is converted to `Pieces` on its own
//! thread, which also tally what the cells looked like. A `Verdict` on the tallies settles kinds and
//! conventions, and the rows are read again only if it differs from the way they were converted.

mod batches;
mod census;
mod edges;
mod levels;
mod piece;
mod plan;
mod remarks;
mod scan;
mod sides;
mod store;
mod survey;
mod tally;
mod verdict;

pub use batches::Batches;
pub use survey::Survey;

use crate::source::Input;
use crate::{Error, Reader, Table};
use store::Store;

pub(crate) fn whole(reader: &Reader, input: &Input) -> Result<Table, Error> {
    let settled = scan::settle(reader, input, |plan| Ok(Store::new(plan)))?;
    settled
        .sink
        .into_table(&settled.plan, settled.verdict, settled.rows as usize)
}

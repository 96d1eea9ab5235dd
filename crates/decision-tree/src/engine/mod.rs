//! The one engine that grows every kind of tree.
//!
//! Each column is sorted once. A node then owns its [`Cases`]: one sorted list for each column
//! that still varies in it. The [`Splitter`] finds a column's best split, a [`Policy`] chooses
//! among them, the partitioner deals the lists to the children with their order intact, and the
//! builder drives the whole.

mod builder;
mod cases;
mod cuts;
mod grid;
mod groups;
mod impurity;
mod partition;
mod policy;
mod presorted;
mod routes;
mod scan;
mod scatter;
mod sift;
mod sort;
mod splitter;
mod sweep;
mod tally;
#[cfg(target_arch = "x86_64")]
mod wide;

pub(crate) use builder::{Builder, Grown, Trace, Trial};
pub(crate) use cases::{Cases, List, Members, Ranking};
pub(crate) use cuts::{Cut, CutRule, Manner};
pub(crate) use groups::Subsets;
pub(crate) use impurity::Impurity;
pub(crate) use policy::{Candidate, Choice, Policy, Shape, Stop, TIE, leader, leaders};
pub(crate) use presorted::Presorted;
pub(crate) use routes::Routes;
pub(crate) use splitter::{Scratch, Splitter};
pub(crate) use tally::{CountTable, Labels};

use rayon::prelude::*;

/// With fewer cells than this, waking other threads costs more than they save.
const CELLS_WORTH_SHARING: usize = 1 << 16;

/// Does one piece of `work` for each column, on every core if there are enough `cells`.
pub(crate) fn for_each_column<Columns, Item, Output: Send>(
    columns: Columns,
    cells: usize,
    scratch: &mut Scratch,
    work: impl Fn(&mut Scratch, Item) -> Output + Send + Sync,
) -> Vec<Output>
where
    Columns: IntoIterator<Item = Item> + IntoParallelIterator<Item = Item>,
{
    let mut outputs = Vec::new();
    gather_from_columns(columns, cells, scratch, &mut outputs, |scratch, column| {
        Some(work(scratch, column))
    });
    outputs
}

/// The same, for work that may find nothing. What it finds is added to `found`, in column order.
fn gather_from_columns<Columns, Item, Output: Send>(
    columns: Columns,
    cells: usize,
    scratch: &mut Scratch,
    found: &mut Vec<Output>,
    work: impl Fn(&mut Scratch, Item) -> Option<Output> + Send + Sync,
) where
    Columns: IntoIterator<Item = Item> + IntoParallelIterator<Item = Item>,
{
    if cells < CELLS_WORTH_SHARING {
        let columns = columns.into_iter();
        found.reserve(columns.size_hint().0);
        found.extend(columns.filter_map(|column| work(scratch, column)));
    } else {
        let columns = columns.into_par_iter();
        found.par_extend(columns.map_init(Scratch::default, work).flatten_iter());
    }
}

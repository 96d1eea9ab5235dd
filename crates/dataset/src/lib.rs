#![doc = include_str!("../README.md")]

mod builder;
mod column;
mod conventions;
mod dataset;
mod error;
mod field;
mod field_union;
mod folds;
mod notation;
mod note;
mod read;
#[allow(dead_code)]
mod reader;
mod table;
mod value;

pub use builder::TableBuilder;
pub use column::Column;
pub use conventions::Conventions;
pub use dataset::{Classes, Dataset};
pub use error::{Error, ErrorKind};
pub use field::{Field, Kind};
pub use folds::Folds;
pub use notation::{DateOrder, Decimal};
pub use note::Note;
pub use read::Batches;
pub use reader::Reader;
pub use table::Table;
pub use value::Value;

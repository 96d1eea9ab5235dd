#![doc = include_str!("../README.md")]

mod builder;
mod column;
mod conventions;
mod dataset;
mod error;
mod field;
mod folds;
mod note;
mod table;
mod value;

pub use builder::TableBuilder;
pub use column::Column;
pub use conventions::Conventions;
pub use dataset::{Classes, Dataset};
pub use error::{Error, ErrorKind};
pub use field::{Field, Kind};
pub use folds::Folds;
pub use note::Note;
pub use table::Table;
pub use value::Value;

#![doc = include_str!("../README.md")]

mod covering;
mod learner;
mod terms;

pub use clearcut_model as model;
pub use clearcut_model::RuleList;
pub use learner::Prism;

/// What it takes to read a table, learn rules, use them and save them.
pub mod prelude {
    pub use crate::{Prism, RuleList};
    pub use clearcut_model::prelude::*;
}

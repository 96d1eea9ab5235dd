#![doc = include_str!("../README.md")]

mod majority;

pub use majority::{Majority, MajorityModel};

/// What it takes to read a table, fit a baseline, use it and save it.
pub mod prelude {
    pub use crate::{Majority, MajorityModel};
    pub use clearcut_model::prelude::*;
}

#![doc = include_str!("../README.md")]

mod diagram;
pub mod palette;
mod text;

pub use diagram::{dot, mermaid, svg};

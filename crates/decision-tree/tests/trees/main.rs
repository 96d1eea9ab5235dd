//! The trees, through the public API.

mod c45;
mod cart;
mod cases;
mod contract;
mod exhaustive;
mod files;
mod scoring;
mod steps;
mod support;

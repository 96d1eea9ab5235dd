//! `clearcut_ml._native`: keywords and columns in, results out. The rest of the package is Python.
#![cfg(feature = "extension")]

mod answers;
mod arrow;
mod buffer;
mod cells;
mod commands;
mod engine;
mod errors;
mod job;
mod keywords;
mod model;
mod outcome;
mod settings;
mod table;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use crate::{
        buffer::factorize,
        commands::{
            choose, compare, describe, learners, metrics, program, take_options, train, train_in,
        },
        keywords::text_of,
        model::Model,
        outcome::Outcome,
        table::{Column, Table, arrow_columns, levels_of},
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}

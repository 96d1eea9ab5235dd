//! The manual's Rust examples, as doctests. The tasks themselves start in `main.rs`.

#![cfg(doctest)]
#![doc = include_str!("../../docs/walk-throughs.md")]

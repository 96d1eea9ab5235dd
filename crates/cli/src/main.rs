//! The `clearcut` command.

fn main() {}

//! Checks and chores for the workspace: `cargo xtask TASK`.

mod workspace;

use anyhow::{Result, bail};

/// A task's usage, what it does, and its entry point, which gets the arguments after its name.
type Task = (&'static str, &'static str, fn(&[String]) -> Result<()>);

const TASKS: &[Task] = &[];

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let name = arguments.first().map(String::as_str);
    match TASKS
        .iter()
        .find(|(usage, ..)| usage.split(' ').next() == name)
    {
        Some((_, _, run)) => run(&arguments[1..]),
        None => {
            let tasks = TASKS
                .iter()
                .map(|(usage, about, _)| format!("  {usage:<24}{about}\n"));
            bail!("usage: cargo xtask TASK\n\n{}", tasks.collect::<String>())
        }
    }
}

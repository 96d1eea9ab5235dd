//! Every task of `cargo xtask` but `verify`.

mod accuracy;
mod alone;
mod api;
mod bench;
mod browser;
mod data;
mod engines;
mod forward;
mod install;
mod new_algorithm;
mod parity;
mod peers;
mod tables;
mod workloads;
mod workspace;

use anyhow::{Result, bail};

/// A task's usage, what it does, and its entry point, which gets the arguments after its name.
type Task = (&'static str, &'static str, fn(&[String]) -> Result<()>);

const VERIFY: (&str, &str) = (
    "verify",
    "compute the textbook examples, and compare them with the print",
);

#[rustfmt::skip]
const TASKS: &[Task] = &[
    ("new-algorithm NAME", "start a crate for a new learner; --task regression for a number", new_algorithm::run),
    ("parity [DIR]", "compare our answers with Weka's, R's and scikit-learn's", parity::run),
    ("accuracy DIR [LEARNER]...", "cross-validate the learners on a folder of tables", accuracy::run),
    ("bench [GROUP]...", "measure speed and memory beside the peers", bench::run),
    ("workloads [ROWS]", "write the tables that speed is measured on", workloads::run),
    ("api", "check that programs written against the release still compile", api::run),
    ("alone [--lint]", "test, or only lint, each library by itself with each feature", alone::run),
    ("browser [CLEARCUT]", "try the HTML pages in Chromium, and the DOT in Graphviz", browser::run),
    ("engines [NAME] [DIR]", "score and learn on the real engines: --quick, --scoring, --training", engines::run),
    ("install", "install from git and from the packages, and run the result", install::run),
];

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let name = arguments.first().map(String::as_str);
    match TASKS
        .iter()
        .find(|(usage, ..)| usage.split(' ').next() == name)
    {
        Some((_, _, run)) => run(&arguments[1..]),
        None => {
            let tasks = [VERIFY]
                .into_iter()
                .chain(TASKS.iter().map(|it| (it.0, it.1)));
            let tasks = tasks.map(|(usage, about)| format!("  {usage:<28}{about}\n"));
            bail!("usage: cargo xtask TASK\n\n{}", tasks.collect::<String>())
        }
    }
}

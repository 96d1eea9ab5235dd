//! Refusing output files whose writing would lose something.

use std::path::{Path, PathBuf, absolute};

use clap::ArgMatches;

use crate::input::Input;

/// Why a command may not write its outputs, which are all of its `PathBuf` arguments.
pub(super) fn fault(flags: &ArgMatches) -> Option<String> {
    let inputs: Vec<PathBuf> = inputs(flags)
        .filter_map(|input| input.path()?.canonicalize().ok())
        .collect();
    let outputs: Vec<&PathBuf> = arguments(flags).collect();
    outputs.iter().enumerate().find_map(|(at, output)| {
        let is_same = |other: &&PathBuf| absolute(other).ok() == absolute(output).ok();
        let fault = if *output == Path::new("-") {
            "is no name for an output file; with no file, the result goes to standard output"
        } else if is_read(output, &inputs) {
            "is also an input, which writing to it would destroy"
        } else if outputs[..at].iter().any(is_same) {
            "is named for two outputs, of which one would be lost"
        } else {
            return None;
        };
        Some(format!("`{}` {fault}", output.display()))
    })
}

fn arguments<T: Clone + Send + Sync + 'static>(flags: &ArgMatches) -> impl Iterator<Item = &T> {
    flags
        .ids()
        .filter_map(|id| flags.try_get_one(id.as_str()).ok()?)
}

/// Every [`Input`] argument, and the `values` of `explain`, which may name a table.
fn inputs(flags: &ArgMatches) -> impl Iterator<Item = Input> {
    let values = flags.try_get_many::<String>("values").ok().flatten();
    let tables = values.into_iter().flatten().map(Input::from);
    arguments(flags).cloned().chain(tables)
}

/// Whether it is one of the inputs, or lies in a folder of part files.
fn is_read(output: &Path, inputs: &[PathBuf]) -> bool {
    let is_input = |output: PathBuf| inputs.iter().any(|input| output.starts_with(input));
    output.is_file() && output.canonicalize().is_ok_and(is_input)
}

//! Where the workspace is, and how tasks run inside it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::Deserialize;
use xshell::{Shell, cmd};

use crate::forward;

/// The top of the checkout.
pub(crate) fn root() -> PathBuf {
    let xtask = Path::new(env!("CARGO_MANIFEST_DIR"));
    xtask.parent().unwrap_or(xtask).to_owned()
}

/// In a debug build, runs this same task in a release build and exits with its status.
///
/// Only the tasks that compute a lot pay for optimisation.
pub(crate) fn require_release_build() -> Result<()> {
    match cfg!(debug_assertions) {
        true => forward::to_chores("release"),
        false => Ok(()),
    }
}

/// Builds the command line, and returns its path.
pub(crate) fn clearcut() -> Result<PathBuf> {
    let shell = Shell::new()?;
    shell.change_dir(root());
    let cargo = env!("CARGO");
    cmd!(
        shell,
        "{cargo} build --quiet --profile test --package clearcut"
    )
    .quiet()
    .run()?;
    Ok(metadata()?.target_directory.join("debug/clearcut"))
}

/// What cargo says of the workspace.
#[derive(Deserialize)]
pub(crate) struct Metadata {
    packages: Vec<Package>,
    pub(crate) target_directory: PathBuf,
}

#[derive(Deserialize)]
pub(crate) struct Package {
    pub(crate) name: String,
    pub(crate) version: String,
    manifest_path: PathBuf,
    pub(crate) features: BTreeMap<String, Vec<String>>,
    pub(crate) dependencies: Vec<Dependency>,
}

#[derive(Deserialize)]
pub(crate) struct Dependency {
    pub(crate) name: String,
    /// `dev` or `build`; none for an ordinary dependency.
    pub(crate) kind: Option<String>,
    pub(crate) features: Vec<String>,
}

pub(crate) fn metadata() -> Result<Metadata> {
    let shell = Shell::new()?;
    shell.change_dir(root());
    let cargo = env!("CARGO");
    let json = cmd!(shell, "{cargo} metadata --no-deps --format-version 1").read()?;
    Ok(serde_json::from_str(&json)?)
}

impl Metadata {
    /// Every package but the command line, the Python package and xtask.
    pub(crate) fn libraries(&self) -> impl Iterator<Item = &Package> {
        self.packages
            .iter()
            .filter(|package| package.name.starts_with("clearcut-"))
            .filter(|package| package.name != "clearcut-python")
    }
}

impl Package {
    pub(crate) fn folder(&self) -> &Path {
        self.manifest_path.parent().unwrap_or(&self.manifest_path)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn the_tests_reuse_every_library_that_the_command_line_is_built_from() -> Result<()> {
        let (shell, cargo) = (Shell::new()?, env!("CARGO"));
        shell.change_dir(root());
        let built = |selection: &[&str]| -> Result<BTreeSet<String>> {
            let form = ["--prefix=none", "--format={p} {f}"];
            let tree = cmd!(shell, "{cargo} tree {form...} {selection...}").read()?;
            Ok(tree.lines().map(|line| line.replace(" (*)", "")).collect())
        };
        let twice = &built(&["-pclearcut", "--edges=no-dev"])? - &built(&["--workspace"])?;
        assert!(
            twice.is_empty(),
            "give these their features in crates/cli/Cargo.toml: {twice:#?}"
        );
        Ok(())
    }
}

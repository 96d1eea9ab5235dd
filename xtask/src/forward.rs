//! Handing a task on to another build.

use std::process::Command;

/// Runs this same task in the `chores` program of a profile, and exits with its status.
pub(crate) fn to_chores(profile: &str) -> anyhow::Result<()> {
    let manifest = concat!(env!("CARGO_MANIFEST_DIR"), "/Cargo.toml");
    let status = Command::new(env!("CARGO"))
        .args(["run", "--quiet", "--bin", "chores", "--profile", profile])
        .args(["--manifest-path", manifest, "--"])
        .args(std::env::args().skip(1))
        .status()?;
    std::process::exit(status.code().unwrap_or(1))
}

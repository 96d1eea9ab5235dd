//! Where the workspace is, and how tasks run inside it.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;

/// The top of the checkout.
pub(crate) fn root() -> PathBuf {
    let xtask = Path::new(env!("CARGO_MANIFEST_DIR"));
    xtask.parent().unwrap_or(xtask).to_owned()
}

/// In a debug build, runs this same task in a release build and exits with its status.
///
/// `verify` must build quickly, so only the tasks that compute a lot pay for optimisation.
pub(crate) fn require_release_build() -> Result<()> {
    if cfg!(debug_assertions) {
        let status = Command::new(env!("CARGO"))
            .args([
                "run",
                "--quiet",
                "--release",
                "--package",
                "xtask",
                "--manifest-path",
            ])
            .arg(root().join("Cargo.toml"))
            .arg("--")
            .args(std::env::args().skip(1))
            .status()?;
        std::process::exit(status.code().unwrap_or(1));
    }
    Ok(())
}

//! Finding the tables that a task measures.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

/// The folder's CSV and ARFF files, in order of name.
pub(crate) fn in_folder(folder: &Path) -> Result<Vec<PathBuf>> {
    let entries =
        std::fs::read_dir(folder).with_context(|| format!("cannot open {}", folder.display()))?;
    let mut paths = entries
        .map(|entry| Ok(entry?.path()))
        .collect::<Result<Vec<_>>>()?;
    paths.retain(|path| {
        path.extension()
            .is_some_and(|extension| extension == "csv" || extension == "arff")
    });
    paths.sort();
    ensure!(
        !paths.is_empty(),
        "{} has no CSV or ARFF file",
        folder.display()
    );
    Ok(paths)
}

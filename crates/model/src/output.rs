//! Writing a file whole or not at all.

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::Path;

use crate::{Error, ErrorKind};

/// Puts what `write` writes at `path`, atomically: if anything fails, the old file stays.
pub fn replace_file<T>(
    path: impl AsRef<Path>,
    write: impl FnOnce(&mut dyn Write) -> Result<T, Error>,
) -> Result<T, Error> {
    let path = path.as_ref();
    replace(path, write).map_err(|error| {
        if error.kind() == ErrorKind::Io {
            error.in_file(path)
        } else {
            error
        }
    })
}

fn replace<T>(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> Result<T, Error>,
) -> Result<T, Error> {
    let old = fs::metadata(path).ok();
    // A device or a pipe must be written to, not renamed over.
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        return write_buffered(&File::create(path)?, write);
    }
    let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    let folder = path.parent().unwrap_or(&path);
    let draft = tempfile::Builder::new()
        .prefix(".clearcut")
        .make_in(folder, |draft| File::create_new(draft))?;
    if let Some(old) = old {
        draft.as_file().set_permissions(old.permissions())?;
    }
    let result = write_buffered(draft.as_file(), write)?;
    draft.as_file().sync_all()?;
    draft.persist(&path).map_err(|failure| failure.error)?;
    Ok(result)
}

fn write_buffered<T>(
    file: &File,
    write: impl FnOnce(&mut dyn Write) -> Result<T, Error>,
) -> Result<T, Error> {
    let mut buffered = BufWriter::new(file);
    let result = write(&mut buffered)?;
    buffered.flush()?;
    Ok(result)
}

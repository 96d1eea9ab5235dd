//! Writing a file whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, Seek, Write};
use std::path::{Path, PathBuf};

use crate::{Error, ErrorKind};

/// Puts what `write` writes at `path`, atomically: if anything fails, the old file stays. The
/// draft has no name until it is whole, so a program that is killed meanwhile leaves none behind.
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

/// Fails now where [`replace_file`] would fail after the work: `path` is a folder or a read-only
/// file, or its folder is absent or takes no files.
#[doc(hidden)]
pub fn check_replaceable(path: impl AsRef<Path>) -> Result<(), Error> {
    let path = path.as_ref();
    let draft = Draft::of(path);
    draft
        .map(drop)
        .map_err(|error| Error::from(error).in_file(path))
}

fn replace<T>(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> Result<T, Error>,
) -> Result<T, Error> {
    let Some(draft) = Draft::of(path)? else {
        return write_buffered(&File::create(path)?, write);
    };
    let result = write_buffered(&draft.file, write)?;
    draft.persist()?;
    Ok(result)
}

/// A file with no name, in the folder of the one that it will replace.
struct Draft {
    file: File,
    path: PathBuf,
}

impl Draft {
    /// `None` for a device or a pipe, which must be written to, not renamed over.
    fn of(path: &Path) -> io::Result<Option<Self>> {
        let refuse = |cause| {
            Err(io::Error::other(format!(
                "it cannot be written, since {cause}"
            )))
        };
        let names_folder = path.to_string_lossy().ends_with(std::path::is_separator);
        match fs::metadata(path) {
            old if names_folder || old.as_ref().is_ok_and(|old| old.is_dir()) => {
                return refuse("it is a folder");
            }
            Ok(old) if !old.is_file() => return Ok(None),
            Ok(old) if old.permissions().readonly() => return refuse("it is read-only"),
            _ => {}
        }
        let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
        let Some(folder) = path.parent().filter(|folder| folder.is_dir()) else {
            return refuse("its folder does not exist");
        };
        Ok(Some(Self {
            file: tempfile::tempfile_in(folder)?,
            path,
        }))
    }

    fn persist(self) -> io::Result<()> {
        let folder = self.path.parent().unwrap_or(&self.path);
        let named = tempfile::Builder::new()
            .prefix(".clearcut")
            .make_in(folder, |name| {
                self.link_as(name).or_else(|_| self.copy_as(name))
            })?;
        if let Ok(old) = fs::metadata(&self.path) {
            fs::set_permissions(&named, old.permissions())?;
        }
        named.persist(&self.path).map_err(|failure| failure.error)
    }

    #[cfg(target_os = "linux")]
    fn link_as(&self, name: &Path) -> io::Result<()> {
        use rustix::fs::{AtFlags, CWD, linkat};
        use std::os::fd::AsRawFd;
        self.file.sync_all()?;
        let own = format!("/proc/self/fd/{}", self.file.as_raw_fd());
        Ok(linkat(CWD, own, CWD, name, AtFlags::SYMLINK_FOLLOW)?)
    }

    #[cfg(not(target_os = "linux"))]
    fn link_as(&self, _name: &Path) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }

    /// Where the system cannot name an open file.
    fn copy_as(&self, name: &Path) -> io::Result<()> {
        let (mut draft, mut copy) = (&self.file, File::create_new(name)?);
        let copied = draft
            .rewind()
            .and_then(|()| io::copy(&mut draft, &mut copy));
        copied
            .and_then(|_| copy.sync_all())
            .inspect_err(|_| _ = fs::remove_file(name))
    }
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_draft_has_no_name_and_can_be_copied_whole() -> io::Result<()> {
        let folder = tempfile::tempdir()?;
        let mut draft = Draft::of(&folder.path().join("new"))?.unwrap();
        draft.file.write_all(b"whole")?;
        assert_eq!(fs::read_dir(&folder)?.count(), 0);
        draft.copy_as(&draft.path)?;
        assert_eq!(fs::read(&draft.path)?, b"whole");
        Ok(())
    }
}

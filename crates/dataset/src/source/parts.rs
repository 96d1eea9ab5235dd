//! A folder of part files, as Spark writes.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::decode::Text;
use super::input::Format;
use super::{Block, Blocks, Input, Source, json, malformed};
use crate::reader::Header;
use crate::{Error, Note, Reader};

/// The folder's files by name, less empty ones and those such as `_SUCCESS` and `.part.crc`.
pub(super) fn list(folder: &Path) -> Result<Vec<PathBuf>, Error> {
    let mut parts = Vec::new();
    for entry in folder.read_dir()? {
        let path = entry?.path();
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        if name.starts_with(['.', '_']) || name.ends_with(".crc") {
            continue;
        }
        if path.is_dir() {
            return Err(malformed(format!(
                "it holds the folder `{name}`, not part files alone"
            ))
            .with_advice("write the table without partitionBy, or name one folder of parts"));
        }
        if !is_empty(&path).map_err(|error| error.in_file(&path))? {
            parts.push(path);
        }
    }
    parts.sort();
    Ok(parts)
}

/// An empty part may still be a gzip file.
fn is_empty(part: &Path) -> Result<bool, Error> {
    let (_, mut stream) = Format::of(Input::File(part.to_owned()).stream()?)?;
    Ok(stream.read(&mut [0])? == 0)
}

pub(super) fn open(reader: &Reader, parts: &[PathBuf]) -> Result<Source, Error> {
    let mut source = join(reader, parts)?;
    if parts.len() > 1 && !reader.skipped_lines.is_empty() {
        let warning = Note::warning("the lines to skip are left out of every part file");
        source.heading.notes.push(warning);
    }
    Ok(source)
}

fn join(reader: &Reader, parts: &[PathBuf]) -> Result<Source, Error> {
    let (first, rest) = parts
        .split_first()
        .ok_or_else(|| malformed("the folder has no part files"))?;
    if is_json(reader, first).map_err(|error| error.in_file(first))? {
        // Each part may lack some keys, so all are read as one.
        return json::open(
            reader,
            &parts.iter().cloned().map(Input::File).collect::<Vec<_>>(),
        );
    }
    let Source { heading, blocks } = open_part(reader, first)?;
    let (mut reader, names, declared) = (
        reader.clone(),
        heading.names.clone(),
        heading.declared.clone(),
    );
    reader.delimiter = heading.delimiter;
    if heading.has_no_header {
        reader.header = Header::Absent(Some(names.len()));
    }
    let open_next = move |part: PathBuf| -> Blocks {
        let failed = |error: Error| Box::new(std::iter::once(Err(error.in_file(&part))));
        match open_part(&reader, &part) {
            Ok(source) if source.heading.names == names && source.heading.declared == declared => {
                source.blocks
            }
            Ok(_) => failed(
                malformed("its columns differ from the first part's")
                    .with_advice("if the parts have no header, give --no-header"),
            ),
            Err(error) => failed(error),
        }
    };
    let rest: Vec<PathBuf> = rest.into();
    let blocks = Box::new(blocks.chain(rest.into_iter().flat_map(open_next)));
    Ok(Source { heading, blocks })
}

fn is_json(reader: &Reader, part: &Path) -> Result<bool, Error> {
    let (format, stream) = Format::of(Input::File(part.to_owned()).stream()?)?;
    Ok(format == Format::Text && Text::decode(reader, stream)?.is_json(reader))
}

fn open_part(reader: &Reader, part: &Path) -> Result<Source, Error> {
    let source = Source::open(reader, &Input::File(part.to_owned()));
    let Source { heading, blocks } = source.map_err(|error| error.in_file(part))?;
    Ok(Source {
        heading,
        blocks: in_part(blocks, part),
    })
}

/// The same blocks, whose rows and errors name their file.
pub(super) fn in_part(blocks: Blocks, part: &Path) -> Blocks {
    let part: Arc<Path> = part.into();
    Box::new(blocks.map(move |block| {
        let (block, part) = (block.map_err(|error| error.in_file(&part))?, part.clone());
        Ok(Box::new(move || {
            let mut grid = block().map_err(|error| error.in_file(&part))?;
            grid.part = Some(part);
            Ok(grid)
        }) as Block)
    }))
}

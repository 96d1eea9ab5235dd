//! Bytes: where they come from, what format they are in, and how they become text.

use std::fs::File;
use std::io::{self, Cursor, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use encoding_rs::{Encoding, UTF_8};
use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::read::MultiGzDecoder;
use tempfile::NamedTempFile;

use super::{malformed, parts};
use crate::{Error, ErrorKind, Reader, limits};

pub(crate) type Stream = Box<dyn Read + Send>;

/// A stream longer than this is copied to a temporary file, not to memory.
const MOST_HELD: u64 = 16 << 20;
const PEEKED: u64 = 1 << 16;

/// Bytes that can be read again.
#[derive(Clone, Debug)]
pub(crate) enum Input {
    File(PathBuf),
    Folder(Vec<PathBuf>),
    Memory(Arc<[u8]>),
    Temporary(Arc<NamedTempFile>),
}

impl Input {
    pub(crate) fn at(path: &Path) -> Result<Self, Error> {
        match path.metadata()? {
            about if about.is_dir() => Ok(Self::Folder(parts::list(path)?)),
            about if about.is_file() => Ok(Self::File(path.to_owned())),
            _ => Self::copy_of(File::open(path)?),
        }
    }

    pub(crate) fn copy_of(mut stream: impl Read) -> Result<Self, Error> {
        let mut start = Vec::new();
        if (stream.by_ref().take(MOST_HELD).read_to_end(&mut start)? as u64) < MOST_HELD {
            return Ok(Self::Memory(start.into()));
        }
        let mut file = NamedTempFile::new()?;
        io::copy(&mut Cursor::new(start).chain(stream), &mut file)?;
        Ok(Self::Temporary(Arc::new(file)))
    }

    pub(super) fn stream(&self) -> io::Result<Stream> {
        Ok(match self {
            Self::File(path) => Box::new(File::open(path)?),
            Self::Folder(_) => return Err(io::ErrorKind::IsADirectory.into()),
            Self::Memory(bytes) => Box::new(Cursor::new(bytes.clone())),
            Self::Temporary(file) => Box::new(file.reopen()?),
        })
    }

    /// The bytes as a file, for a format that is not read from front to back.
    #[cfg(any(feature = "parquet", feature = "xlsx"))]
    pub(super) fn file(&self) -> io::Result<File> {
        if let Self::File(path) = self {
            return File::open(path);
        }
        let mut file = tempfile::tempfile()?;
        io::copy(&mut self.stream()?, &mut file)?;
        io::Seek::rewind(&mut file)?;
        Ok(file)
    }
}

/// The first bytes, and the whole stream.
fn peek(mut stream: Stream) -> io::Result<(Vec<u8>, Stream)> {
    let mut start = Vec::new();
    stream.by_ref().take(PEEKED).read_to_end(&mut start)?;
    Ok((start.clone(), Box::new(Cursor::new(start).chain(stream))))
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Format {
    Text,
    Parquet,
    Xlsx,
}

impl Format {
    /// The format that the first bytes announce, and the stream without any gzip.
    pub(super) fn of(stream: Stream) -> Result<(Self, Stream), Error> {
        let (start, stream) = peek(stream)?;
        let refuse = |what: &str, advice: &str| {
            Err(malformed(format!("this is {what}")).with_advice(advice))
        };
        match start.as_slice() {
            [0x1f, 0x8b, ..] => Ok((Self::Text, Box::new(Gunzip::new(stream)))),
            [b'P', b'A', b'R', b'1', 0x15, ..] => Ok((Self::Parquet, stream)),
            [b'P', b'K', 3, 4, ..] => Ok((Self::Xlsx, stream)),
            [0xd0, 0xcf, 0x11, 0xe0, ..] => refuse(
                "an old or encrypted Excel workbook",
                "save it as .xlsx or CSV",
            ),
            [0x28, 0xb5, 0x2f, 0xfd, ..]
            | [0xfd, b'7', b'z', b'X', b'Z', ..]
            | [b'B', b'Z', b'h', _, b'1', b'A', b'Y', ..] => refuse(
                "compressed, but not with gzip",
                "decompress it into standard input",
            ),
            _ => Ok((Self::Text, stream)),
        }
    }
}

/// A stream of UTF-8, not yet checked.
pub(super) struct Text {
    pub(super) start: String,
    pub(super) stream: Stream,
    pub(super) origin: Origin,
}

/// Whether text was decoded from another encoding, which leaves U+FFFD for bytes that do not fit.
#[derive(Clone, Copy)]
pub(super) struct Origin(&'static Encoding);

impl Text {
    pub(super) fn decode(reader: &Reader, stream: Stream) -> Result<Self, Error> {
        let named = match &reader.encoding {
            None => UTF_8,
            Some(label) => Encoding::for_label_no_replacement(label.as_bytes()).ok_or_else(|| {
                Error::new(ErrorKind::Setting, format!("there is no encoding `{label}`"))
                    .with_advice("--encoding takes a name such as windows-1252, latin1, shift_jis or utf-16le")
            })?,
        };
        let (start, stream) = peek(stream)?;
        let encoding = Encoding::for_bom(&start).map_or(named, |(encoding, _)| encoding);
        let decoded = DecodeReaderBytesBuilder::new()
            .encoding((encoding != UTF_8).then_some(encoding))
            .utf8_passthru(true)
            .strip_bom(true)
            .build(stream);
        let (start, stream) = peek(Box::new(decoded))?;
        if start.iter().take(4).any(|&byte| byte == 0) {
            return Err(Origin(encoding).misfit());
        }
        let start = String::from_utf8_lossy(&start).into_owned();
        Ok(Self {
            start,
            stream,
            origin: Origin(encoding),
        })
    }

    /// The start, less a last line that it holds only in part.
    pub(super) fn whole_lines(&self) -> &str {
        let is_cut = self.start.len() as u64 >= PEEKED;
        let end = self.start.rfind(['\n', '\r']).filter(|_| is_cut);
        &self.start[..end.unwrap_or(self.start.len())]
    }

    pub(super) fn is_json(&self, reader: &Reader) -> bool {
        // A comment or a fence above JSON is refused as JSON, not read as a column of text.
        let is_above = |line: &&str| line.starts_with("//") || line.starts_with("```");
        let lines = self.start.lines().skip_while(is_above);
        let mut marks = lines.flat_map(str::chars).filter(|c| !c.is_whitespace());
        let opening = (marks.next(), marks.next());
        reader.delimiter.is_none()
            && matches!(
                opening,
                (Some('['), Some('{' | '[' | ']')) | (Some('{'), Some('"' | '}'))
            )
    }

    pub(super) fn is_arff(&self) -> bool {
        let mut lines = self.start.split(['\n', '\r']).map(str::trim);
        let first = lines.find(|line| !line.is_empty() && !line.starts_with('%'));
        let keyword = first.and_then(|line| line.split_whitespace().next());
        // Only a long ARFF comment fills all that was peeked at with lines that start with %.
        keyword.map_or(
            self.start.starts_with('%') && self.start.len() as u64 >= PEEKED,
            |word| {
                word.eq_ignore_ascii_case("@relation") || word.eq_ignore_ascii_case("@attribute")
            },
        )
    }
}

impl Origin {
    fn misfit(self) -> Error {
        malformed(format!("these bytes are not {} text", self.0.name())).with_advice(
            "name the encoding, such as --encoding windows-1252 or --encoding utf-16le",
        )
    }

    /// The text of these bytes, which start on `line`.
    pub(super) fn check(self, bytes: Vec<u8>, line: u64) -> Result<String, Error> {
        let misfit = |before: &[u8]| {
            self.misfit()
                .at_line(line + super::chunks::count_lines(before))
        };
        let text = String::from_utf8(bytes)
            .map_err(|error| misfit(&error.as_bytes()[..error.utf8_error().valid_up_to()]))?;
        match (self.0 != UTF_8).then(|| text.find('\u{fffd}')).flatten() {
            Some(at) => Err(misfit(&text.as_bytes()[..at])),
            None => Ok(text),
        }
    }
}

/// Undoes gzip, up to the limit on expansion.
struct Gunzip {
    decoder: MultiGzDecoder<Counted>,
    compressed: Arc<AtomicU64>,
    expanded: u64,
}

struct Counted(Stream, Arc<AtomicU64>);

impl Gunzip {
    fn new(stream: Stream) -> Self {
        let compressed = Arc::<AtomicU64>::default();
        Self {
            decoder: MultiGzDecoder::new(Counted(stream, compressed.clone())),
            compressed,
            expanded: 0,
        }
    }
}

impl Read for Counted {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.0.read(buffer)?;
        self.1.fetch_add(count as u64, Ordering::Relaxed);
        Ok(count)
    }
}

impl Read for Gunzip {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let damaged =
            |error| io::Error::other(malformed(format!("the gzip data is damaged: {error}")));
        let count = self.decoder.read(buffer).map_err(damaged)?;
        self.expanded += count as u64;
        limits::check_expansion(self.compressed.load(Ordering::Relaxed), self.expanded)
            .map_err(io::Error::other)?;
        Ok(count)
    }
}

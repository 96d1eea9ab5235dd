//! Cutting a stream of text into runs of whole rows, so that threads can parse them apart.

use std::io::Read;

use super::decode::{Origin, Text};
use super::input::Stream;
use crate::{Error, limits};

/// Small enough that a chunk and its cells stay in a core's cache.
pub(super) const CHUNK_BYTES: usize = 1 << 17;

pub(super) struct Chunk {
    pub(super) bytes: Vec<u8>,
    pub(super) first_line: u64,
    pub(super) origin: Origin,
}

impl Chunk {
    pub(super) fn into_text(self) -> Result<String, Error> {
        self.origin.check(self.bytes, self.first_line)
    }
}

pub(super) struct Chunks {
    stream: Stream,
    origin: Origin,
    rest: Vec<u8>,
    line: u64,
}

impl Chunks {
    pub(super) fn new(text: Text) -> Self {
        Self {
            stream: text.stream,
            origin: text.origin,
            rest: Vec::new(),
            line: 1,
        }
    }

    /// About `size` bytes, or one long row. `cut` tells where the last whole row ends, or 0.
    pub(super) fn next(
        &mut self,
        size: usize,
        cut: impl Fn(&[u8]) -> usize,
    ) -> Result<Option<Chunk>, Error> {
        let mut bytes = std::mem::take(&mut self.rest);
        loop {
            let wanted = size.max(bytes.len());
            bytes.reserve_exact(wanted);
            if self
                .stream
                .by_ref()
                .take(wanted as u64)
                .read_to_end(&mut bytes)?
                < wanted
            {
                break;
            }
            // A last CR may be half of a CRLF.
            let end = cut(bytes.strip_suffix(b"\r").unwrap_or(&bytes));
            if end > 0 {
                self.rest = bytes.split_off(end);
                break;
            }
            if bytes.len() > limits::LONGEST_ROW {
                return Err(limits::long_row()
                    .at_line(self.line)
                    .with_advice("look there for a quote that is never closed"));
            }
        }
        let (first_line, origin) = (self.line, self.origin);
        self.line += count_lines(&bytes);
        Ok((!bytes.is_empty()).then_some(Chunk {
            bytes,
            first_line,
            origin,
        }))
    }
}

/// Just past the last line end, or 0.
pub(super) fn end_of_lines(bytes: &[u8]) -> usize {
    memchr::memrchr2(b'\n', b'\r', bytes).map_or(0, |at| at + 1)
}

/// The number of line ends: LF, CRLF or CR.
pub(super) fn count_lines(bytes: &[u8]) -> u64 {
    let lone = memchr::memchr_iter(b'\r', bytes).filter(|&at| bytes.get(at + 1) != Some(&b'\n'));
    (memchr::memchr_iter(b'\n', bytes).count() + lone.count()) as u64
}

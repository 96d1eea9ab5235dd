//! Bad input, and the checks that find it.

use std::fmt;

/// The broad cause of an [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// Lengths differ, a label repeats or is unknown, or a number is out of range.
    Data,
    /// There are more than 1,000 labels.
    Limit,
}

/// What is wrong with the input.
#[derive(Clone, Debug)]
pub struct Error {
    kind: ErrorKind,
    message: String,
}

impl Error {
    pub(crate) fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self {
            kind,
            message: message.into(),
        }
    }

    pub(crate) fn data(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Data, message)
    }

    /// The broad cause.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}

/// Checks that there are as many `things` as are `expected`.
pub(crate) fn check_length(things: &str, found: usize, expected: usize) -> Result<(), Error> {
    if found == expected {
        return Ok(());
    }
    Err(Error::data(format!(
        "expected {expected} {things}, but there are {found}"
    )))
}

/// The ceiling keeps a product of four counts finite.
pub(crate) fn check_weight(weight: f64) -> Result<f64, Error> {
    if (0.0..=1e50).contains(&weight) {
        return Ok(weight);
    }
    Err(Error::data(format!(
        "a weight or count is {weight:?}, not a number from 0 to 1e50"
    )))
}

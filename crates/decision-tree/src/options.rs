//! What the learners' options have in common.

use clearcut_model::{Error, ErrorKind};

/// The value of a limit that is not set.
pub(crate) const UNLIMITED: usize = usize::MAX;

pub(crate) fn require(holds: bool, learner: &str, rule: &str) -> Result<(), Error> {
    match holds {
        true => Ok(()),
        false => Err(Error::new(
            ErrorKind::Setting,
            format!("{learner}'s {rule}"),
        )),
    }
}

/// The least weight that counts as this many rows. Ten weights of 0.1 add up to a little under 1.
pub(crate) fn weight_of_rows(rows: usize) -> f64 {
    rows as f64 * (1.0 - 1e-9)
}

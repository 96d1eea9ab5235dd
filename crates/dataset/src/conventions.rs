//! How text became values in a training table, so that scoring reads it the same way.

use serde::{Deserialize, Serialize};

use crate::field::format_number;
use crate::value::Raw;
use crate::{Error, ErrorKind, Field, Value};

/// How the text of a table became values. It travels with a model, so that a row scores the same
/// alone as in its file.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Conventions {}

impl Conventions {
    /// The cell that `value` is in a column of this `field`: NaN if it is missing, and `None` if
    /// it is a level that the field lacks.
    pub fn encode(&self, field: &Field, value: Value<'_>) -> Result<Option<f64>, Error> {
        let level = |text: &str| field.level(text).map(|level| level as f64);
        match value.0 {
            Raw::Missing => Ok(Some(f64::NAN)),
            Raw::Text(text) if field.kind().has_levels() => {
                Ok(level(text).or(matches!(text, "" | "?").then_some(f64::NAN)))
            }
            Raw::Number(number) if field.kind().has_levels() => Ok(level(&format_number(number))),
            Raw::Text("" | "?") => Ok(Some(f64::NAN)),
            Raw::Text(text) => text.parse().map(Some).map_err(|_| {
                Error::new(ErrorKind::Data, format!("`{text}` is not a number"))
                    .in_column(field.name())
            }),
            Raw::Number(number) => Ok(Some(number)),
        }
    }
}

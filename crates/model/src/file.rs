//! The model file: a versioned, checksummed JSON envelope around a schema and a model's own part.

mod checksum;
mod schema_v1;

use std::path::Path;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use crate::{Error, ErrorKind, Schema};
use checksum::checksum;
use schema_v1::SchemaV1;

const FORMAT: &str = "clearcut-model";
const VERSION: u64 = 1;

/// A model that can be read back from its file.
pub trait Load: Sized {
    /// The name of this type of model in files. It never changes.
    const KIND: &'static str;

    /// The newest version of the model's own part. Raise it when that changes shape, and keep
    /// reading the older ones.
    const VERSION: u32 = 1;

    /// Rebuilds the model from what its [`encode`](crate::Classifier::encode) wrote. It must check
    /// every index and length, so that no file can make the model panic or hang.
    fn decode(schema: Schema, saved: &Saved) -> Result<Self, Error>;

    /// Reads the text of a model file.
    fn from_json(json: &str) -> Result<Self, Error> {
        let (schema, saved) = read(json)?;
        saved.decode(schema)
    }

    /// Reads a model file.
    fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        load(path.as_ref(), Self::from_json)
    }
}

/// A model's own part of its file.
#[derive(Clone, Debug)]
pub struct Saved {
    pub(crate) kind: String,
    version: u32,
    pub(crate) content: Json,
}

impl Saved {
    /// Holds `content`, a private struct with only finite numbers, for a model of type `M`.
    pub fn new<M: Load>(content: &impl Serialize) -> Result<Self, Error> {
        let content = serde_json::to_value(content).map_err(Self::damaged)?;
        Ok(Self {
            kind: M::KIND.to_owned(),
            version: M::VERSION,
            content,
        })
    }

    /// The [`Load::VERSION`] that wrote it, which is never above the present one.
    pub fn version(&self) -> u32 {
        self.version
    }

    /// The content, as the struct that was given to [`new`](Self::new).
    pub fn content<T: DeserializeOwned>(&self) -> Result<T, Error> {
        T::deserialize(&self.content).map_err(Self::damaged)
    }

    /// The error for content that no model could have written.
    pub fn damaged(fault: impl std::fmt::Display) -> Error {
        Error::new(
            ErrorKind::Model,
            format!("the model file is damaged: {fault}"),
        )
    }

    pub(crate) fn decode<M: Load>(&self, schema: Schema) -> Result<M, Error> {
        if self.kind != M::KIND {
            let message = format!(
                "the file holds a `{}` model, not a `{}` one",
                self.kind,
                M::KIND
            );
            return Err(Error::new(ErrorKind::Model, message));
        }
        check_version(self.version.into(), M::VERSION.into())?;
        M::decode(schema, self)
    }
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct FileV1 {
    format: String,
    version: u64,
    checksum: String,
    schema: Json,
    model: Json,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct SavedV1 {
    kind: String,
    version: u32,
    content: Json,
}

pub(crate) fn write(schema: &Schema, saved: Saved) -> Result<String, Error> {
    let schema = serde_json::to_value(SchemaV1::from(schema)).map_err(Saved::damaged)?;
    let model = serde_json::json!({ "kind": saved.kind, "version": saved.version, "content": saved.content });
    let checksum = checksum([&schema, &model]);
    let file = FileV1 {
        format: FORMAT.to_owned(),
        version: VERSION,
        checksum,
        schema,
        model,
    };
    Ok(serde_json::to_string(&file).map_err(Saved::damaged)? + "\n")
}

pub(crate) fn read(json: &str) -> Result<(Schema, Saved), Error> {
    let not_a_model = || Error::new(ErrorKind::Model, "this is not a clearcut model file");
    let file: Json =
        serde_json::from_str(json.trim_start_matches('\u{feff}')).map_err(|error| match error {
            _ if !json.contains(FORMAT) => not_a_model(),
            error if error.is_eof() => Saved::damaged("it is cut short"),
            error => Saved::damaged(error),
        })?;
    if file["format"] != FORMAT {
        return Err(not_a_model());
    }
    check_version(file["version"].as_u64().unwrap_or(0), VERSION)?;
    let file: FileV1 = serde_json::from_value(file).map_err(Saved::damaged)?;
    if file.checksum != checksum([&file.schema, &file.model]) {
        return Err(Saved::damaged(
            "it was changed after it was saved, so its checksum does not match",
        ));
    }
    let schema: SchemaV1 = serde_json::from_value(file.schema).map_err(Saved::damaged)?;
    let SavedV1 {
        kind,
        version,
        content,
    } = serde_json::from_value(file.model).map_err(Saved::damaged)?;
    let saved = Saved {
        kind,
        version,
        content,
    };
    Ok((schema.try_into().map_err(Saved::damaged)?, saved))
}

pub(crate) fn load<M>(
    path: &Path,
    parse: impl FnOnce(&str) -> Result<M, Error>,
) -> Result<M, Error> {
    let json = std::fs::read_to_string(path).map_err(Error::from);
    json.and_then(|json| parse(&json))
        .map_err(|error| error.in_file(path))
}

fn check_version(found: u64, newest: u64) -> Result<(), Error> {
    match found {
        0 => Err(Saved::damaged("it has no version")),
        _ if found <= newest => Ok(()),
        _ => Err(Error::new(
            ErrorKind::Model,
            format!("the model file is from a newer release (version {found}; this release reads up to {newest})"),
        )
        .with_advice("upgrade clearcut")),
    }
}

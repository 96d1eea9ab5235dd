//! Learners by name, and models of any listed kind from their files.

use std::path::Path;

use crate::{
    BoxedLearner, Classifier, Configure, Error, ErrorKind, Load, OptionInfo, Saved, Schema,
    Setting, file,
};

type Decode = fn(Schema, &Saved) -> Result<Box<dyn Classifier>, Error>;

/// One learner in a [`Catalog`], with its type erased.
#[derive(Clone, Copy, Debug)]
pub struct Entry {
    name: &'static str,
    about: &'static str,
    options: &'static [OptionInfo],
    build: fn(&[Setting<'_>]) -> Result<BoxedLearner, Error>,
    kind: &'static str,
    decode: Decode,
}

impl Entry {
    /// The entry of the learner `L`.
    pub const fn of<L: Configure>() -> Self {
        Self {
            name: L::NAME,
            about: L::ABOUT,
            options: L::OPTIONS,
            build: |settings| Ok(settings.iter().try_fold(L::default(), L::set)?.boxed()),
            kind: <L::Model as Load>::KIND,
            decode: |schema, saved| Ok(Box::new(saved.decode::<L::Model>(schema)?)),
        }
    }

    /// The learner's name.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// What it is, in a line.
    pub fn about(&self) -> &'static str {
        self.about
    }

    /// Its options.
    pub fn options(&self) -> &'static [OptionInfo] {
        self.options
    }

    fn setting<'a>(&self, text: &'a str) -> Result<Setting<'a>, Error> {
        let Some((key, value)) = text.split_once('=') else {
            let message = format!(
                "{}'s option `{text}` has no value: write key=value",
                self.name
            );
            return Err(Error::new(ErrorKind::Setting, message));
        };
        let setting = Setting {
            learner: self.name,
            options: self.options,
            key: key.trim(),
            value: value.trim(),
        };
        let known = self
            .options
            .iter()
            .any(|option| option.key() == setting.key);
        if known {
            Ok(setting)
        } else {
            Err(setting.unknown())
        }
    }
}

/// The learners that a program offers.
#[derive(Clone, Copy, Debug)]
pub struct Catalog<'a> {
    entries: &'a [Entry],
}

impl<'a> Catalog<'a> {
    /// A catalog of these learners.
    pub const fn new(entries: &'a [Entry]) -> Self {
        Self { entries }
    }

    /// The learners.
    pub fn entries(&self) -> &'a [Entry] {
        self.entries
    }

    /// The learner that `NAME` or `NAME:key=value,...` describes.
    pub fn learner(&self, description: &str) -> Result<BoxedLearner, Error> {
        let (name, settings) = description.split_once(':').unwrap_or((description, ""));
        let entry = self.entries.iter().find(|entry| entry.name == name.trim());
        let entry = entry
            .ok_or_else(|| Error::unknown("learner", name, self.entries.iter().map(Entry::name)))?;
        let settings = settings.split(',').filter(|text| !text.trim().is_empty());
        (entry.build)(
            &settings
                .map(|text| entry.setting(text))
                .collect::<Result<Vec<_>, _>>()?,
        )
    }

    /// Reads the text of a model file that any of these learners could have made.
    pub fn model_from_json(&self, json: &str) -> Result<Box<dyn Classifier>, Error> {
        let (schema, saved) = file::read(json)?;
        let Some(entry) = self.entries.iter().find(|entry| entry.kind == saved.kind) else {
            let message = format!(
                "the file holds a `{}` model, which this program does not know",
                saved.kind
            );
            return Err(Error::new(ErrorKind::Model, message));
        };
        (entry.decode)(schema, &saved)
    }

    /// Reads a model file that any of these learners could have made.
    pub fn load(&self, path: impl AsRef<Path>) -> Result<Box<dyn Classifier>, Error> {
        file::load(path.as_ref(), |json| self.model_from_json(json))
    }
}

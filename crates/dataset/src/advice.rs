//! What to do about an error or a note, in terms that any front end can word.

use std::fmt;

use serde::{Serialize, Serializer};

/// Words that name settings. `Display` words the settings as command-line flags, and
/// [`worded`](Self::worded) in any other way. A plain text converts to advice with no settings.
///
/// ```
/// use clearcut_dataset::Advice;
///
/// let advice = Advice::from("give {}, or leave out {}")
///     .setting_to("missing", "not known")
///     .setting("numeric");
/// assert_eq!(advice.to_string(), "give --missing 'not known', or leave out --numeric");
///
/// let keyword = |name: &str, value: Option<&str>| match value {
///     Some(value) => format!("{name}={value:?}"),
///     None => name.to_owned(),
/// };
/// assert_eq!(advice.worded(keyword), r#"give missing="not known", or leave out numeric"#);
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub struct Advice {
    words: String,
    settings: Vec<(&'static str, Option<String>)>,
    /// Kept, since errors and notes lend it out.
    for_command_line: String,
}

impl<T: Into<String>> From<T> for Advice {
    fn from(words: T) -> Self {
        let words = words.into();
        Self {
            for_command_line: words.clone(),
            words,
            settings: Vec::new(),
        }
    }
}

impl Advice {
    /// Puts a setting, such as `no-header`, in place of the next `{}`.
    pub fn setting(self, name: &'static str) -> Self {
        self.with(name, None)
    }

    /// Puts a setting and its value in place of the next `{}`.
    pub fn setting_to(self, name: &'static str, value: impl ToString) -> Self {
        self.with(name, Some(value.to_string()))
    }

    pub(crate) fn of_format(advice: clearcut_formats::Advice) -> Self {
        let settings = advice.settings.into_iter();
        settings.fold(advice.words.into(), |all: Self, (name, value)| {
            all.with(name, value)
        })
    }

    fn with(mut self, name: &'static str, value: Option<String>) -> Self {
        self.settings.push((name, value));
        self.for_command_line = self.worded(flag);
        self
    }

    /// The same advice, about the setting `to` wherever it was about `from`.
    #[doc(hidden)]
    pub fn renaming(mut self, from: &str, to: &'static str) -> Self {
        for (name, _) in self.settings.iter_mut().filter(|(name, _)| *name == from) {
            *name = to;
        }
        self.for_command_line = self.worded(flag);
        self
    }

    /// The advice, with each setting as `word` gives it from its name and value.
    pub fn worded(&self, word: impl Fn(&str, Option<&str>) -> String) -> String {
        let mut parts = self.words.splitn(self.settings.len() + 1, "{}");
        let mut text = parts.next().unwrap_or_default().to_owned();
        for ((name, value), after) in self.settings.iter().zip(parts) {
            text += &word(name, value.as_deref());
            text += after;
        }
        text
    }

    pub(crate) fn as_str(&self) -> &str {
        &self.for_command_line
    }
}

fn flag(name: &str, value: Option<&str>) -> String {
    let flag = match name {
        "learner" => "-l".to_owned(),
        _ => format!("--{name}"),
    };
    let is_plain = |c: char| c.is_alphanumeric() || "_-./:=".contains(c);
    match value {
        None => flag,
        Some(word) if !word.is_empty() && word.chars().all(is_plain) => format!("{flag} {word}"),
        Some(text) => format!("{flag} '{}'", text.replace('\'', r"'\''")),
    }
}

impl fmt::Display for Advice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.as_str())
    }
}

impl Serialize for Advice {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.as_str())
    }
}

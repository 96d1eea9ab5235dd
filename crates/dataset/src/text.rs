//! Users' text: tidying it, matching names, and quoting it in messages.

use std::borrow::Cow;

use unicode_normalization::{UnicodeNormalization, is_nfc};

use crate::Error;

/// The text without the spaces around it, nor the NULs that pad fixed-width exports.
#[inline]
pub(crate) fn trim(text: &str) -> &str {
    match text.as_bytes() {
        [b'!'..=b'~'] | [b'!'..=b'~', .., b'!'..=b'~'] => text,
        _ => text.trim_matches(|c: char| {
            c.is_whitespace() || matches!(c, '\0' | '\u{200b}' | '\u{feff}')
        }),
    }
}

pub(crate) fn nfc(text: &str) -> Cow<'_, str> {
    if text.is_ascii() || is_nfc(text) {
        Cow::Borrowed(text)
    } else {
        Cow::Owned(text.nfc().collect())
    }
}

/// The text trimmed and in NFC.
pub(crate) fn tidy(text: &str) -> Cow<'_, str> {
    nfc(trim(text))
}

/// What texts share that differ only in letter case, in the width of letters or in the kind of
/// space. Capitals come first so that ß meets SS.
pub(crate) fn fold(text: &str) -> String {
    let plain: String = trim(text).nfkc().collect();
    let words: Vec<&str> = plain.split_whitespace().collect();
    words.join(" ").to_uppercase().to_lowercase()
}

/// The position of `name`, or of the only one that differs from it in letter case.
pub(crate) fn find<'a>(
    what: &str,
    name: &str,
    names: impl Iterator<Item = &'a str> + Clone,
) -> Result<usize, Error> {
    let tidied = tidy(name);
    let exactly = |name: &str| names.clone().position(|other| other == name);
    if let Some(position) = exactly(name).or_else(|| exactly(&tidied)) {
        return Ok(position);
    }
    let folded = fold(name);
    let numbered = names.clone().enumerate();
    let mut alike = numbered.filter(|(_, other)| fold(other) == folded);
    match (alike.next(), alike.next()) {
        (Some((position, _)), None) => Ok(position),
        _ => Err(Error::unknown(what, name, names)),
    }
}

/// The start of a text, short enough for a message.
pub(crate) fn excerpt(text: &str) -> String {
    match text.char_indices().nth(60) {
        Some((end, _)) => format!("{}...", &text[..end]),
        None => text.to_owned(),
    }
}

/// The text as one word of a shell command.
pub(crate) fn argument(text: &str) -> String {
    let is_plain = |c: char| c.is_alphanumeric() || "_-./:=".contains(c);
    if !text.is_empty() && text.chars().all(is_plain) {
        text.to_owned()
    } else {
        format!("'{}'", text.replace('\'', r"'\''"))
    }
}

/// "1 row" or "2 rows".
pub(crate) fn counted(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

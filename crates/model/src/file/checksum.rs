//! The checksum that tells an edited model file from one that was only reformatted.

use crc32fast::Hasher;
use serde_json::Value as Json;

/// CRC-32 of the values, not of their text: spacing, key order and escapes do not matter.
pub(super) fn checksum<'a>(parts: impl IntoIterator<Item = &'a Json>) -> String {
    let mut hasher = Hasher::new();
    parts.into_iter().for_each(|part| feed(&mut hasher, part));
    format!("{:08x}", hasher.finalize())
}

// The JSON parser bounds the nesting, and so this recursion.
fn feed(hasher: &mut Hasher, value: &Json) {
    match value {
        Json::Null => tag(hasher, b'z', 0),
        Json::Bool(truth) => tag(hasher, b'b', u64::from(*truth)),
        Json::Number(number) => tag(
            hasher,
            b'n',
            (number.as_f64().unwrap_or(0.0) + 0.0).to_bits(),
        ),
        Json::String(text) => feed_text(hasher, text),
        Json::Array(items) => {
            tag(hasher, b'a', items.len() as u64);
            items.iter().for_each(|item| feed(hasher, item));
        }
        Json::Object(members) => {
            tag(hasher, b'o', members.len() as u64);
            let mut members: Vec<_> = members.iter().collect();
            members.sort_by_key(|(key, _)| *key);
            for (key, member) in members {
                feed_text(hasher, key);
                feed(hasher, member);
            }
        }
    }
}

fn feed_text(hasher: &mut Hasher, text: &str) {
    tag(hasher, b's', text.len() as u64);
    hasher.update(text.as_bytes());
}

fn tag(hasher: &mut Hasher, letter: u8, number: u64) {
    hasher.update(&[letter]);
    hasher.update(&number.to_le_bytes());
}

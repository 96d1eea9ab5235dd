//! Cutting long lists of levels short.

use std::borrow::Cow;
use std::fmt;

/// A list of more levels than this is cut short.
const LONGEST: usize = 20;

/// How many of them are left.
const KEPT: usize = 6;

/// `text` with each long list of levels cut short, as in `in {a, b, c, d, e, f, …}`. With `{:#}`,
/// a diagram, rule list or working prints its lists so.
#[doc(hidden)]
pub fn abridged(text: &str) -> Cow<'_, str> {
    let (mut short, mut copied) = (String::new(), 0);
    for (at, opening) in text.match_indices("in {") {
        let start = at + opening.len();
        let Some(list) = (start > copied).then(|| list_at(&text[start..])).flatten() else {
            continue;
        };
        let mut commas = list.match_indices(", ");
        if let (Some((cut, _)), Some(_)) = (commas.nth(KEPT - 1), commas.nth(LONGEST - KEPT - 1)) {
            short.extend([&text[copied..start + cut], ", …"]);
            copied = start + list.len();
        }
    }
    match copied {
        0 => text.into(),
        _ => (short + &text[copied..]).into(),
    }
}

/// What stands before the closing brace. A level may hold braces of its own.
fn list_at(text: &str) -> Option<&str> {
    let mut depth = 1;
    let (end, _) = text.match_indices(['{', '}']).find(|&(_, brace)| {
        depth += if brace == "{" { 1 } else { -1 };
        depth == 0
    })?;
    Some(&text[..end])
}

/// `text`, abridged if the formatter asks with `{:#}`.
pub(crate) fn as_asked<'a>(f: &fmt::Formatter<'_>, text: &'a str) -> Cow<'a, str> {
    if f.alternate() {
        abridged(text)
    } else {
        text.into()
    }
}

#[test]
fn only_a_list_of_over_twenty_is_cut() {
    let list = |levels: u32| Vec::from_iter((1..=levels).map(|level| level.to_string())).join(", ");
    let twenty = format!("a in {{{}}}", list(20));
    assert_eq!(abridged(&twenty), twenty);
    let text = format!(
        "a not in {{{}, {{x}}, y}} and b in {{1, 2}}, else met",
        list(19)
    );
    assert_eq!(
        abridged(&text),
        "a not in {1, 2, 3, 4, 5, 6, …} and b in {1, 2}, else met"
    );
}

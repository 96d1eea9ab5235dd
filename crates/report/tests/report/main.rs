//! Reports, as their readers meet them.

mod models;
mod quality;
mod users_text;

use clearcut_model::prelude::*;
use clearcut_model::text::WIDTH;
use clearcut_report::{Length, Report};

/// Quinlan's table, without the temperature.
fn weather() -> Dataset {
    let spelled = |letters: &str, names: &[&'static str]| -> Vec<&str> {
        let name = |letter| names.iter().find(|name| name.starts_with(letter)).copied();
        letters.chars().filter_map(name).collect()
    };
    let table = Table::builder()
        .nominal(
            "outlook",
            spelled("ssorrrossrsoor", &["sunny", "overcast", "rainy"]),
        )
        .nominal("humidity", spelled("hhhhnnnhnnnhnh", &["high", "normal"]))
        .nominal("windy", spelled("ftfffttfffttft", &["false", "true"]))
        .nominal("play", spelled("nnyyynynyyyyyn", &["no", "yes"]))
        .build();
    Dataset::classification(&table.expect("a table"), "play").expect("a dataset")
}

/// The terminal form without its styles, having checked that it fits.
fn plain(report: &Report<'_>, length: Length) -> String {
    let styles = ["\x1b[1m", "\x1b[36m", "\x1b[0m"];
    let text = styles.iter().fold(report.terminal(length), |text, style| {
        text.replace(style, "")
    });
    for line in text.lines() {
        assert!(line.chars().count() <= WIDTH, "too wide: {line}");
    }
    text
}

/// Asserts that `text` holds `phrase`, however either is spaced and wrapped.
#[track_caller]
fn assert_says(text: &str, phrase: &str) {
    let words = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
    assert!(
        words(text).contains(&words(phrase)),
        "no `{phrase}` in:\n{text}"
    );
}

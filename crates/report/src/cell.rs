//! Text that stays text in a spreadsheet.

use std::borrow::Cow;

/// How users' text goes into the cells of a CSV file. Quoting is the CSV writer's job.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Cells {
    /// Text that a spreadsheet would run as a formula gets a leading apostrophe.
    #[default]
    Guarded,
    /// Text is written as it is.
    Raw,
}

impl Cells {
    /// What to write for `text`.
    ///
    /// ```
    /// use clearcut_report::Cells;
    ///
    /// assert_eq!(Cells::Guarded.text("=1+1"), "'=1+1");
    /// assert_eq!(Cells::Guarded.text("-1.5"), "-1.5");
    /// assert_eq!(Cells::Raw.text("=1+1"), "=1+1");
    /// ```
    pub fn text(self, text: &str) -> Cow<'_, str> {
        if self == Self::Guarded && is_formula(text) {
            format!("'{text}").into()
        } else {
            text.into()
        }
    }
}

fn is_formula(text: &str) -> bool {
    // Spreadsheets can be set to drop the spaces before a cell.
    let bare = text.trim_start();
    match bare.strip_prefix(['+', '-']) {
        Some(unsigned) => !(unsigned.is_empty() || is_number(unsigned)),
        None => bare.starts_with(['=', '@']) || text.starts_with(['\t', '\r']),
    }
}

/// With a decimal point or a decimal comma.
fn is_number(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_digit() || c == '.')
        && text.replace(',', "").parse::<f64>().is_ok()
}

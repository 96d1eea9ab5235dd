//! A confusion matrix at any number of classes.

use std::collections::HashSet;
use std::iter::once;

use clearcut_model::metrics::ConfusionMatrix;
use clearcut_model::text::WIDTH;
use clearcut_model::{Item, Working, items};
use unicode_width::UnicodeWidthStr;

use crate::words::shortened;

/// Past this many classes, only the worst of the matrix and of the scores is shown.
pub(crate) const MOST_CLASSES: usize = 40;

/// How many of the worst are shown then.
pub(crate) const WORST: usize = 20;

type Matrix = ConfusionMatrix<String>;

/// Where columns are numbered, names are cut to this length if that keeps them apart.
const SHORT_NAME: usize = 18;

pub(crate) fn matrix(matrix: &Matrix) -> Working {
    const CORNER: &str = "actual ↓  predicted →";
    let labels = matrix.labels();
    if labels.len() > MOST_CLASSES {
        return commonest_mistakes(matrix);
    }
    let widths = || labels.iter().map(|label| label.width().max(5) + 2);
    if widths().sum::<usize>() + widths().fold(CORNER.width() + 2, usize::max) > WIDTH {
        return grid(matrix);
    }
    let rows = labels.iter().zip(matrix.rows()).map(|(label, counts)| {
        let counts = counts.iter().copied().map(Item::count);
        once(label.into()).chain(counts).collect()
    });
    let mut working = Working::new();
    working.heading("Confusion matrix");
    working.table(once(CORNER).chain(labels.iter().map(String::as_str)), rows);
    working
}

/// For many classes, or long names. A dot is a mistake that was never made.
fn grid(matrix: &Matrix) -> Working {
    let labels = matrix.labels();
    let (key, columns, names) = if labels.iter().all(|label| label.width() <= 2) {
        ("", labels.to_vec(), labels.to_vec())
    } else {
        let numbers = (1..=labels.len()).map(|number| number.to_string());
        (", by number", numbers.collect(), numbered(labels))
    };
    let rows = matrix.rows().zip(names).enumerate();
    let rows = rows.map(|(actual, (counts, name))| {
        let cells = counts.iter().enumerate().map(|(predicted, &count)| {
            if count == 0.0 && predicted != actual {
                "·".into()
            } else {
                Item::count(count)
            }
        });
        once(name.into()).chain(cells).collect()
    });
    let mut working = Working::new();
    working.heading(format!(
        "Confusion matrix (columns are the predicted classes{key})"
    ));
    working.table(once("actual".to_owned()).chain(columns), rows);
    working
}

fn numbered(labels: &[String]) -> Vec<String> {
    let short = labels.iter().map(|label| shortened(label, SHORT_NAME));
    let short: Vec<String> = short.collect();
    let are_distinct = short.iter().collect::<HashSet<_>>().len() == labels.len();
    let names = (1..).zip(if are_distinct { &short } else { labels });
    names
        .map(|(number, name)| format!("{number:02} {name}"))
        .collect()
}

pub(crate) fn commonest_mistakes(matrix: &Matrix) -> Working {
    let labels = matrix.labels();
    let mut mistakes = Vec::new();
    for (actual, counts) in labels.iter().zip(matrix.rows()) {
        let cells = labels.iter().zip(counts);
        let wrong = cells.filter(|&(predicted, &count)| count > 0.0 && predicted != actual);
        mistakes.extend(wrong.map(|(predicted, &count)| (actual, predicted, count)));
    }
    mistakes.sort_by(|a, b| b.2.total_cmp(&a.2));
    let rows = mistakes.iter().take(WORST);
    let mut working = Working::new();
    working.heading("Commonest mistakes");
    working.line(items![
        "The matrix of ",
        Item::count(labels.len() as f64),
        " classes is too large to show; --json has it all."
    ]);
    if !mistakes.is_empty() {
        working.table(
            ["actual", "predicted", "rows"],
            rows.map(|&(actual, predicted, count)| items![actual, predicted, Item::count(count)]),
        );
    }
    working
}

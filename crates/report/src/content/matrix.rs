//! A confusion matrix at any number of classes.

use clearcut_model::metrics::ConfusionMatrix;
use clearcut_model::text::WIDTH;
use clearcut_model::{Item, Working, items};

/// Past this many classes, only the worst of the matrix and of the scores is shown.
pub(crate) const MOST_CLASSES: usize = 40;

/// How many of the worst are shown then.
pub(crate) const WORST: usize = 20;

type Matrix = ConfusionMatrix<String>;

pub(crate) fn matrix(matrix: &Matrix) -> Working {
    let labels = matrix.labels();
    if labels.len() > MOST_CLASSES {
        return commonest_mistakes(matrix);
    }
    let corner = "actual ↓  predicted →";
    let widths = || labels.iter().map(|label| label.len().max(5) + 2);
    let is_numbered = widths().sum::<usize>() + widths().fold(corner.len(), usize::max) > WIDTH;
    let named = |(index, label): (usize, &String)| match is_numbered {
        true => ((index + 1).to_string(), format!("{:02} {label}", index + 1)),
        false => (label.clone(), label.clone()),
    };
    let (columns, names): (Vec<String>, Vec<String>) = labels.iter().enumerate().map(named).unzip();
    let rows = matrix
        .rows()
        .zip(names)
        .enumerate()
        .map(|(actual, (counts, name))| {
            let cell = |(predicted, &count): (usize, &f64)| match is_numbered
                && count == 0.0
                && predicted != actual
            {
                true => Item::from("·"),
                false => Item::count(count),
            };
            [Item::from(name)]
                .into_iter()
                .chain(counts.iter().enumerate().map(cell))
                .collect()
        });
    let corner = if is_numbered { "actual" } else { corner };
    let mut working = Working::new();
    working.heading(match is_numbered {
        true => "Confusion matrix (columns are the predicted classes, by number)",
        false => "Confusion matrix",
    });
    working.table([corner.to_owned()].into_iter().chain(columns), rows);
    working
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

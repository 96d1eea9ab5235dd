//! Small tables and helpers that the tests share.

use clearcut_naive_bayes::prelude::*;

pub(crate) type Outcome<T = ()> = Result<T, Error>;

pub(crate) const NUMERIC: [Numeric; 3] = [Numeric::Gaussian, Numeric::Kernel, Numeric::Binned];

#[track_caller]
pub(crate) fn assert_near(found: f64, expected: f64, tolerance: f64) {
    assert!(
        (found - expected).abs() <= tolerance,
        "found {found}, expected {expected}"
    );
}

/// Nominal columns, each given as its name and then its cells. The last is the class.
pub(crate) fn nominal(columns: &[&str]) -> Outcome<Dataset> {
    let (mut table, mut target) = (Table::builder(), "");
    for (name, cells) in columns.iter().filter_map(|column| column.split_once(' ')) {
        table = table.nominal(
            name,
            cells.split(' ').map(|cell| (cell != "?").then_some(cell)),
        );
        target = name;
    }
    Dataset::classification(&table.build()?, target)
}

/// One column `x`, with these values for the classes A and B.
pub(crate) fn numeric(a: &[f64], b: &[f64]) -> Outcome<Dataset> {
    let classes = a.iter().map(|_| "A").chain(b.iter().map(|_| "B"));
    let table = Table::builder()
        .numeric("x", [a, b].concat())
        .nominal("class", classes);
    Dataset::classification(&table.build()?, "class")
}

/// The probability of the first class.
pub(crate) fn first<'a>(
    model: &NaiveBayesModel,
    row: impl IntoIterator<Item = (&'a str, impl Into<Value<'a>>)>,
) -> Outcome<f64> {
    Ok(model.score(row)?.probabilities()[0])
}

/// Quinlan's weather table (1986).
pub(crate) fn weather() -> Outcome<Dataset> {
    nominal(&[
        "outlook sunny sunny overcast rainy rainy rainy overcast sunny sunny rainy sunny overcast overcast rainy",
        "temperature hot hot hot mild cool cool cool mild cool mild mild mild hot mild",
        "humidity high high high high normal normal normal high normal normal normal high normal high",
        "windy false true false false false true true false false false true true false true",
        "play no no yes yes yes no yes no yes yes yes yes yes no",
    ])
}

pub(crate) const NEW_DAY: [(&str, &str); 4] = [
    ("outlook", "sunny"),
    ("temperature", "cool"),
    ("humidity", "high"),
    ("windy", "true"),
];

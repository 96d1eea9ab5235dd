//! Quinlan's weather table (1986), as chapter 4 of Witten and Frank's *Data Mining* teaches it.

use anyhow::Result;
use clearcut_metrics::information_gain;
use clearcut_naive_bayes::prelude::*;

use super::Check;

pub(super) const NEW_DAY: [(&str, &str); 4] = [
    ("outlook", "sunny"),
    ("temperature", "cool"),
    ("humidity", "high"),
    ("windy", "true"),
];

fn table(name: &str) -> Result<Table> {
    Ok(Table::read(format!(
        "{}/../datasets/{name}.csv",
        env!("CARGO_MANIFEST_DIR")
    ))?)
}

pub(super) fn dataset(name: &str) -> Result<Dataset> {
    Ok(Dataset::classification(&table(name)?, "play")?)
}

/// The class counts of each of a column's levels.
pub(super) fn branches(data: &Dataset, column: &str) -> Result<Vec<[f64; 2]>> {
    let column = data.predictors().column(column)?;
    let mut branches = vec![[0.0; 2]; column.field().levels().len()];
    for (&level, &class) in column.cells().iter().zip(data.labels()) {
        branches[level as usize][class as usize] += 1.0;
    }
    Ok(branches)
}

pub(super) fn as_printed() -> Result<Vec<Check>> {
    let data = dataset("weather-as-printed")?;
    let model = NaiveBayes::new().laplace(0.0).fit(&data)?;
    let findings = table("weather-as-printed")?.findings(Some("play"))?;
    let mut warnings = findings.iter().map(|finding| finding.note().to_string());
    let warns = warnings.any(|warning| warning.contains("`runny` (1 row) looks like `sunny`"));
    Ok(vec![
        Check::number(
            "gain of outlook",
            "0.307804",
            information_gain(&branches(&data, "outlook")?),
        )
        .erratum(
            "the notes exchange sunny and rainy, and misspell one as runny. Their results follow \
             only from the correct table; these are what the printed one gives.",
        ),
        Check::number(
            "P(no), unsmoothed",
            "0.721604",
            model.score(NEW_DAY)?.probability("no"),
        ),
        Check::text(
            "warns that runny (1 row) looks like sunny",
            "true",
            warns.to_string(),
        ),
    ])
}

//! A regression tree, and the scores of a number.

use anyhow::Result;
use clearcut_decision_tree::prelude::*;
use clearcut_metrics::Residuals;

use super::Check;

/// James, Witten, Hastie and Tibshirani, An Introduction to Statistical Learning, section 8.1.1.
pub(super) fn hitters() -> Result<Vec<Check>> {
    let players = Table::read(concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/src/verify/hitters.csv"
    ))?;
    let cells = |name: &str| {
        players
            .column(name)
            .map(|column| column.cells().into_owned())
    };
    let table = Table::builder()
        .numeric("Years", cells("Years")?)
        .numeric("Hits", cells("Hits")?)
        .numeric("log salary", cells("Salary")?.into_iter().map(f64::ln))
        .build()?;
    let learner = DevianceTree::new().max_leaves(3).regression();
    let tree = learner.fit(&Dataset::regression(&table, "log salary")?)?;
    let splits = tree.nodes().filter_map(|node| node.branches().next());
    let splits: Vec<String> = splits.map(|(condition, _)| condition.to_string()).collect();
    let split = |index: usize| {
        splits
            .get(index)
            .map_or("none", |it| it.trim_end_matches(" (or missing)"))
    };
    let predict = |years: f64, hits: f64| tree.predict_one([("Years", years), ("Hits", hits)]);
    Ok(vec![
        Check::number("leaves", "3", tree.leaves().count() as f64),
        Check::text("first split", "Years < 4.5", split(0)),
        Check::text("second split", "Hits < 117.5", split(1)),
        Check::number("mean for 4 years", "5.107", predict(4.0, 150.0)?),
        Check::number(
            "mean for 5 years and 117 hits",
            "5.998",
            predict(5.0, 117.0)?,
        )
        .erratum("printed as 5.999; the mean of these 90 players is 5.99838."),
        Check::number(
            "mean for 5 years and 118 hits",
            "6.740",
            predict(5.0, 118.0)?,
        ),
    ])
}

/// The example in scikit-learn's manual for each of these scores.
pub(super) fn scores() -> Result<Vec<Check>> {
    let residuals = Residuals::new(&[3.0, -0.5, 2.0, 7.0], &[2.5, 0.0, 2.0, 8.0])?;
    Ok(vec![
        Check::number("RMSE", "0.612", residuals.rmse()),
        Check::number("MAE", "1/2", residuals.mae()),
        Check::number("R²", "0.949", residuals.r2()).erratum("printed as 0.948, cut short."),
        Check::number("MAPE", "0.3274", residuals.mape()).erratum("printed as 0.3273, cut short."),
    ])
}

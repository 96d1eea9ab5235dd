//! Writing a deep tree as SQL and as a drawing.

use clearcut_decision_tree::prelude::*;
use clearcut_export::{Dialect, sql, svg};
use criterion::Criterion;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let rows = 0..2_000_u32;
    let table = Table::builder()
        .numeric("x", rows.clone().map(|row| f64::from(row * 7919 % 10_007)))
        .nominal("class", rows.map(|row| row * row % 10_009 % 2 == 0))
        .build()?;
    let tree = Id3::new()
        .max_depth(60)
        .fit(&Dataset::classification(&table, "class")?)?;
    let diagram = tree.diagram().ok_or("a tree has a diagram")?;
    // A refusal would be quick, and so must not be what is timed.
    sql(&tree, Dialect::Postgres, "t")?;

    let mut criterion = Criterion::default().configure_from_args();
    criterion.bench_function("sql", |run| run.iter(|| sql(&tree, Dialect::Postgres, "t")));
    criterion.bench_function("svg", |run| run.iter(|| svg(&diagram)));
    criterion.final_summary();
    Ok(())
}

//! Rendering a tree of thousands of leaves.

use clearcut_decision_tree::prelude::*;
use clearcut_report::{Length, Report};
use criterion::Criterion;

fn main() -> Result<(), Error> {
    let column = |step: u32| (0..20_000).map(move |row| f64::from(row * step % 10_007));
    let classes = (0..20_000_u64).map(|row| ["no", "yes"][(row * row % 10_009 % 2) as usize]);
    let table = Table::builder()
        .numeric("x", column(7919))
        .numeric("y", column(4099))
        .nominal("class", classes)
        .build()?;
    let tree = Id3::new().fit(&Dataset::classification(&table, "class")?)?;
    let report = Report::new("Noise").model(&tree);

    let mut criterion = Criterion::default().configure_from_args();
    criterion.bench_function("terminal", |run| run.iter(|| report.terminal(Length::Full)));
    criterion.bench_function("html", |run| run.iter(|| report.html()));
    criterion.final_summary();
    Ok(())
}

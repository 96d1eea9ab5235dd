//! 1R on 100,000 rows of one noisy column, which it cuts into thousands of intervals.

use std::hint::black_box;

use clearcut_baseline::prelude::*;
use criterion::Criterion;

fn main() -> Result<(), Error> {
    let values = || (0..100_000u64).map(|row| row * 7919 % 100_003);
    let class = |value: u64| if value * value % 1009 < 500 { "a" } else { "b" };
    let table = Table::builder()
        .numeric("x", values().map(|value| value as f64))
        .nominal("class", values().map(class))
        .build()?;
    let data = Dataset::classification(&table, "class")?;
    let model = OneR::new().fit(&data)?;

    let mut criterion = Criterion::default().sample_size(10).configure_from_args();
    criterion.bench_function("fit", |bencher| {
        bencher.iter(|| OneR::new().fit(black_box(&data)))
    });
    criterion.bench_function("probabilities", |bencher| {
        bencher.iter(|| model.probabilities(black_box(&table)))
    });
    criterion.final_summary();
    Ok(())
}

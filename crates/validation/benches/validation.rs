//! What validation adds to a learner's own time, on 200,000 rows.

use std::hint::black_box;

use clearcut_baseline::prelude::*;
use clearcut_validation::{Judge, PredictionColumns, Validation};
use criterion::Criterion;

fn main() -> Result<(), Error> {
    let values = || (0..200_000u64).map(|row| row * 7919 % 200_003);
    let class = |value: u64| {
        if value * value % 200_009 < value {
            "a"
        } else {
            "b"
        }
    };
    let table = Table::builder()
        .numeric("score", values().map(|value| value as f64 / 200_003.0))
        .nominal("class", values().map(class))
        .build()?;
    let data = Dataset::classification(&table, "class")?;
    let columns = PredictionColumns::actual("class").score("score");

    let mut criterion = Criterion::default().sample_size(10).configure_from_args();
    criterion.bench_function("ten folds of the majority", |bencher| {
        bencher.iter(|| Validation::new().run(&Majority::new(), black_box(&data)))
    });
    criterion.bench_function("judging scores", |bencher| {
        bencher.iter(|| {
            Judge::new()
                .positive("a")
                .predictions(black_box(&table), &columns)
        })
    });
    criterion.final_summary();
    Ok(())
}

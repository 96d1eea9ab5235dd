//! Fitting and scoring, on 100,000 rows of 20 numeric and 4 nominal columns.

use std::hint::black_box;

use clearcut_naive_bayes::prelude::*;
use criterion::Criterion;

const ROWS: usize = 100_000;

/// Scatters a row and a column over 0 to 999.
fn noise(row: usize, column: usize) -> usize {
    let mixed = ((row * 31 + column) as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    ((mixed ^ (mixed >> 29)).wrapping_mul(0xbf58_476d_1ce4_e5b9) >> 40) as usize % 1000
}

fn data() -> Result<Dataset, Error> {
    const LEVELS: [&str; 5] = ["a", "b", "c", "d", "e"];
    let class = |row: usize| noise(row, 30) % 3;
    let cells = |column: usize| (0..ROWS).map(move |row| noise(row, column) + 100 * class(row));
    let mut table = Table::builder().nominal("class", (0..ROWS).map(|row| LEVELS[class(row)]));
    for column in 0..20 {
        table = table.numeric(&format!("x{column}"), cells(column).map(|cell| cell as f64));
    }
    for column in 20..24 {
        table = table.nominal(
            &format!("x{column}"),
            cells(column).map(|cell| LEVELS[cell / 250]),
        );
    }
    Dataset::classification(&table.build()?, "class")
}

fn main() -> Result<(), Error> {
    let mut criterion = Criterion::default().sample_size(10).configure_from_args();
    let data = data()?;
    let learners = [
        ("gaussian", NaiveBayes::new().boxed()),
        ("kernel", NaiveBayes::new().numeric(Numeric::Kernel).boxed()),
        ("binned", NaiveBayes::new().numeric(Numeric::Binned).boxed()),
        ("multinomial", MultinomialBayes::new().boxed()),
    ];
    for (name, learner) in learners {
        let model = learner.fit(&data)?;
        criterion.bench_function(&format!("fit {name}"), |bencher| {
            bencher.iter(|| learner.fit(black_box(&data)));
        });
        criterion.bench_function(&format!("probabilities {name}"), |bencher| {
            bencher.iter(|| model.probabilities(black_box(data.predictors())));
        });
    }
    criterion.final_summary();
    Ok(())
}

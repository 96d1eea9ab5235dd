//! Growing trees and scoring rows, on generated data.

use std::hint::black_box;

use clearcut_decision_tree::prelude::*;
use criterion::Criterion;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

const ROWS: usize = 100_000;
const NAMES: [&str; 8] = ["a", "b", "c", "d", "e", "f", "g", "h"];

/// Eight columns of numbers and one of 30 levels, with noisy classes.
fn data(classes: u32) -> Result<Dataset, Error> {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let mut draw = || {
        (0..ROWS)
            .map(|_| random.random::<f64>())
            .collect::<Vec<f64>>()
    };
    let (columns, level, noise) = (NAMES.map(|_| draw()), draw(), draw());
    let class = |row: usize| {
        let [a, b, c, d] = [0, 1, 2, 3].map(|column| columns[column][row]);
        let signal = (a * b + (c - d).abs() + level[row] + noise[row]) / 3.0;
        ((signal * f64::from(classes)) as u32)
            .min(classes - 1)
            .to_string()
    };
    let classes: Vec<String> = (0..ROWS).map(class).collect();
    let levels: Vec<String> = level
        .iter()
        .map(|cell| (cell * 30.0).floor().to_string())
        .collect();
    let mut table = Table::builder()
        .nominal("level", &levels)
        .nominal("class", &classes);
    for (name, cells) in NAMES.into_iter().zip(columns) {
        table = table.numeric(name, cells);
    }
    Dataset::classification(&table.build()?, "class")
}

fn main() -> Result<(), Error> {
    let mut criterion = Criterion::default().sample_size(10).configure_from_args();
    let full = Cart::new()
        .prune(CartPruning::None)
        .min_split(2)
        .surrogates(0);
    let (two, seven) = (data(2)?, data(7)?);
    for (name, learner, data) in [
        ("cart, depth 8", full.clone().max_depth(8).boxed(), &two),
        ("cart, full depth", full.clone().boxed(), &two),
        (
            "cart, depth 8, 7 classes",
            full.clone().max_depth(8).boxed(),
            &seven,
        ),
        ("cart, 10 folds", Cart::new().folds(10).boxed(), &two),
        ("c45", C45::new().boxed(), &two),
    ] {
        criterion.bench_function(&format!("fit {name}"), |b| b.iter(|| learner.fit(data)));
    }

    let (shallow, deep) = (full.clone().max_depth(8).fit(&two)?, full.fit(&two)?);
    for (name, tree) in [("depth 8", &shallow), ("full depth", &deep)] {
        criterion.bench_function(&format!("score a table, {name}"), |b| {
            b.iter(|| tree.probabilities(two.predictors()))
        });
    }
    let columns = two.predictors().columns();
    let names: Vec<&str> = columns.iter().map(|column| column.field().name()).collect();
    let rows: Vec<Vec<Value>> = (0..1_000)
        .map(|row| columns.iter().map(|it| it.value(row)).collect())
        .collect();
    let (mut scorer, mut row) = (shallow.scorer(&names)?, 0);
    criterion.bench_function("score one row, depth 8", |b| {
        b.iter(|| {
            row = (row + 1) % rows.len();
            scorer
                .score(black_box(&rows[row]))
                .map(|answer| answer.class())
        });
    });
    criterion.final_summary();
    Ok(())
}

//! Tables and helpers that the tests share.

use clearcut_decision_tree::Node;
use clearcut_decision_tree::model::{Catalog, Condition, Entry};
use clearcut_decision_tree::prelude::*;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

pub(crate) type Outcome = Result<(), Error>;

const ENTRIES: [Entry; 4] = [
    Entry::of::<Id3>(),
    Entry::of::<C45>(),
    Entry::of::<Cart>(),
    Entry::of::<DevianceTree>(),
];

/// The tree of a learner that is given as on the command line.
pub(crate) fn fit(learner: &str, data: &Dataset) -> Result<Tree, Error> {
    Tree::from_json(
        &Catalog::new(&ENTRIES)
            .learner(learner)?
            .fit(data)?
            .to_json()?,
    )
}

/// A table of `datasets/`, whose last column is the class.
pub(crate) fn dataset(name: &str) -> Result<Dataset, Error> {
    let table = Table::read(format!(
        "{}/../../datasets/{name}.csv",
        env!("CARGO_MANIFEST_DIR")
    ))?;
    let class = table
        .columns()
        .last()
        .map_or("", |column| column.field().name());
    Dataset::classification(&table, class)
}

/// One column, `x`, and a class of one letter for each row.
pub(crate) fn numbers(x: &[f64], classes: &str) -> Result<Dataset, Error> {
    let table = Table::builder()
        .numeric("x", x.iter().copied())
        .nominal("class", letters(classes));
    Dataset::classification(&table.build()?, "class")
}

pub(crate) fn letters(text: &str) -> impl Iterator<Item = &str> {
    text.split_inclusive(|_| true)
}

pub(crate) fn conditions(node: Node<'_>) -> Vec<String> {
    node.branches()
        .map(|(test, _)| format!("{} {}", test.field().name(), test.edge()))
        .collect()
}

pub(crate) fn leaves(tree: &Tree) -> usize {
    tree.leaves().count()
}

#[track_caller]
pub(crate) fn assert_near(actual: f64, expected: f64, tolerance: f64) {
    assert!(
        (actual - expected).abs() <= tolerance,
        "{actual} is not {expected}"
    );
}

/// How much of a row meets a condition.
pub(crate) fn share(condition: &Condition, table: &Table, row: usize) -> f64 {
    let mut askers = std::iter::once(condition).chain(condition.stand_ins());
    let answer = askers.find_map(|asker| asker.answer(table.columns()[asker.column()].cell(row)));
    answer.map_or(condition.missing_share(), f64::from)
}

/// Columns of every shape that the engine treats apart, with classes that depend on them a
/// little. The seed also decides the number of classes, and whether there are gaps and weights.
pub(crate) fn random_data(seed: u64, rows: usize) -> Result<Dataset, Error> {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let classes = [2.0, 3.0, 2.0, 11.0, 2.0][seed as usize % 5];
    let gaps = [0.0, 0.15, 0.0][seed as usize % 3];
    let mut draw = || {
        (0..rows)
            .map(|_| random.random::<f64>())
            .collect::<Vec<f64>>()
    };
    let [fine, crowded, rounded, flag, sparse, level, noise, weights] = [(); 8].map(|()| draw());
    let class = |row: usize| {
        let signal =
            fine[row] * rounded[row] + flag[row] / 4.0 + (level[row] * 6.0).floor() % 2.0 / 4.0;
        format!(
            "c{}",
            ((signal + noise[row] / 2.0) * classes * 0.7).floor() % classes
        )
    };
    let classes: Vec<String> = (0..rows).map(class).collect();
    let mut shaped = |cells: &[f64], shape: fn(f64) -> f64| -> Vec<Option<f64>> {
        cells
            .iter()
            .map(|&cell| (random.random::<f64>() >= gaps).then(|| shape(cell)))
            .collect()
    };
    let levels = shaped(&level, |cell| (cell * 6.0).floor());
    let levels: Vec<Option<String>> = levels
        .iter()
        .map(|level| level.map(|n| format!("v{n}")))
        .collect();
    let table = Table::builder()
        .numeric("fine", shaped(&fine, |cell| (cell - 0.5).powi(5) * 1e3))
        .numeric(
            "crowded",
            shaped(&crowded, |cell| if cell < 0.9 { 1e6 + cell } else { -cell }),
        )
        .numeric(
            "rounded",
            shaped(&rounded, |cell| (cell * 40.0).floor() / 10.0),
        )
        .numeric("flag", shaped(&flag, |cell| f64::from(cell > 0.8)))
        .numeric(
            "sparse",
            shaped(&sparse, |cell| {
                if cell < 0.7 {
                    0.0
                } else {
                    (cell * 40.0).floor() - 34.0
                }
            }),
        )
        .nominal("level", levels.iter().map(Option::as_ref))
        .nominal("class", &classes)
        .build()?;
    let weight = |cell: &f64| {
        if seed % 4 == 3 {
            0.25 + cell * 2.0
        } else {
            1.0
        }
    };
    Dataset::classification(&table.with_weights(weights.iter().map(weight))?, "class")
}

//! The confusion matrix and ROC AUC of ten million predictions.

use std::hint::black_box;
use std::time::Duration;

use clearcut_metrics::{ConfusionMatrix, Ranking};
use criterion::Criterion;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

const ROWS: usize = 10_000_000;

fn main() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    let mut criterion = Criterion::default()
        .sample_size(10)
        .warm_up_time(Duration::from_millis(300))
        .measurement_time(Duration::from_secs(1))
        .configure_from_args();

    for classes in [2, 10] {
        let mut labels =
            || -> Vec<i64> { (0..ROWS).map(|_| random.random_range(0..classes)).collect() };
        let (actual, predicted) = (labels(), labels());
        criterion.bench_function(&format!("confusion matrix, {classes} classes"), |bencher| {
            bencher.iter(|| ConfusionMatrix::from_labels(black_box(&actual), &predicted))
        });
    }

    let scores: Vec<f64> = (0..ROWS).map(|_| random.random()).collect();
    let actual: Vec<bool> = scores
        .iter()
        .map(|&score| random.random_bool(score))
        .collect();
    criterion.bench_function("ROC AUC", |bencher| {
        bencher.iter(|| Ranking::new(black_box(&actual), &scores, &true).map(|it| it.roc_auc()))
    });
    criterion.final_summary();
}

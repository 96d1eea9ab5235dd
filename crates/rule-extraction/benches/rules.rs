//! The `rules` learner on 20,000 rows of twelve columns, whose class four of them decide, noisily.

use std::hint::black_box;

use clearcut_rule_extraction::prelude::*;
use criterion::Criterion;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

fn main() -> Result<(), Error> {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let rows: Vec<[u8; 13]> = (0..20_000).map(|_| random.random()).collect();
    let class = |row: &[u8; 13]| {
        let is_signal = (row[0] > 128 && row[1] < 100) || (row[2] > 200 && row[3] > 60);
        ["a", "b"][usize::from(is_signal != (row[12] < 25))]
    };
    let mut table = Table::builder().nominal("class", rows.iter().map(class));
    for column in 0..12 {
        let cells = rows.iter().map(|row| f64::from(row[column]));
        table = table.numeric(&format!("x{column}"), cells);
    }
    let data = Dataset::classification(&table.build()?, "class")?;

    let mut criterion = Criterion::default().sample_size(10).configure_from_args();
    criterion.bench_function("fit", |bencher| {
        bencher.iter(|| Rules::new().fit(black_box(&data)))
    });
    criterion.final_summary();
    Ok(())
}

//! PRISM on 20,000 rows of eight columns, whose class three of them decide.

use std::hint::black_box;

use clearcut_prism::prelude::*;
use criterion::Criterion;

fn main() -> Result<(), Error> {
    let digit = |row: usize, place: u32| row * 7919 / 4usize.pow(place) % 4;
    let class = |row: usize| ["a", "b"][(digit(row, 1) + digit(row, 4) * digit(row, 6)) % 2];
    let mut table = Table::builder().nominal("class", (0..20_000).map(class));
    for place in 0..8 {
        let cells = (0..20_000).map(|row| ["w", "x", "y", "z"][digit(row, place)]);
        table = table.nominal(&format!("c{place}"), cells);
    }
    let data = Dataset::classification(&table.build()?, "class")?;

    let mut criterion = Criterion::default().sample_size(10).configure_from_args();
    criterion.bench_function("fit", |bencher| {
        bencher.iter(|| Prism::new().fit(black_box(&data)))
    });
    criterion.final_summary();
    Ok(())
}

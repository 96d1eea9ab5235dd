//! Reading CSV text into typed columns.
#![allow(missing_docs)]

use clearcut_dataset::Reader;
use criterion::{Criterion, Throughput, criterion_group, criterion_main};

fn csv(cell: impl Fn(u64) -> String) -> String {
    let scatter = |index: u64| index.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 48;
    let row = |row: u64| {
        (0..10)
            .map(|column| cell(scatter(row * 10 + column)))
            .collect::<Vec<_>>()
            .join(",")
            + "\n"
    };
    "a,b,c,d,e,f,g,h,i,j\n".to_owned() + &(0..100_000).map(row).collect::<String>()
}

fn read(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("read");
    for (name, text) in [
        (
            "decimals",
            csv(|draw| format!("{:.4}", draw as f64 / 1e4 - 3.0)),
        ),
        ("levels", csv(|draw| format!("level{}", draw % 40))),
        ("quoted", csv(|draw| format!("\"level {}\"", draw % 40))),
    ] {
        group.throughput(Throughput::Bytes(text.len() as u64));
        group.bench_function(name, |bencher| {
            bencher.iter(|| {
                Reader::new()
                    .read_from(text.as_bytes())
                    .expect("the text is valid")
            })
        });
    }
}

criterion_group!(benches, read);
criterion_main!(benches);

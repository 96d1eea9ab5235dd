//! The rule by which every program is timed.

use std::hint::black_box;
use std::time::Instant;

const MOST_RUNS: usize = 5;
const ENOUGH_SECONDS: f64 = 3.0;

/// The seconds of the fastest run, and the last run's result. Long work runs once.
pub(crate) fn fastest<T, E>(mut work: impl FnMut() -> Result<T, E>) -> Result<(f64, T), E> {
    let mut times = Vec::new();
    loop {
        let start = Instant::now();
        let result = black_box(work()?);
        times.push(start.elapsed().as_secs_f64());
        if times.len() == MOST_RUNS || times.iter().sum::<f64>() >= ENOUGH_SECONDS {
            return Ok((times.into_iter().fold(f64::INFINITY, f64::min), result));
        }
    }
}

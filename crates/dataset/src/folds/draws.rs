//! Seeded draws without replacement, in arithmetic that is the same on every machine.

use super::fingerprint::mix;

/// Past this many, drawing one by one is slow and the normal curve is close.
const MOST_SINGLE_DRAWS: u64 = 32;

pub(super) struct Draws(u64);

impl Draws {
    pub(super) fn new(seed: u64) -> Self {
        Self(mix(!seed))
    }

    /// Draws `count` things from an urn that holds two kinds, and says how many are of the first.
    pub(super) fn of_first_kind(&mut self, count: u64, [first, second]: [u64; 2]) -> u64 {
        let total = first + second;
        let found = if count <= MOST_SINGLE_DRAWS {
            (0..count).fold(0, |found, drawn| {
                let place = (self.uniform() * (total - drawn) as f64) as u64;
                found + u64::from(place < first - found)
            })
        } else {
            let (share, undrawn) = (first as f64 / total as f64, (total - count) as f64);
            let mean = count as f64 * share;
            let variance = mean * (1.0 - share) * undrawn / (total - 1) as f64;
            (mean + variance.sqrt() * self.normal()).round() as u64
        };
        found.clamp(count.saturating_sub(second), count.min(first))
    }

    /// From 0 up to 1.
    fn uniform(&mut self) -> f64 {
        self.0 = self.0.wrapping_add(1);
        (mix(self.0) >> 11) as f64 / (1_u64 << 53) as f64
    }

    /// Near enough to standard normal, with no logarithm for machines to round differently.
    fn normal(&mut self) -> f64 {
        (0..12).map(|_| self.uniform()).sum::<f64>() - 6.0
    }
}

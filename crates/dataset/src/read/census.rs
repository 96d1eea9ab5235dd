//! What a survey keeps of each column, in place of its cells.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use super::levels::Levels;
use super::piece::Values;
use super::scan::Sink;
use crate::dataset::MOST_CLASSES;
use crate::profile::findings::Integers;

/// A column with more levels than this, or longer ones, is only sketched, unless it must be held.
const MOST_LEVELS: usize = 50_000;
const MOST_LEVEL_BYTES: usize = 8 << 20;
/// This many hashes give a count of distinct texts to within about half a percent.
const SKETCH_SIZE: usize = 1 << 15;

#[derive(Default)]
pub(super) struct ColumnCensus {
    pub(super) must_hold: bool,
    pub(super) is_target: bool,
    pub(super) levels: Levels,
    /// The weight of each of those levels.
    pub(super) weights: Vec<f64>,
    level_bytes: usize,
    pub(super) filled: f64,
    pub(super) sketch: Option<Sketch>,
    pub(super) integers: Integers,
    /// The weight of each of a target's numbers, by its bits, until there are too many.
    pub(super) classes: BTreeMap<u64, f64>,
}

/// The smallest hashes of some texts, whose spacing tells how many are distinct.
#[derive(Default)]
pub(super) struct Sketch(BTreeSet<u64>);

impl Sketch {
    fn add(&mut self, text: &str) {
        let hash = BuildHasherDefault::<DefaultHasher>::default().hash_one(text);
        if self.0.len() < SKETCH_SIZE {
            self.0.insert(hash);
        } else if self.0.last() > Some(&hash) && self.0.insert(hash) {
            self.0.pop_last();
        }
    }

    pub(super) fn distinct(&self) -> f64 {
        match self.0.last() {
            Some(&last) if self.0.len() == SKETCH_SIZE => {
                (SKETCH_SIZE - 1) as f64 * u64::MAX as f64 / last as f64
            }
            _ => self.0.len() as f64,
        }
    }
}

impl Sink for Vec<ColumnCensus> {
    fn add(&mut self, values: Vec<Values>, weights: Vec<f64>) {
        for (column, values) in self.iter_mut().zip(values) {
            column.add(values, &weights);
        }
    }
}

impl ColumnCensus {
    pub(super) fn new(must_hold: bool, is_target: bool) -> Self {
        Self {
            must_hold,
            is_target,
            ..Self::default()
        }
    }

    fn add(&mut self, values: Values, weights: &[f64]) {
        let weight = |row: usize| weights.get(row).copied().unwrap_or(1.0);
        match values {
            Values::Numbers(numbers) if self.is_target => {
                for (row, number) in numbers
                    .iter()
                    .enumerate()
                    .filter(|(_, number)| !number.is_nan())
                {
                    if self.classes.len() <= MOST_CLASSES {
                        *self.classes.entry(number.to_bits()).or_default() += weight(row);
                    }
                }
            }
            Values::Numbers(numbers) => self.integers.add(&numbers, weights),
            Values::Text { codes, levels } => {
                let mut totals = vec![0.0; levels.len()];
                for (row, &code) in codes
                    .iter()
                    .enumerate()
                    .filter(|(_, code)| (**code as usize) < levels.len())
                {
                    totals[code as usize] += weight(row);
                }
                levels
                    .into_iter()
                    .zip(totals)
                    .for_each(|(level, total)| self.add_level(level, total));
            }
        }
    }

    fn add_level(&mut self, level: super::piece::Level, weight: f64) {
        self.filled += weight;
        if let Some(sketch) = &mut self.sketch {
            return sketch.add(&level.text);
        }
        let bytes = level.text.len();
        let code = self.levels.add(level) as usize;
        if code == self.weights.len() {
            self.weights.push(0.0);
            self.level_bytes += bytes;
        }
        self.weights[code] += weight;
        if !self.must_hold
            && (self.weights.len() > MOST_LEVELS || self.level_bytes > MOST_LEVEL_BYTES)
        {
            let sketch = self.sketch.insert(Sketch::default());
            std::mem::take(&mut self.levels)
                .texts()
                .into_iter()
                .for_each(|text| sketch.add(text));
            self.weights = Vec::new();
        }
    }
}

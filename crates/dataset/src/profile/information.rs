//! How much each column alone says about one class, by weights of evidence.

use std::ops::Range;

use serde::Serialize;

use super::finding::{Finding, FindingKind};
use crate::{Advice, Column, Dataset, Field, Note};

/// Values in an order are cut into about this many bands of equal weight.
const BANDS: f64 = 10.0;

/// Past this many levels, those with under `RARE` of the rows share a band.
const MOST_LEVELS: usize = 20;
const RARE: f64 = 0.01;

/// An information value this far above chance is too good to take on trust.
const NEAR_LEAK: f64 = 2.0;
const FEWEST_ROWS_TO_WARN: f64 = 10.0;

/// One column's information value, with the bands that it is summed over.
#[derive(Clone, Debug, Serialize)]
pub struct Information {
    column: String,
    information_value: f64,
    by_chance: f64,
    bands: Vec<Evidence>,
    #[serde(skip)]
    all: Counts,
}

/// What one band of a column says about the positive class.
#[derive(Clone, Debug, Serialize)]
pub struct Evidence {
    band: String,
    rows: f64,
    rate: f64,
    weight_of_evidence: f64,
}

#[derive(Clone, Copy, Debug, Default)]
struct Counts {
    positives: f64,
    others: f64,
}

impl Counts {
    fn rows(self) -> f64 {
        self.positives + self.others
    }

    fn add(&mut self, more: Self) {
        self.positives += more.positives;
        self.others += more.others;
    }
}

impl Information {
    /// `data` has rows both of the `positive` class and of others.
    pub(super) fn new(column: &Column, data: &Dataset, positive: usize) -> Self {
        let (field, mut cells) = (column.field(), Vec::new());
        let (mut all, mut missing) = (Counts::default(), Counts::default());
        for (row, (&cell, &class)) in column.cells().iter().zip(data.labels()).enumerate() {
            let positives = data.weight(row) * f64::from(class as usize == positive);
            let counts = Counts {
                positives,
                others: data.weight(row) - positives,
            };
            all.add(counts);
            match cell.is_nan() {
                true => missing.add(counts),
                false => cells.push((cell, counts)),
            }
        }
        cells.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        cells.dedup_by(|next, kept| (next.0 == kept.0).then(|| kept.1.add(next.1)).is_some());
        let is_few = cells.len() as f64
            <= if field.kind().has_levels() {
                MOST_LEVELS as f64
            } else {
                BANDS
            };
        let mut bands = match field.kind().is_ordered() {
            true if !is_few => ranges(field, &cells),
            _ => values(field, &cells, if is_few { 0.0 } else { RARE * all.rows() }),
        };
        bands.push(("(missing)".to_owned(), missing));
        bands.retain(|(_, counts)| counts.rows() > 0.0);

        let mut information_value = 0.0;
        let weigh = |(band, counts): (String, Counts)| {
            // A band of one kind alone would weigh infinitely, so it gets one more row, of the usual mix.
            let extra = f64::from(counts.positives.min(counts.others) == 0.0) / all.rows();
            let (positives, others) = (
                counts.positives / all.positives + extra,
                counts.others / all.others + extra,
            );
            let weight_of_evidence = (others / positives).ln();
            information_value += (others - positives) * weight_of_evidence;
            let (rows, rate) = (counts.rows(), counts.positives / counts.rows());
            Evidence {
                band,
                rows,
                rate,
                weight_of_evidence,
            }
        };
        let mut bands: Vec<Evidence> = bands.into_iter().map(weigh).collect();
        if !field.kind().is_ordered() {
            bands.sort_by(|a, b| a.weight_of_evidence.total_cmp(&b.weight_of_evidence));
        }
        Self {
            column: field.name().to_owned(),
            information_value,
            by_chance: (bands.len() - 1) as f64 * (all.positives.recip() + all.others.recip()),
            bands,
            all,
        }
    }

    /// The column's name.
    pub fn column(&self) -> &str {
        &self.column
    }

    /// The sum over the bands of the weight of evidence times the difference of its two shares.
    pub fn information_value(&self) -> f64 {
        self.information_value
    }

    /// About what an unrelated column with as many bands would get.
    pub fn by_chance(&self) -> f64 {
        self.by_chance
    }

    /// The bands: in their own order, or else from the highest rate to the lowest.
    pub fn bands(&self) -> &[Evidence] {
        &self.bands
    }

    /// The first few of a `ranking` that say far more than all the rest. Where many columns say
    /// much, the class is only easy.
    pub(super) fn near_leaks(ranking: &[Self], class: &str) -> Vec<Finding> {
        let net = |index: usize| {
            ranking
                .get(index)
                .map_or(0.0, |it| it.information_value - it.by_chance)
        };
        let stand_out = |&count: &usize| net(count - 1) >= NEAR_LEAK.max(2.0 * net(count));
        let count = (1..=ranking.len().div_ceil(2))
            .rfind(stand_out)
            .unwrap_or(0);
        ranking[..count]
            .iter()
            .filter_map(|it| it.near_leak(class))
            .collect()
    }

    fn near_leak(&self, class: &str) -> Option<Finding> {
        let (name, value) = (&self.column, self.information_value);
        let has_rows = self.all.positives.min(self.all.others) >= FEWEST_ROWS_TO_WARN;
        (has_rows && value - self.by_chance >= NEAR_LEAK).then(|| {
            let note = Note::warning(format!(
                "column `{name}` alone says so much about `{class}` that it may be a leak: its information value is {value:.1}"
            ));
            let advice = Advice::from("if it is known only once the class is, give {}");
            Finding::new(FindingKind::NearLeak, name, note.with_advice(advice.setting_to("drop", name)))
        })
    }
}

impl Evidence {
    /// The band in words, such as `car`, `> 30 and <= 45` or `(missing)`.
    pub fn band(&self) -> &str {
        &self.band
    }

    /// The weight of its rows.
    pub fn rows(&self) -> f64 {
        self.rows
    }

    /// The share of them that are positive.
    pub fn rate(&self) -> f64 {
        self.rate
    }

    /// The natural logarithm of its share of the other rows over its share of the positive ones.
    /// As with a card's points, more means that the positive class is less likely.
    pub fn weight_of_evidence(&self) -> f64 {
        self.weight_of_evidence
    }
}

/// A band for each value that has at least `least` rows, and one for the rest.
fn values(field: &Field, cells: &[(f64, Counts)], least: f64) -> Vec<(String, Counts)> {
    let (mut bands, mut rest) = (Vec::new(), Counts::default());
    for &(cell, counts) in cells {
        match counts.rows() >= least {
            true => bands.push((field.format(cell), counts)),
            false => rest.add(counts),
        }
    }
    bands.push(("(rare levels)".to_owned(), rest));
    bands
}

fn ranges(field: &Field, cells: &[(f64, Counts)]) -> Vec<(String, Counts)> {
    let weights: Vec<f64> = cells.iter().map(|(_, counts)| counts.rows()).collect();
    let end = |index: usize| field.format(cells[index].0);
    let band = |band: Range<usize>| {
        let mut all = Counts::default();
        cells[band.clone()]
            .iter()
            .for_each(|(_, counts)| all.add(*counts));
        let low = band
            .start
            .checked_sub(1)
            .map(|before| format!("> {}", end(before)));
        let high = (band.end < cells.len()).then(|| format!("<= {}", end(band.end - 1)));
        match band.len() {
            1 => (end(band.start), all),
            _ => (
                Vec::from_iter(low.into_iter().chain(high)).join(" and "),
                all,
            ),
        }
    };
    tenths(&weights).into_iter().map(band).collect()
}

/// Groups ascending values, given their weights, into about ten bands of equal weight. A value that
/// would fill a band has its own, so that a thin tail beside a heap of zeros is seen.
///
/// ```
/// assert_eq!(clearcut_dataset::tenths(&[1.0, 2.0, 95.0, 1.0, 1.0]), [0..2, 2..3, 3..5]);
/// ```
#[doc(hidden)]
pub fn tenths(weights: &[f64]) -> Vec<Range<usize>> {
    let width = weights.iter().sum::<f64>() / BANDS;
    let widths = |rows: f64| (rows / width + 1e-9).floor();
    let (mut bands, mut start, mut below, mut closed) = (Vec::new(), 0, 0.0, 0.0);
    for (weight, end) in weights.iter().zip(1..) {
        below += weight;
        let is_full = widths(below) > widths(closed) && below - closed >= width / 2.0;
        if is_full || weights.get(end).is_none_or(|&next| next >= width) {
            bands.push(start..end);
            (start, closed) = (end, below);
        }
    }
    bands
}

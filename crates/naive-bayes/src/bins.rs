//! Supervised binning, after Fayyad and Irani (1993): cut where the information gain is greatest,
//! and cut each side again, for as long as a cut saves more bits than it takes to describe.

use clearcut_model::metrics::entropy;
use clearcut_model::{Schema, midpoint};

use crate::cases::Case;

/// The cuts, ascending, for cases that are sorted by value.
pub(crate) fn cuts(cases: &[Case], classes: usize) -> Vec<f64> {
    let (mut cuts, mut pending) = (Vec::new(), vec![cases]);
    while let Some(cases) = pending.pop() {
        let Some(position) = best_position(cases, classes) else {
            continue;
        };
        let (below, above) = cases.split_at(position);
        if pays([cases, below, above].map(|cases| class_counts(cases, classes))) {
            cuts.push(midpoint(below[position - 1].value, above[0].value));
            pending.extend([below, above]);
        }
    }
    cuts.sort_by(f64::total_cmp);
    cuts
}

/// The bin that holds `value`. A value on a cut belongs below it.
pub(crate) fn bin_of(cuts: &[f64], value: f64) -> usize {
    cuts.partition_point(|&cut| cut < value)
}

/// How many cases lie below the cut of greatest gain, if any cut gains.
fn best_position(cases: &[Case], classes: usize) -> Option<usize> {
    let whole = class_counts(cases, classes);
    let (mut below, mut above) = (Side::new(vec![0.0; classes]), Side::new(whole));
    let (mut best, mut least) = (None, above.bits());
    let tie = least * Schema::TIE;
    let mut position = 0;
    for equals in cases.chunk_by(|a, b| a.value == b.value) {
        let bits = below.bits() + above.bits();
        if position > 0 && bits < least - tie {
            (best, least) = (Some(position), bits);
        }
        for alike in equals.chunk_by(|a, b| a.class == b.class) {
            let weight: f64 = alike.iter().map(|case| case.weight).sum();
            below.add(alike[0].class, weight);
            above.add(alike[0].class, -weight);
        }
        position += equals.len();
    }
    best
}

/// The description-length test, on the class counts of an interval and of its two parts.
fn pays([whole, below, above]: [Vec<f64>; 3]) -> bool {
    let rows = |counts: &[f64]| counts.iter().sum::<f64>();
    let classes = |counts: &[f64]| counts.iter().filter(|&&count| count > 0.0).count() as f64;
    let drop_in = |size: &dyn Fn(&[f64]) -> f64| {
        let bits = |counts: &[f64]| size(counts) * entropy(counts);
        bits(&whole) - bits(&below) - bits(&above)
    };
    let which_cut = (rows(&whole) - 1.0).max(1.0).log2();
    // log2(3^k - 2), in a form that does not overflow.
    let which_classes =
        classes(&whole) * 3f64.log2() + (1.0 - 2.0 / 3f64.powf(classes(&whole))).log2();
    classes(&whole) > 1.0 && drop_in(&rows) > which_cut + which_classes - drop_in(&classes)
}

fn class_counts(cases: &[Case], classes: usize) -> Vec<f64> {
    let mut counts = vec![0.0; classes];
    for case in cases {
        counts[case.class] += case.weight;
    }
    counts
}

/// One side of a moving cut. Its running sums make a move cost the same for any number of classes.
struct Side {
    counts: Vec<f64>,
    rows: f64,
    sum_of_terms: f64,
}

impl Side {
    fn new(counts: Vec<f64>) -> Self {
        Self {
            rows: counts.iter().sum(),
            sum_of_terms: counts.iter().copied().map(n_log_n).sum(),
            counts,
        }
    }

    fn add(&mut self, class: usize, weight: f64) {
        let count = &mut self.counts[class];
        self.sum_of_terms += n_log_n(*count + weight) - n_log_n(*count);
        *count += weight;
        self.rows += weight;
    }

    /// Its entropy times its rows.
    fn bits(&self) -> f64 {
        n_log_n(self.rows) - self.sum_of_terms
    }
}

fn n_log_n(n: f64) -> f64 {
    if n > 0.0 { n * n.log2() } else { 0.0 }
}

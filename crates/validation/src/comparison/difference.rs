//! Whether two sets of answers on the same rows really differ.

use serde::Serialize;

use crate::metrics::{CorrectedTTest, Interval, McNemar};
use crate::model::Costs;
use crate::tally::Answers;
use crate::{Error, LEVEL};

/// How much better one learner is than another, and whether chance could explain it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Difference {
    advantage: f64,
    interval: Option<Interval>,
    p_value: Option<f64>,
    test: &'static str,
    is_significant: bool,
}

impl Difference {
    getters! {
        /// The accuracy gained, or with costs the cost saved on a row. Negative if it is worse.
        advantage: f64,
        /// The advantage's 95% interval, from either t-test.
        interval: Option<Interval>,
        /// The two-sided p-value, from the corrected t-test or McNemar's.
        p_value: Option<f64>,
        /// The name of the test. Folds get the corrected resampled t-test. A test table, or folds
        /// that all differ alike, get McNemar's test, or with costs the paired t-test over rows.
        test: &'static str,
        /// Whether the test tells the two apart at the 5% level.
        is_significant: bool,
    }
}

/// What it takes to weigh answers against each other, row by row.
pub(super) struct Paired<'a> {
    classes: &'a [String],
    costs: Vec<f64>,
    has_costs: bool,
    folds_in_repeat: usize,
}

impl<'a> Paired<'a> {
    pub(super) fn new(
        classes: &'a [String],
        costs: &Costs,
        folds_in_repeat: usize,
    ) -> Result<Self, Error> {
        Ok(Self {
            classes,
            costs: costs.matrix(classes)?,
            has_costs: !costs.is_empty(),
            folds_in_repeat,
        })
    }

    pub(super) fn against_constant(&self, folds: &[Answers], class: &str) -> Difference {
        // A test table's best answer may be a new class; those are numbered after the known ones.
        let known = self.classes.iter().position(|other| other == class);
        let class = known.unwrap_or_else(|| commonest_from(self.classes.len(), folds));
        let constant = |fold: &Answers| Answers {
            predicted: vec![class; fold.actual.len()],
            ..fold.clone()
        };
        self.difference(folds, &folds.iter().map(constant).collect::<Vec<_>>())
    }

    pub(super) fn difference(&self, ours: &[Answers], theirs: &[Answers]) -> Difference {
        let folds = || {
            ours.iter()
                .zip(theirs)
                .map(|(ours, theirs)| self.savings(ours, theirs))
        };
        let mean_weight =
            folds().flatten().map(|(_, weight)| weight).sum::<f64>() / ours.len() as f64;
        // Over the mean fold's weight, not its own, so that unequal folds average to the pooled figure.
        let by_fold: Vec<f64> = folds()
            .map(|rows| rows.map(|(saving, weight)| saving * weight).sum::<f64>() / mean_weight)
            .collect();
        let advantage = by_fold.iter().sum::<f64>() / by_fold.len() as f64 + 0.0;

        let rows = || folds().take(self.folds_in_repeat).flatten();
        let test_to_training = (self.folds_in_repeat as f64 - 1.0).recip();
        let (test, interval, p_value) = match CorrectedTTest::new(&by_fold, test_to_training) {
            Some(test) => (
                "corrected resampled t-test",
                test.interval(LEVEL),
                Some(test.p_value()),
            ),
            None if self.has_costs => ("paired t-test", Interval::of_mean(rows(), LEVEL), None),
            None => {
                let weight =
                    |saving: f64| rows().filter(|row| row.0 == saving).map(|row| row.1).sum();
                let test = McNemar::from_counts(weight(1.0), weight(-1.0)).ok();
                ("McNemar's test", None, test.map(|test| test.p_value()))
            }
        };
        let excludes_zero = |interval: Interval| interval.low() > 0.0 || interval.high() < 0.0;
        let is_significant =
            p_value.map_or(interval.is_some_and(excludes_zero), |p| p < 1.0 - LEVEL);
        Difference {
            advantage,
            interval,
            p_value,
            test,
            is_significant,
        }
    }

    /// For each row, how much less our answer costs than theirs, and the row's weight.
    fn savings(&self, ours: &Answers, theirs: &Answers) -> impl Iterator<Item = (f64, f64)> {
        ours.actual.iter().enumerate().map(|(row, &actual)| {
            let saving =
                self.cost(actual, theirs.predicted[row]) - self.cost(actual, ours.predicted[row]);
            (saving, ours.weight(row))
        })
    }

    fn cost(&self, actual: usize, predicted: usize) -> f64 {
        let known = self.classes.len();
        if actual < known && predicted < known {
            self.costs[actual * known + predicted]
        } else {
            f64::from(actual != predicted)
        }
    }
}

/// The commonest class among those numbered `first` or higher.
fn commonest_from(first: usize, folds: &[Answers]) -> usize {
    let mut weights: Vec<f64> = Vec::new();
    for fold in folds {
        for (row, &class) in fold.actual.iter().enumerate() {
            weights.resize(weights.len().max(class + 1), 0.0);
            weights[class] += fold.weight(row);
        }
    }
    (first..weights.len())
        .max_by(|&a, &b| weights[a].total_cmp(&weights[b]))
        .unwrap_or(first)
}

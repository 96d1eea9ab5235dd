//! The cases at a node, and each column's sorted list of them.

use std::ops::Range;

use clearcut_model::dataset::{Field, Kind};

use super::Labels;
use super::tally::FEW_LABELS;

/// The rank of a missing cell, which sorts last.
pub(super) const MISSING: u32 = u32::MAX;

/// One cell of a column: the rank of its value, and its case. A scan reads these in memory order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[repr(transparent)]
pub(crate) struct Entry(u64);

impl Entry {
    #[inline]
    pub(super) fn new(rank: u32, case: u32) -> Self {
        Self(u64::from(rank) << 32 | u64::from(case))
    }

    #[inline]
    pub(crate) fn rank(self) -> u32 {
        (self.0 >> 32) as u32
    }

    #[inline]
    pub(crate) fn case(self) -> usize {
        self.0 as u32 as usize
    }
}

/// What a column's ranks stand for.
#[derive(Debug)]
pub(crate) struct Ranking {
    pub(crate) field: Field,
    /// The distinct values, ascending. A rank is an index into them.
    pub(crate) values: Vec<f64>,
    /// The rank that the column's lists leave out: that of a value which fills much of the
    /// column, or else `MISSING`. Its counts come by subtraction, so sparse columns cost little.
    pub(super) unlisted: u32,
}

impl Ranking {
    pub(crate) fn is_nominal(&self) -> bool {
        self.field.kind() == Kind::Nominal
    }

    /// Whether a list holds exactly the cases whose value is known.
    pub(crate) fn lists_all_known(&self) -> bool {
        self.unlisted == MISSING
    }

    /// The value with this rank; NaN for a missing one.
    pub(crate) fn value(&self, rank: u32) -> f64 {
        self.values.get(rank as usize).copied().unwrap_or(f64::NAN)
    }
}

/// One column's cells at one node, in order of rank.
#[derive(Clone, Debug)]
pub(crate) struct List {
    pub(crate) column: usize,
    pub(crate) entries: Vec<Entry>,
}

impl List {
    /// The entries with a known value, and those with none.
    pub(super) fn known_and_missing(&self) -> (&[Entry], &[Entry]) {
        let known = match self.entries.last() {
            Some(last) if last.rank() == MISSING => self
                .entries
                .partition_point(|entry| entry.rank() != MISSING),
            _ => self.entries.len(),
        };
        self.entries.split_at(known)
    }

    /// Whether a node of this many cases holds two values of the column. If not, no node below
    /// it does, and the list can go.
    pub(super) fn varies(&self, ranking: &Ranking, cases: usize) -> bool {
        let (known, _) = self.known_and_missing();
        let holds_unlisted = !ranking.lists_all_known() && self.entries.len() < cases;
        let ends = known.first().zip(known.last());
        ends.is_some_and(|(first, last)| holds_unlisted || first.rank() != last.rank())
    }
}

/// The classes and weights of a node's cases.
///
/// Every node numbers its cases afresh, in order of class, and its classes too. So look-ups stay
/// in a small cache, absent classes cost nothing, and threads share nothing that changes.
#[derive(Clone, Debug, Default)]
pub(crate) struct Members {
    /// The class that each label stands for.
    pub(crate) classes: Vec<u16>,
    /// The weight of each label.
    pub(crate) counts: Vec<f64>,
    /// Each case's label, ascending.
    pub(crate) labels: Vec<u16>,
    /// Each case's weight; `None` if all are 1.
    pub(crate) weights: Option<Vec<f64>>,
    /// The case at which each of the first few labels ends.
    pub(super) ends: [u32; FEW_LABELS],
}

impl Members {
    /// Members to whom [`Self::close_class`] has yet to give their classes.
    pub(super) fn new(weights: Option<Vec<f64>>) -> Self {
        Self {
            weights,
            ..Self::default()
        }
    }

    /// Members made from each case's class and weight, in order of class.
    pub(super) fn gather(cases: impl Iterator<Item = (u16, f64)>) -> Self {
        let (classes, weights): (Vec<u16>, Vec<f64>) = cases.unzip();
        let mut members = Self::new(Some(weights));
        for run in classes.chunk_by(|a, b| a == b) {
            members.close_class(run[0], members.len() + run.len());
        }
        members.forget_unit_weights();
        members
    }

    /// Gives `class` to the cases from the last labelled one up to `end`, if there are any.
    pub(super) fn close_class(&mut self, class: u16, end: usize) {
        let added = self.len()..end;
        if !added.is_empty() {
            if let Some(noted) = self.ends.get_mut(self.classes.len()) {
                *noted = end as u32;
            }
            self.labels.resize(end, self.classes.len() as u16);
            self.classes.push(class);
            self.counts.push(match &self.weights {
                Some(weights) => weights[added].iter().sum(),
                None => added.len() as f64,
            });
        }
    }

    /// Each class, with its cases.
    pub(super) fn runs(&self) -> impl Iterator<Item = (u16, Range<usize>)> {
        let mut start = 0;
        self.classes.iter().enumerate().map(move |(label, &class)| {
            let end = match self.ends.get(label) {
                Some(&end) => end as usize,
                None => self
                    .labels
                    .partition_point(|&other| usize::from(other) <= label),
            };
            (class, std::mem::replace(&mut start, end)..end)
        })
    }

    pub(super) fn forget_unit_weights(&mut self) {
        self.weights
            .take_if(|weights| weights.iter().all(|&weight| weight == 1.0));
    }

    pub(crate) fn len(&self) -> usize {
        self.labels.len()
    }

    pub(crate) fn total(&self) -> f64 {
        self.counts.iter().sum()
    }

    #[inline]
    pub(crate) fn weight(&self, case: usize) -> f64 {
        self.weights.as_ref().map_or(1.0, |weights| weights[case])
    }

    pub(crate) fn as_labels(&self) -> Labels<'_> {
        let ends = self.ends.get(..self.classes.len());
        Labels {
            of_case: &self.labels,
            weights: self.weights.as_deref(),
            counts: &self.counts,
            ends: ends.filter(|_| self.weights.is_none()).unwrap_or_default(),
        }
    }

    /// Counts by label as counts by class, of which there are `classes`.
    pub(crate) fn by_class(&self, counts: &[f64], classes: usize) -> Box<[f64]> {
        let mut by_class = vec![0.0; classes];
        for (&class, &count) in self.classes.iter().zip(counts) {
            by_class[usize::from(class)] = count;
        }
        by_class.into()
    }
}

/// All that a node needs in order to grow.
#[derive(Clone, Debug)]
pub(crate) struct Cases {
    pub(crate) members: Members,
    /// In column order.
    pub(crate) lists: Vec<List>,
}

impl Cases {
    /// A measure of the work in this node.
    pub(crate) fn cells(&self) -> usize {
        self.lists.iter().map(|list| list.entries.len()).sum()
    }

    pub(crate) fn list(&self, column: usize) -> &List {
        &self.lists[self.lists.partition_point(|list| list.column < column)]
    }
}

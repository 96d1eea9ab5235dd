//! Which branch each of a node's cases takes.

use super::tally::end_of_run;
use super::{Members, Splitter};
use crate::tree::Question;

/// The branch of a case that has none yet.
pub(super) const UNROUTED: u32 = u32::MAX;

pub(crate) struct Routes {
    /// Cases that stay `UNROUTED` go down every branch, each taking its share of their weight.
    pub(crate) branch_of: Vec<u32>,
    pub(crate) branches: usize,
}

impl Routes {
    /// Routes the cases that can answer `question`.
    pub(crate) fn by(question: &Question, splitter: &Splitter) -> Self {
        let ranking = &splitter.rankings[question.column];
        let branch = |rank| {
            question
                .branch(ranking.value(rank))
                .map_or(UNROUTED, |b| b as u32)
        };
        let mut branch_of = vec![branch(ranking.unlisted); splitter.cases.members.len()];
        let mut rest = &splitter.cases.list(question.column).entries[..];
        while let Some(first) = rest.first() {
            let taken = branch(first.rank());
            let run;
            (run, rest) = rest.split_at(match question.threshold() {
                Some(_) => rest.partition_point(|entry| branch(entry.rank()) == taken),
                None => end_of_run(rest, 0),
            });
            run.iter().for_each(|entry| branch_of[entry.case()] = taken);
        }
        Self {
            branch_of,
            branches: question.branches(&ranking.field),
        }
    }

    pub(crate) fn is_complete(&self) -> bool {
        self.branch_of
            .iter()
            .fold(true, |all, &branch| all & (branch != UNROUTED))
    }

    /// The weight routed down each branch.
    pub(crate) fn weights(&self, members: &Members) -> Vec<f64> {
        if self.branches == 2 && members.weights.is_none() {
            let count = |branch| {
                self.branch_of
                    .iter()
                    .map(|&b| u32::from(b == branch))
                    .sum::<u32>()
            };
            return vec![count(0).into(), count(1).into()];
        }
        let mut weights = vec![0.0; self.branches];
        for (case, &branch) in self.branch_of.iter().enumerate() {
            if let Some(weight) = weights.get_mut(branch as usize) {
                *weight += members.weight(case);
            }
        }
        weights
    }

    /// The branch with most weight, and the first of equals.
    pub(crate) fn heaviest(&self, members: &Members) -> usize {
        let weights = self.weights(members).into_iter().map(Some);
        super::leader(weights, super::TIE * members.total()).unwrap_or(0)
    }

    /// Gives each case that has no branch its branch in `other`.
    pub(crate) fn fill_from(&mut self, other: &Self) {
        for (taken, &other) in self.branch_of.iter_mut().zip(&other.branch_of) {
            *taken = if *taken == UNROUTED { other } else { *taken };
        }
    }

    /// Sends every case that has no branch down this one.
    pub(crate) fn send_rest(&mut self, branch: usize) {
        for taken in &mut self.branch_of {
            *taken = if *taken == UNROUTED {
                branch as u32
            } else {
                *taken
            };
        }
    }

    /// Each branch's counts by label.
    pub(super) fn counts(&self, members: &Members) -> Vec<Vec<f64>> {
        let mut counts = vec![vec![0.0; members.classes.len()]; self.branches];
        for (case, (&branch, &label)) in self.branch_of.iter().zip(&members.labels).enumerate() {
            if let Some(counts) = counts.get_mut(branch as usize) {
                counts[usize::from(label)] += members.weight(case);
            }
        }
        counts
    }
}

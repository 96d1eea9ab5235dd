//! Counting the cases of a list: by label, and by value and label.

use super::cases::{Entry, List, MISSING, Ranking};

/// Up to this many labels can be counted in registers.
pub(super) const FEW_LABELS: usize = 8;
/// In a list with shorter runs than this on average, finding their ends costs more than it saves.
const LONG_RUN: usize = 24;

/// A small whole number and a weight for each case of a node.
#[derive(Clone, Copy)]
pub(crate) struct Labels<'a> {
    pub(crate) of_case: &'a [u16],
    /// `None` if all are 1.
    pub(crate) weights: Option<&'a [f64]>,
    /// The weight of each label.
    pub(crate) counts: &'a [f64],
    /// With few labels, in order, and no weights, the case at which each label ends, and else
    /// nothing. A case's number then tells its label with no look-up.
    pub(crate) ends: &'a [u32],
}

impl<'a> Labels<'a> {
    #[inline]
    pub(crate) fn weight(&self, entry: Entry) -> f64 {
        self.weights.map_or(1.0, |weights| weights[entry.case()])
    }

    #[inline]
    pub(super) fn add_one(&self, entry: Entry, counts: &mut [f64]) {
        counts[usize::from(self.of_case[entry.case()])] += self.weight(entry);
    }

    /// Adds these entries to `counts`. Adding to memory makes each entry wait for the one before,
    /// so the common kinds are counted in registers.
    #[inline(always)]
    pub(crate) fn add(&self, entries: &[Entry], counts: &mut [f64]) {
        #[cfg(target_arch = "x86_64")]
        if !self.ends.is_empty()
            && entries.len() >= 8 * self.ends.len()
            && let Some(wide) = super::wide::Wide::detect()
        {
            return wide.count(entries, self.ends, counts);
        }
        if let &[first, _] = self.ends {
            let is_second = |entry: &Entry| u32::from(entry.case() as u32 >= first);
            let second: u32 = entries.iter().map(is_second).sum();
            counts[0] += f64::from(entries.len() as u32 - second);
            counts[1] += f64::from(second);
        } else if self.weights.is_none() && counts.len() <= FEW_LABELS && entries.len() > 2 {
            for chunk in entries.chunks(u8::MAX.into()) {
                let one = |entry: &Entry| {
                    1_u64.wrapping_shl(u8::BITS * u32::from(self.of_case[entry.case()]))
                };
                let lanes = chunk.iter().map(one).sum::<u64>().to_le_bytes();
                for (count, lane) in counts.iter_mut().zip(lanes) {
                    *count += f64::from(lane);
                }
            }
        } else {
            entries
                .iter()
                .for_each(|&entry| self.add_one(entry, counts));
        }
    }

    /// The counts of the cases whose value in this list's column is known. `counts` is a buffer.
    #[inline]
    pub(crate) fn count_known<'b>(
        &self,
        list: &List,
        ranking: &Ranking,
        counts: &'b mut Vec<f64>,
    ) -> &'b [f64]
    where
        'a: 'b,
    {
        if ranking.lists_all_known() && list.entries.len() == self.of_case.len() {
            return self.counts;
        }
        counts.clear();
        counts.resize(self.counts.len(), 0.0);
        if ranking.lists_all_known() {
            self.add(&list.entries, counts);
        } else {
            self.add(list.known_and_missing().1, counts);
            self.turn_into_rest(counts);
        }
        counts
    }

    /// Replaces the counts of some cases with those of all the others.
    fn turn_into_rest(&self, counts: &mut [f64]) {
        for (count, whole) in counts.iter_mut().zip(self.counts) {
            *count = (whole - *count).max(0.0);
        }
    }
}

/// The first position after `at` that holds another rank. It takes ever longer strides, so that
/// long runs and short ones are both cheap.
#[inline]
pub(super) fn end_of_run(entries: &[Entry], at: usize) -> usize {
    let same = |entry: &Entry| entry.rank() == entries[at].rank();
    let (mut inside, mut stride) = (at, 1);
    while entries.get(inside + stride).is_some_and(same) {
        inside += stride;
        stride *= 2;
    }
    let unsure = &entries[inside + 1..entries.len().min(inside + stride)];
    inside + 1 + unsure.partition_point(same)
}

/// A column's counts at a node: a row for each known value there, ascending, by label.
#[derive(Default)]
pub(crate) struct CountTable {
    pub(crate) ranks: Vec<u32>,
    /// The weight in each row.
    pub(crate) sizes: Vec<f64>,
    /// The sum of the rows.
    pub(crate) known: Vec<f64>,
    counts: Vec<f64>,
}

impl CountTable {
    pub(crate) fn fill(&mut self, list: &List, ranking: &Ranking, labels: &Labels) {
        let width = labels.counts.len();
        self.ranks.clear();
        self.counts.clear();
        let most_runs = list.entries.len().min(ranking.values.len() + 1);
        if width <= FEW_LABELS && list.entries.len() < LONG_RUN * most_runs {
            self.add_singly(&list.entries, most_runs, labels);
        } else {
            self.add_runs(&list.entries, labels);
        }
        if !ranking.lists_all_known() && list.entries.len() < labels.of_case.len() {
            self.sum_rows(width);
            labels.turn_into_rest(&mut self.known);
            let row = self.ranks.partition_point(|&rank| rank < ranking.unlisted);
            self.ranks.insert(row, ranking.unlisted);
            self.counts.extend_from_slice(&self.known);
            self.counts[row * width..].rotate_right(width);
        }
        self.ranks.pop_if(|rank| *rank == MISSING);
        self.counts.truncate(self.ranks.len() * width);
        self.sum_rows(width);
        self.sizes.clear();
        self.sizes.extend(
            self.counts
                .chunks_exact(width)
                .map(|row| row.iter().sum::<f64>()),
        );
    }

    fn add_runs(&mut self, mut entries: &[Entry], labels: &Labels) {
        while let Some(first) = entries.first() {
            let run;
            (run, entries) = entries.split_at(end_of_run(entries, 0));
            let start = self.counts.len();
            self.ranks.push(first.rank());
            self.counts.resize(start + labels.counts.len(), 0.0);
            labels.add(run, &mut self.counts[start..]);
        }
    }

    /// Moves on from row to row by arithmetic, so the processor has nothing to guess.
    fn add_singly(&mut self, entries: &[Entry], most_runs: usize, labels: &Labels) {
        let width = labels.counts.len();
        self.ranks.resize(most_runs, 0);
        self.counts.resize(most_runs * width, 0.0);
        let (ranks, counts) = (&mut self.ranks[..], &mut self.counts[..]);
        let (mut row, mut rank) = (0, entries[0].rank());
        for &entry in entries {
            row += usize::from(entry.rank() != rank);
            rank = entry.rank();
            ranks[row] = rank;
            labels.add_one(entry, &mut counts[row * width..]);
        }
        self.ranks.truncate(row + 1);
        self.counts.truncate((row + 1) * width);
    }

    /// Multiplies each label's counts by its factor. The sizes stay as they are.
    pub(super) fn scale(&mut self, factors: &[f64]) {
        for (count, factor) in self.counts.iter_mut().zip(factors.iter().cycle()) {
            *count *= factor;
        }
        self.sum_rows(factors.len());
    }

    fn sum_rows(&mut self, width: usize) {
        self.known.clear();
        self.known.resize(width, 0.0);
        for row in self.counts.chunks_exact(width) {
            add_scaled(&mut self.known, row, 1.0);
        }
    }

    pub(crate) fn len(&self) -> usize {
        self.ranks.len()
    }

    #[inline]
    pub(crate) fn row(&self, row: usize) -> &[f64] {
        &self.counts[row * self.known.len()..][..self.known.len()]
    }

    pub(crate) fn rows(&self) -> impl Iterator<Item = &[f64]> {
        self.counts.chunks_exact(self.known.len())
    }
}

#[inline]
pub(super) fn add_scaled(sums: &mut [f64], terms: &[f64], scale: f64) {
    for (sum, term) in sums.iter_mut().zip(terms) {
        *sum += scale * term;
    }
}

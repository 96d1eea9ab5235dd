//! Searching a sorted list for its best cut, and skipping the blocks that cannot hold it.

use std::hint::select_unpredictable;
use std::ops::Range;

use super::cases::Entry;
use super::cuts::Leader;
use super::impurity::{Gauge, larger};
use super::sweep::{EntropyOfTwo, GiniOfMany, GiniOfTwo, Recount, Sweep};
use super::tally::end_of_run;
use super::{Impurity, Labels, Manner};
#[cfg(target_arch = "x86_64")]
use super::{sweep::Sorted, wide::Wide};

const SMALLEST_BLOCK: usize = 32;
/// Up to this, a count's square is exact, so fused arithmetic rounds as plain arithmetic does.
#[cfg(target_arch = "x86_64")]
const MOST_FOR_EXACT_SQUARES: usize = 1 << 26;

/// Where each block starts and the counts below it, and likewise for the end of the last.
#[derive(Default)]
pub(super) struct Blocks {
    starts: Vec<usize>,
    counts: Vec<f64>,
}

pub(super) struct Scan<'a> {
    pub(super) entries: &'a [Entry],
    pub(super) labels: Labels<'a>,
    pub(super) gauge: Gauge<'a>,
}

impl Scan<'_> {
    /// Offers `leader` the cuts with these numbers of entries below them. `side` starts as zeros.
    ///
    /// A long list is first counted in blocks, which is quick, and a block is stepped through only
    /// if its bound says that it could hold the best cut. The result is the same.
    #[inline]
    pub(super) fn search(
        &self,
        positions: Range<usize>,
        leader: &mut Leader,
        side: &mut [f64],
        blocks: &mut Blocks,
    ) {
        self.labels.add(&self.entries[..positions.start], side);
        if positions.len() < self.fewest_to_bound() {
            self.step_through(positions, leader, side);
        } else if let Ok(pair) = <&mut [f64; 2]>::try_from(&mut *side) {
            // The same code, but compiled with its loops over classes unrolled.
            self.search_blocks(positions, leader, pair, blocks);
        } else {
            self.search_blocks(positions, leader, side, blocks);
        }
    }

    /// The vector instructions that can sweep this list, if any.
    #[cfg(target_arch = "x86_64")]
    #[inline]
    fn wide(&self) -> Option<Wide> {
        let suits = self.gauge.impurity == Impurity::Gini && !self.labels.ends.is_empty();
        Wide::detect().filter(|_| suits && self.entries.len() <= MOST_FOR_EXACT_SQUARES)
    }

    /// With fewer positions than this, bounding blocks costs more than it saves.
    #[inline]
    fn fewest_to_bound(&self) -> usize {
        #[cfg(target_arch = "x86_64")]
        if self.wide().is_some() {
            return if self.labels.ends.len() == 2 {
                1 << 14
            } else {
                1 << 11
            };
        }
        8 * SMALLEST_BLOCK
    }

    #[inline(never)]
    fn search_blocks(
        &self,
        positions: Range<usize>,
        leader: &mut Leader,
        side: &mut (impl AsMut<[f64]> + ?Sized),
        blocks: &mut Blocks,
    ) {
        let side = side.as_mut();
        let best_start = self.count_blocks(positions, side, blocks);
        let floor = match leader.rule.manner {
            Manner::Best => best_start - 2.0 * leader.rule.margin,
            Manner::InOrder { .. } => 0.0,
        };
        let width = side.len();
        for (block, ends) in blocks.starts.windows(2).enumerate() {
            let (from, to) = blocks.counts[block * width..][..2 * width].split_at(width);
            if self
                .gauge
                .might_reach(from, to, larger(floor, leader.gain + leader.rule.margin))
            {
                let one_value = self.entries[ends[0]].rank() == self.entries[ends[1] - 1].rank();
                let end = if one_value { ends[0] + 1 } else { ends[1] };
                side.copy_from_slice(from);
                self.step_through(ends[0]..end, leader, side);
            }
        }
    }

    /// Blocks meet at real cuts. Returns the best gain among those.
    #[inline(always)]
    fn count_blocks(&self, positions: Range<usize>, side: &mut [f64], blocks: &mut Blocks) -> f64 {
        // Chance moves the counts by about the root of the size, so such blocks have tight bounds.
        let size = (positions.len().isqrt() / 2)
            .max(SMALLEST_BLOCK)
            .max(self.fewest_to_bound().isqrt());
        let entries = &self.entries[..positions.end];
        let (mut start, mut best) = (positions.start, 0.0);
        blocks.starts.clear();
        blocks.counts.clear();
        loop {
            blocks.starts.push(start);
            blocks.counts.extend_from_slice(side);
            if start == entries.len() {
                return best;
            }
            if start > positions.start {
                best = larger(self.gauge.gain(side), best);
            }
            let end = end_of_run(entries, (start + size).min(entries.len()) - 1);
            self.labels.add(&entries[start..end], side);
            start = end;
        }
    }

    /// `side` holds the counts below the first position, and is used up.
    #[inline]
    fn step_through(&self, positions: Range<usize>, leader: &mut Leader, side: &mut [f64]) {
        let entries = &self.entries[positions.start - 1..positions.end];
        #[cfg(target_arch = "x86_64")]
        if let Some(wide) = self.wide() {
            let (whole, ends) = (self.gauge.whole, self.labels.ends);
            let (at, gain) = wide.best_gini(
                Sorted {
                    entries,
                    whole,
                    ends,
                },
                side,
                leader.rule.margin,
            );
            if gain - leader.rule.margin > leader.gain {
                let lower = (positions.start + at) as f64;
                leader.take(gain, entries[at].rank(), entries[at + 1].rank(), lower);
            }
            return;
        }
        self.step_singly(entries, leader, side);
    }

    #[inline(never)]
    fn step_singly(&self, entries: &[Entry], leader: &mut Leader, side: &mut [f64]) {
        let (gauge, labels, whole) = (&self.gauge, &self.labels, self.gauge.whole);
        match (gauge.impurity, labels.ends) {
            (Impurity::Gini, &[first, _]) => {
                sweep(GiniOfTwo::new(whole, side, first), entries, leader)
            }
            (Impurity::Entropy, &[first, _]) => {
                sweep(EntropyOfTwo::new(whole, side, first), entries, leader)
            }
            (Impurity::Gini, _) if labels.weights.is_none() => {
                sweep(
                    GiniOfMany::new(whole, side, labels.of_case),
                    entries,
                    leader,
                );
            }
            _ => sweep(
                Recount {
                    gauge,
                    labels,
                    side,
                },
                entries,
                leader,
            ),
        }
    }
}

/// Tries the cut between each pair of neighbours.
///
/// Whether a cut takes the lead cannot be predicted, and a wrong guess costs more than several
/// cuts do. So the leader is kept by conditional moves, on the bits of the gains: where it
/// matters, those are in the same order as the numbers.
#[inline(always)]
fn sweep<S: Sweep>(mut sweep: S, entries: &[Entry], leader: &mut Leader) {
    let bits = |gain: f64| gain.to_bits().cast_signed();
    let (mut best, mut best_at, mut lower) = (bits(leader.gain), usize::MAX, 0);
    let (margin, gaps) = (leader.rule.margin, leader.has_gaps());
    for (at, pair) in entries.windows(2).enumerate() {
        let (below, above) = (pair[0].rank(), pair[1].rank());
        let is_cut = if gaps {
            leader.separates(below, above)
        } else {
            below != above
        };
        if S::CHEAP || is_cut {
            let gain = sweep.gain();
            let leads = select_unpredictable(is_cut, bits(gain - margin), 0) > best;
            best = select_unpredictable(leads, bits(gain), best);
            best_at = select_unpredictable(leads, at, best_at);
            lower = select_unpredictable(leads, sweep.lower().to_bits(), lower);
        }
        sweep.cross(pair[1]);
    }
    if let Some([below, above, ..]) = entries.get(best_at..) {
        let gain = f64::from_bits(best.cast_unsigned());
        leader.take(gain, below.rank(), above.rank(), f64::from_bits(lower));
    }
}

//! Searching a sorted list for its best cut, and skipping the blocks that cannot hold it.

use std::hint::select_unpredictable;
use std::ops::Range;

use super::cases::Entry;
use super::cuts::Leader;
use super::impurity::{Gauge, larger};
use super::sweep::{EntropyOfTwo, GiniOfMany, GiniOfTwo, Recount, Sweep};
use super::tally::end_of_run;
use super::{Impurity, Labels, Manner};

const SMALLEST_BLOCK: usize = 32;
/// With fewer blocks than this, bounding them costs more than it saves.
const FEWEST_BLOCKS: usize = 8;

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
        if positions.len() < FEWEST_BLOCKS * SMALLEST_BLOCK {
            self.step_through(positions, leader, side);
        } else if let Ok(pair) = <&mut [f64; 2]>::try_from(&mut *side) {
            // The same code, but compiled with its loops over classes unrolled.
            self.search_blocks(positions, leader, pair, blocks);
        } else {
            self.search_blocks(positions, leader, side, blocks);
        }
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
            if self.gauge.bound(from, to) >= larger(floor, leader.gain + leader.rule.margin) {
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
        let size = (positions.len().isqrt() / 2).max(SMALLEST_BLOCK);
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
    #[inline(never)]
    fn step_through(&self, positions: Range<usize>, leader: &mut Leader, side: &mut [f64]) {
        let (gauge, labels, whole) = (&self.gauge, &self.labels, self.gauge.whole);
        let entries = &self.entries[positions.start - 1..positions.end];
        match (gauge.impurity, labels.first_of_second) {
            (Impurity::Gini, Some(first)) => {
                sweep(GiniOfTwo::new(whole, side, first), entries, leader)
            }
            (Impurity::Entropy, Some(first)) => {
                sweep(EntropyOfTwo::new(whole, side, first), entries, leader)
            }
            (Impurity::Gini, None) if labels.weights.is_none() => {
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

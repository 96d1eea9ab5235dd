//! The best cut in an ordered column.

use std::ops::Range;

use super::cases::Entry;
use super::impurity::{Gauge, larger};
use super::tally::{add_scaled, end_of_run};
use super::{Labels, List, Scratch, Splitter};

/// With fewer positions than this, bounding blocks costs more than it saves.
const FEWEST_TO_BOUND: usize = 96;
const SMALLEST_BLOCK: usize = 16;

/// Which cuts count, and when one is better.
#[derive(Clone, Copy)]
pub(crate) struct CutRule {
    /// The least weight on each side.
    pub(crate) min_side: f64,
    /// Going upwards, a cut must gain this much more than the best so far.
    pub(crate) margin: f64,
    pub(crate) manner: Manner,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Manner {
    /// The margin only settles ties, so the search may look ahead.
    Best,
    /// The margin is wide enough to make the order of the search matter. Cuts are counted, and
    /// lie only between values more than `gap` apart.
    InOrder { gap: f64 },
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Cut {
    /// The ranks on either side.
    pub(crate) below: u32,
    pub(crate) above: u32,
    /// The impurity removed.
    pub(crate) gain: f64,
    /// The weight on the lower side, and on both.
    lower: f64,
    known: f64,
    /// How many cuts the rule allowed, if the manner counts them.
    pub(crate) allowed: usize,
}

impl Cut {
    /// The weight on each side.
    pub(crate) fn sizes(&self) -> [f64; 2] {
        [self.lower, self.known - self.lower]
    }
}

/// The best cut so far.
struct Leader<'a> {
    cut: Option<Cut>,
    /// The gain to beat.
    bar: f64,
    rule: CutRule,
    values: &'a [f64],
}

impl Leader<'_> {
    #[inline]
    fn separates(&self, below: u32, above: u32) -> bool {
        match self.rule.manner {
            Manner::InOrder { gap } if gap > 0.0 => {
                self.values[below as usize] + gap < self.values[above as usize]
            }
            _ => below != above,
        }
    }

    #[inline(always)]
    fn offer(&mut self, gain: f64, below: u32, above: u32, side: &[f64]) {
        if gain > self.bar && self.separates(below, above) {
            self.bar = gain + self.rule.margin;
            let lower = side.iter().sum();
            self.cut = Some(Cut {
                below,
                above,
                gain,
                lower,
                ..Cut::default()
            });
        }
    }
}

impl Splitter<'_> {
    /// The cut that gains most, and the lowest of equals. `None` if none gains anything.
    pub(crate) fn best_cut(
        &self,
        list: &List,
        rule: CutRule,
        scratch: &mut Scratch,
    ) -> Option<Cut> {
        let ranking = self.ranking(list);
        let mut leader = Leader {
            cut: None,
            bar: rule.margin,
            rule,
            values: &ranking.values,
        };
        let (allowed, known) = if ranking.lists_all_known() {
            (self.search_list(list, &mut leader, scratch), &scratch.known)
        } else {
            (
                self.search_table(list, &mut leader, scratch),
                &scratch.table.known,
            )
        };
        leader.cut.map(|cut| Cut {
            allowed,
            known: known.iter().sum(),
            ..cut
        })
    }

    /// Returns the number of cuts allowed.
    fn search_table(&self, list: &List, leader: &mut Leader, scratch: &mut Scratch) -> usize {
        let Scratch { table, side, .. } = scratch;
        self.tabulate(list, table);
        let gauge = Gauge::new(self.impurity, &table.known);
        side.clear();
        side.resize(table.known.len(), 0.0);
        let (mut lower, known) = (0.0, table.sizes.iter().sum::<f64>());
        let mut allowed = 0;
        for (row, pair) in table.ranks.windows(2).enumerate() {
            add_scaled(side, table.row(row), 1.0);
            lower += table.sizes[row];
            let large_enough = f64::min(lower, known - lower) >= leader.rule.min_side;
            if large_enough && leader.separates(pair[0], pair[1]) {
                allowed += 1;
                leader.offer(gauge.gain(side), pair[0], pair[1], side);
            }
        }
        allowed
    }

    /// Returns the number of cuts allowed, if the manner counts them.
    fn search_list(&self, list: &List, leader: &mut Leader, scratch: &mut Scratch) -> usize {
        let entries = &list.entries[..];
        let weights = self.cases.members.weights.as_deref();
        let positions = positions(entries, weights, leader.rule.min_side);
        if positions.is_empty() {
            return 0;
        }
        let Scratch {
            known,
            side,
            block_starts,
            block_counts,
            ..
        } = scratch;
        let labels = self.labels();
        labels.count_known(list, self.ranking(list), known);
        let scan = Scan {
            entries,
            labels,
            gauge: Gauge::new(self.impurity, known),
        };
        let blocks = (block_starts, block_counts);
        if let Some(first_of_second) = labels.first_of_second {
            let side = Pair {
                counts: [0.0; 2],
                first_of_second,
            };
            scan.search(side, positions.clone(), leader, blocks);
        } else {
            side.clear();
            side.resize(known.len(), 0.0);
            scan.search(&mut side[..], positions.clone(), leader, blocks);
        }
        if leader.rule.manner == Manner::Best {
            return 0;
        }
        let pairs = entries[positions.start - 1..positions.end].windows(2);
        pairs
            .filter(|pair| leader.separates(pair[0].rank(), pair[1].rank()))
            .count()
    }
}

/// The numbers of entries that may lie below a cut, if each side is to weigh `min_side`.
#[inline]
fn positions(entries: &[Entry], weights: Option<&[f64]>, min_side: f64) -> Range<usize> {
    let Some(weights) = weights else {
        let whole = min_side as usize;
        let fewest = whole
            .saturating_add(usize::from((whole as f64) < min_side))
            .max(1);
        return fewest..(entries.len() + 1).saturating_sub(fewest);
    };
    let fewest = |entries: &mut dyn Iterator<Item = &Entry>| {
        let mut side = 0.0;
        let too_light = |entry: &&Entry| {
            side += weights[entry.case()];
            side < min_side
        };
        1 + entries.take_while(too_light).count()
    };
    fewest(&mut entries.iter())..entries.len() + 1 - fewest(&mut entries.iter().rev())
}

/// The running counts below a cut.
trait Side {
    /// Whether scoring a position is cheaper than guessing wrongly whether it needs scoring.
    const CHEAP: bool;
    fn counts(&mut self) -> &mut [f64];
    fn add(&mut self, entry: Entry, labels: &Labels);
}

impl Side for &mut [f64] {
    const CHEAP: bool = false;

    #[inline(always)]
    fn counts(&mut self) -> &mut [f64] {
        self
    }

    #[inline(always)]
    fn add(&mut self, entry: Entry, labels: &Labels) {
        labels.add_one(entry, self);
    }
}

/// Two classes and no weights, which the compiler keeps in registers.
struct Pair {
    counts: [f64; 2],
    first_of_second: u32,
}

impl Side for Pair {
    const CHEAP: bool = true;

    #[inline(always)]
    fn counts(&mut self) -> &mut [f64] {
        &mut self.counts
    }

    #[inline(always)]
    fn add(&mut self, entry: Entry, _: &Labels) {
        let second = f64::from(u8::from(entry.case() as u32 >= self.first_of_second));
        self.counts = [self.counts[0] + (1.0 - second), self.counts[1] + second];
    }
}

struct Scan<'a> {
    entries: &'a [Entry],
    labels: Labels<'a>,
    gauge: Gauge<'a>,
}

impl Scan<'_> {
    /// Counts whole blocks first, which is quick, and then steps through only those whose bound
    /// says that they could hold the best cut. The result is that of stepping through them all.
    fn search(
        &self,
        mut side: impl Side,
        positions: Range<usize>,
        leader: &mut Leader,
        (starts, counts): (&mut Vec<usize>, &mut Vec<f64>),
    ) {
        self.labels
            .add(&self.entries[..positions.start], side.counts());
        if positions.len() < FEWEST_TO_BOUND {
            return self.step_through(&mut side, positions, leader);
        }
        let best_start = self.count_blocks(&mut side, positions, starts, counts);
        let floor = match leader.rule.manner {
            Manner::Best => best_start - 2.0 * leader.rule.margin,
            Manner::InOrder { .. } => 0.0,
        };
        let width = side.counts().len();
        for (block, ends) in starts.windows(2).enumerate() {
            let (from, to) = counts[block * width..][..2 * width].split_at(width);
            let one_value = self.entries[ends[0]].rank() == self.entries[ends[1] - 1].rank();
            if self.gauge.bound(from, to) >= larger(floor, leader.bar) {
                side.counts().copy_from_slice(from);
                let end = if one_value { ends[0] + 1 } else { ends[1] };
                self.step_through(&mut side, ends[0]..end, leader);
            }
        }
    }

    /// Notes where each block starts and the counts below it, and likewise for the end. Blocks
    /// meet at real cuts, and the best gain among those is returned.
    #[inline(always)]
    fn count_blocks(
        &self,
        side: &mut impl Side,
        positions: Range<usize>,
        starts: &mut Vec<usize>,
        counts: &mut Vec<f64>,
    ) -> f64 {
        // Chance moves the counts by about the root of the size, so such blocks have tight bounds.
        let size = (positions.len().isqrt() / 3).max(SMALLEST_BLOCK);
        let entries = &self.entries[..positions.end];
        let (mut start, mut best) = (positions.start, 0.0);
        starts.clear();
        counts.clear();
        loop {
            starts.push(start);
            counts.extend_from_slice(side.counts());
            if start == entries.len() {
                return best;
            }
            if start > positions.start {
                best = larger(self.gauge.gain(side.counts()), best);
            }
            let end = end_of_run(entries, (start + size).min(entries.len()) - 1);
            self.labels.add(&entries[start..end], side.counts());
            start = end;
        }
    }

    #[inline(always)]
    fn step_through<S: Side>(&self, side: &mut S, positions: Range<usize>, leader: &mut Leader) {
        let mut below = self.entries[positions.start - 1].rank();
        for &entry in &self.entries[positions] {
            if S::CHEAP || entry.rank() != below {
                let counts = side.counts();
                leader.offer(self.gauge.gain(counts), below, entry.rank(), counts);
            }
            side.add(entry, &self.labels);
            below = entry.rank();
        }
    }
}

//! The best cut in an ordered column.

use std::ops::Range;

use super::cases::Entry;
use super::impurity::Gauge;
use super::scan::Scan;
use super::tally::add_scaled;
use super::{List, Scratch, Splitter};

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
pub(super) struct Leader<'a> {
    pub(super) rule: CutRule,
    pub(super) gain: f64,
    cut: Option<Cut>,
    values: &'a [f64],
}

impl Leader<'_> {
    /// Whether two ranks can differ and yet be too close to cut between.
    pub(super) fn has_gaps(&self) -> bool {
        matches!(self.rule.manner, Manner::InOrder { gap } if gap > 0.0)
    }

    #[inline]
    pub(super) fn separates(&self, below: u32, above: u32) -> bool {
        match self.rule.manner {
            Manner::InOrder { gap } if gap > 0.0 => {
                self.values[below as usize] + gap < self.values[above as usize]
            }
            _ => below != above,
        }
    }

    #[inline]
    pub(super) fn take(&mut self, gain: f64, below: u32, above: u32, lower: f64) {
        self.gain = gain;
        self.cut = Some(Cut {
            below,
            above,
            gain,
            lower,
            ..Cut::default()
        });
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
            gain: 0.0,
            rule,
            values: &ranking.values,
        };
        let (allowed, known) = match ranking.lists_all_known() {
            true => self.search_list(list, &mut leader, scratch),
            false => self.search_table(list, &mut leader, scratch),
        };
        leader.cut.map(|cut| Cut {
            allowed,
            known,
            ..cut
        })
    }

    /// Returns the number of cuts allowed, and the weight on both sides.
    fn search_table(
        &self,
        list: &List,
        leader: &mut Leader,
        scratch: &mut Scratch,
    ) -> (usize, f64) {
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
                let gain = gauge.gain(side);
                if gain - leader.rule.margin > leader.gain {
                    leader.take(gain, pair[0], pair[1], side.iter().sum());
                }
            }
        }
        (allowed, table.known.iter().sum())
    }

    /// Returns the number of cuts allowed, if the manner counts them, and the weight on both sides.
    fn search_list(&self, list: &List, leader: &mut Leader, scratch: &mut Scratch) -> (usize, f64) {
        let entries = &list.entries[..];
        let weights = self.cases.members.weights.as_deref();
        let positions = positions(entries, weights, leader.rule.min_side);
        if positions.is_empty() {
            return (0, 0.0);
        }
        let Scratch {
            known,
            side,
            blocks,
            ..
        } = scratch;
        let labels = self.labels();
        let known = labels.count_known(list, self.ranking(list), known);
        side.clear();
        side.resize(known.len(), 0.0);
        let gauge = Gauge::new(self.impurity, known);
        Scan {
            entries,
            labels,
            gauge,
        }
        .search(positions.clone(), leader, side, blocks);
        let pairs = entries[positions.start - 1..positions.end].windows(2);
        let allowed = match leader.rule.manner {
            Manner::Best => 0,
            _ if leader.has_gaps() => pairs
                .filter(|it| leader.separates(it[0].rank(), it[1].rank()))
                .count(),
            _ => pairs.filter(|it| it[0].rank() != it[1].rank()).count(),
        };
        (allowed, known.iter().sum())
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

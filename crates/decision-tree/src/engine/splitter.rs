//! The splitter: what one node's columns have to offer.

use super::Candidate;
use super::groups::{Buffers, GroupRule};
use super::impurity::n_log_n;
use super::partition::Spares;
use super::scan::Blocks;
use super::{Cases, CountTable, Impurity, Labels, List, Members, Ranking};
use super::{CutRule, Manner, Shape, Subsets, TIE};

/// Buffers that a thread reuses from column to column and node to node.
#[derive(Default)]
pub(crate) struct Scratch {
    pub(crate) table: CountTable,
    pub(crate) known: Vec<f64>,
    pub(super) side: Vec<f64>,
    pub(super) blocks: Blocks,
    pub(super) candidates: Vec<Candidate>,
    pub(super) groups: Buffers,
    pub(super) spares: Spares,
}

/// Searches the columns of one node.
pub(crate) struct Splitter<'a> {
    pub(crate) rankings: &'a [Ranking],
    pub(crate) cases: &'a Cases,
    pub(crate) impurity: Impurity,
    /// The node's weight.
    pub(crate) total: f64,
    /// A factor for each label, and the members with those factors in their weights.
    altered: Option<(Vec<f64>, Members)>,
}

/// A split with one branch for each level.
pub(crate) struct Fan {
    /// The impurity removed.
    pub(crate) gain: f64,
    /// See [`Splitter::split_information`].
    pub(crate) split_information: f64,
    /// The weight of the cases whose level is known.
    pub(crate) known: f64,
}

impl<'a> Splitter<'a> {
    /// `factors` say how much more each class counts in impurity than in size.
    pub(super) fn new(
        rankings: &'a [Ranking],
        cases: &'a Cases,
        impurity: Impurity,
        factors: Option<&[f64]>,
    ) -> Self {
        let members = &cases.members;
        let alter = |factors: &[f64]| {
            let of_class = |&class: &u16| factors[usize::from(class)];
            let factors: Vec<f64> = members.classes.iter().map(of_class).collect();
            let weight =
                |(case, &label): (usize, &u16)| members.weight(case) * factors[usize::from(label)];
            let altered = Members {
                weights: Some(members.labels.iter().enumerate().map(weight).collect()),
                counts: members
                    .counts
                    .iter()
                    .zip(&factors)
                    .map(|(n, by)| n * by)
                    .collect(),
                classes: members.classes.clone(),
                labels: members.labels.clone(),
                ends: members.ends,
            };
            (factors, altered)
        };
        Self {
            rankings,
            cases,
            impurity,
            total: members.total(),
            altered: factors.map(alter),
        }
    }

    /// The cases as impurity weighs them.
    pub(crate) fn labels(&self) -> Labels<'_> {
        match &self.altered {
            Some((_, members)) => members.as_labels(),
            None => self.cases.members.as_labels(),
        }
    }

    pub(crate) fn ranking(&self, list: &List) -> &'a Ranking {
        &self.rankings[list.column]
    }

    /// The counts, by label, of the cases whose value is known.
    pub(crate) fn known<'s>(&'s self, list: &List, scratch: &'s mut Scratch) -> &'s [f64] {
        self.labels()
            .count_known(list, self.ranking(list), &mut scratch.known)
    }

    pub(super) fn tabulate(&self, list: &List, table: &mut CountTable) {
        table.fill(list, self.ranking(list), &self.cases.members.as_labels());
        if let Some((factors, _)) = &self.altered {
            table.scale(factors);
        }
    }

    /// The best split in two with `min_side` on each side, and its gain.
    pub(crate) fn best_in_two(
        &self,
        list: &List,
        min_side: f64,
        subsets: Subsets,
        scratch: &mut Scratch,
    ) -> Option<(Shape, f64)> {
        let margin = TIE * self.total;
        if self.ranking(list).is_nominal() {
            let (gain, groups) = self.best_groups(
                list,
                GroupRule {
                    min_side,
                    margin,
                    subsets,
                },
                scratch,
            )?;
            Some((Shape::Levels(groups), gain))
        } else {
            let cut = self.best_cut(
                list,
                CutRule {
                    min_side,
                    margin,
                    manner: Manner::Best,
                },
                scratch,
            )?;
            Some((Shape::Cut(cut), cut.gain))
        }
    }

    /// The split by level, if two or more levels weigh at least `min_branch`.
    pub(crate) fn fan(&self, list: &List, min_branch: f64, scratch: &mut Scratch) -> Option<Fan> {
        let table = &mut scratch.table;
        self.tabulate(list, table);
        table
            .sizes
            .iter()
            .filter(|&&size| size >= min_branch)
            .nth(1)?;
        let after: f64 = table.rows().map(|row| self.impurity.of(row)).sum();
        Some(Fan {
            gain: (self.impurity.of(&table.known) - after).max(0.0),
            split_information: self.split_information(&table.sizes),
            known: table.sizes.iter().sum(),
        })
    }

    /// The entropy of these branches' sizes, times the node's weight. Cases with no value make
    /// one more branch.
    pub(crate) fn split_information(&self, sizes: &[f64]) -> f64 {
        let unknown = self.total - sizes.iter().sum::<f64>();
        let branches: f64 = sizes.iter().map(|&size| n_log_n(size)).sum();
        n_log_n(self.total) - branches - n_log_n(unknown)
    }
}

//! Sorting a dataset once, for every tree and fold that is grown from it.

use clearcut_model::dataset::Dataset;

use super::cases::Entry;
use super::{Cases, List, Members, Ranking, Scratch, for_each_column, sort};

/// A dataset with every column sorted.
pub(crate) struct Presorted {
    pub(crate) rankings: Vec<Ranking>,
    pub(crate) root: Cases,
    /// The row of each of the root's cases.
    rows: Vec<u32>,
}

impl Presorted {
    pub(crate) fn new(data: &Dataset) -> Self {
        let labels = data.labels();
        let case_of_row = in_order_of_class(labels, data.classes().len());
        let mut rows = vec![0; labels.len()];
        for (row, &case) in (0..).zip(&case_of_row) {
            rows[case as usize] = row;
        }
        let member = |&row: &u32| (labels[row as usize] as u16, data.weight(row as usize));
        let members = Members::gather(rows.iter().map(member));

        let columns = data.predictors().columns();
        let cells = columns.len() * rows.len();
        let sorted = for_each_column(columns, cells, &mut Scratch::default(), |_, column| {
            sort::column(column, &case_of_row)
        });
        let (rankings, lists): (Vec<_>, Vec<_>) = sorted.into_iter().unzip();
        let lists = (lists.into_iter().enumerate())
            .map(|(column, entries)| List { column, entries })
            .filter(|list| list.varies(&rankings[list.column], rows.len()))
            .collect();
        Self {
            rankings,
            root: Cases { members, lists },
            rows,
        }
    }

    /// The root's cases, less the weight `held_out` of each row. Filtering keeps the lists in
    /// order, so all the folds of a cross-validation share one sort.
    pub(crate) fn without(&self, held_out: &[f64]) -> Cases {
        const GONE: u32 = u32::MAX;
        let whole = &self.root.members;
        let left = |case: usize| whole.weight(case) - held_out[self.rows[case] as usize];
        let kept = || (0..whole.len()).filter(|&case| left(case) > 0.0);
        let class = |case: usize| whole.classes[usize::from(whole.labels[case])];
        let members = Members::gather(kept().map(|case| (class(case), left(case))));
        let mut places = vec![GONE; whole.len()];
        for (place, case) in (0..).zip(kept()) {
            places[case] = place;
        }
        let filter = |_: &mut Scratch, list: &List| {
            let mut entries = Vec::with_capacity(list.entries.len());
            let moved = |entry: &Entry| Entry::new(entry.rank(), places[entry.case()]);
            let stays = |entry: &Entry| entry.case() != GONE as usize;
            entries.extend(list.entries.iter().map(moved).filter(stays));
            List { entries, ..*list }
        };
        let cells = self.root.cells();
        let mut lists = for_each_column(&self.root.lists, cells, &mut Scratch::default(), filter);
        lists.retain(|list| list.varies(&self.rankings[list.column], members.len()));
        Cases { members, lists }
    }
}

/// Each row's position once the rows are in order of class.
fn in_order_of_class(labels: &[u32], classes: usize) -> Vec<u32> {
    let mut next = vec![0; classes];
    labels.iter().for_each(|&class| next[class as usize] += 1);
    let mut before = 0;
    for next in &mut next {
        before += std::mem::replace(next, before);
    }
    let position = |&class: &u32| {
        next[class as usize] += 1;
        next[class as usize] - 1
    };
    labels.iter().map(position).collect()
}

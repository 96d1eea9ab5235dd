//! Dealing cases to any number of children, some of them to several at once.

use std::ops::Range;

use super::cases::Entry;
use super::routes::UNROUTED;
use super::{List, Members, Routes, Scratch, for_each_column};

/// Where each case is among the children's.
pub(super) struct Scatter {
    branch_of: Vec<u32>,
    /// A case's number in its child. For a case that goes several ways, which of those cases it is.
    places: Vec<u32>,
    /// The branches that take a part of such cases, with their shares.
    sharers: Vec<(usize, f64)>,
    /// Each such case's number in each of those branches.
    shared_places: Vec<u32>,
}

impl Scatter {
    /// Also gives the children's members.
    pub(super) fn new(members: &Members, routes: Routes) -> (Self, Vec<Members>) {
        let sharers = match routes.is_complete() {
            true => Vec::new(),
            false => shares(&routes.weights(members)),
        };
        let weights = (members.weights.is_some() || !sharers.is_empty()).then(Vec::new);
        let mut children = vec![Members::new(weights); routes.branches];
        let mut sizes = vec![0; routes.branches];
        let mut scatter = Self {
            places: vec![0; members.len()],
            branch_of: routes.branch_of,
            sharers,
            shared_places: Vec::new(),
        };
        for (class, cases) in members.runs() {
            scatter.place(members, cases, &mut children, &mut sizes);
            for (child, &size) in children.iter_mut().zip(&sizes) {
                child.close_class(class, size as usize);
            }
        }
        (scatter, children)
    }

    /// Numbers these cases in their children, which so far hold `sizes`.
    fn place(
        &mut self,
        members: &Members,
        cases: Range<usize>,
        children: &mut [Members],
        sizes: &mut [u32],
    ) {
        let mut admit = |branch: usize, weight: f64| {
            children[branch]
                .weights
                .iter_mut()
                .for_each(|weights| weights.push(weight));
            sizes[branch] += 1;
            sizes[branch] - 1
        };
        for case in cases {
            let weight = members.weight(case);
            self.places[case] = match self.branch_of[case] {
                UNROUTED => {
                    let turn = self.shared_places.len() / self.sharers.len();
                    let parts = self.sharers.iter();
                    self.shared_places
                        .extend(parts.map(|&(to, share)| admit(to, weight * share)));
                    turn as u32
                }
                branch => admit(branch as usize, weight),
            };
        }
    }

    /// Each child's lists; none unless it is `wanted`. `room_for` guesses a child's part of a list.
    pub(super) fn deal(
        &self,
        lists: Vec<List>,
        wanted: &[bool],
        room_for: impl Fn(usize, &List) -> usize + Sync,
        scratch: &mut Scratch,
    ) -> Vec<Vec<List>> {
        let cells = lists.iter().map(|list| list.entries.len()).sum();
        let growing: Vec<usize> = (0..wanted.len()).filter(|&child| wanted[child]).collect();
        let mut slot_of = vec![usize::MAX; wanted.len()];
        for (slot, &child) in growing.iter().enumerate() {
            slot_of[child] = slot;
        }
        let parts = for_each_column(lists, cells, scratch, |scratch, list: List| {
            let room = |&child: &usize| scratch.spares.take(room_for(child, &list));
            let mut parts: Vec<Vec<Entry>> = growing.iter().map(room).collect();
            self.for_each_destination(&list, |child, entry| {
                if let Some(part) = parts.get_mut(slot_of[child]) {
                    part.push(entry);
                }
            });
            let column = list.column;
            scratch.spares.keep(list);
            (column, parts)
        });
        let mut dealt = vec![Vec::new(); wanted.len()];
        for (column, parts) in parts {
            for (&child, entries) in growing.iter().zip(parts) {
                dealt[child].push(List { column, entries });
            }
        }
        dealt
    }

    #[inline]
    fn for_each_destination(&self, list: &List, mut send: impl FnMut(usize, Entry)) {
        for entry in &list.entries {
            let (branch, place) = (self.branch_of[entry.case()], self.places[entry.case()]);
            if branch == UNROUTED {
                let places = &self.shared_places[place as usize * self.sharers.len()..];
                for (&(child, _), &place) in self.sharers.iter().zip(places) {
                    send(child, Entry::new(entry.rank(), place));
                }
            } else {
                send(branch as usize, Entry::new(entry.rank(), place));
            }
        }
    }
}

/// The branches that have weight, with their shares of it.
fn shares(weights: &[f64]) -> Vec<(usize, f64)> {
    let total: f64 = weights.iter().sum();
    let shares = weights.iter().map(|weight| weight / total).enumerate();
    shares.filter(|&(_, share)| share > 0.0).collect()
}

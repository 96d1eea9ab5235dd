//! The partitioner: dealing a node's cases to its children, with every list still in order.

use super::cases::Entry;
use super::routes::UNROUTED;
use super::sift::{LEAVES, sift};
use super::{Cases, List, Members, Ranking, Routes, Scratch, for_each_column};

/// A list with less room than this keeps it, and is reused. A longer one gives its memory back.
const LONG_LIST: usize = 1 << 14;

/// The memory of lists that are done with. Small nodes would otherwise spend a third of their
/// time in the allocator.
#[derive(Default)]
pub(super) struct Spares(Vec<Vec<Entry>>);

impl Spares {
    fn take(&mut self, room: usize) -> Vec<Entry> {
        match self.0.pop() {
            Some(spare) if spare.capacity() >= room => spare,
            _ => Vec::with_capacity(room),
        }
    }

    fn keep(&mut self, List { mut entries, .. }: List) {
        if (1..LONG_LIST).contains(&entries.capacity()) {
            entries.clear();
            self.0.push(entries);
        }
    }
}

/// The children's members, and where each case is among them.
pub(super) struct Division {
    pub(super) children: Vec<Members>,
    branch_of: Vec<u32>,
    /// A case's number in its child. For a case that goes several ways, where its numbers start
    /// in `shared_places`.
    places: Vec<u32>,
    /// The branches that take a part of such cases, with their shares.
    sharers: Vec<(usize, f64)>,
    shared_places: Vec<u32>,
}

impl Division {
    pub(super) fn new(members: &Members, routes: Routes) -> Self {
        let sharers = match routes.is_complete() {
            true => Vec::new(),
            false => shares(&routes.weights(members)),
        };
        let child = Members {
            weights: (members.weights.is_some() || !sharers.is_empty()).then(Vec::new),
            ..Members::default()
        };
        let mut division = Self {
            children: vec![child; routes.branches],
            places: vec![0; members.len()],
            branch_of: routes.branch_of,
            sharers,
            shared_places: Vec::new(),
        };
        let mut sizes = vec![0; routes.branches];
        let mut start = 0;
        for (label, &class) in (0..).zip(&members.classes) {
            let end = members.labels.partition_point(|&other| other <= label);
            division.place(members, start..end, &mut sizes);
            for (child, &size) in division.children.iter_mut().zip(&sizes) {
                child.close_class(class, size as usize);
            }
            start = end;
        }
        division
            .children
            .iter_mut()
            .for_each(Members::forget_unit_weights);
        division
    }

    /// Numbers these cases in their children, which so far hold `sizes`.
    fn place(&mut self, members: &Members, cases: std::ops::Range<usize>, sizes: &mut [u32]) {
        if let ([first, second], None) = (&mut *sizes, &self.children[0].weights) {
            // The usual split, with its two counters in registers.
            let (mut firsts, mut seconds) = (*first, *second);
            for (place, &branch) in self.places[cases.clone()]
                .iter_mut()
                .zip(&self.branch_of[cases])
            {
                *place = std::hint::select_unpredictable(branch == 0, firsts, seconds);
                (firsts, seconds) = (firsts + 1 - branch, seconds + branch);
            }
            return (*first, *second) = (firsts, seconds);
        }
        let mut admit = |branch: usize, weight: f64| {
            self.children[branch]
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

    /// The cases of each child that is `wanted`. The others will be leaves, and need no lists.
    pub(super) fn deal(
        mut self,
        lists: Vec<List>,
        wanted: &[bool],
        rankings: &[Ranking],
        scratch: &mut Scratch,
    ) -> Vec<Option<Cases>> {
        let dealt = match wanted {
            [false, false] => vec![lists, Vec::new()],
            _ if !wanted.contains(&true) => vec![Vec::new(); wanted.len()],
            [_, _] if self.sharers.is_empty() => self.deal_two_ways(lists, wanted, scratch),
            _ => self.deal_many_ways(lists, wanted, scratch),
        };
        let cases = |((members, mut lists), &wanted): ((Members, Vec<List>), &bool)| {
            let spent =
                |list: &mut List| !wanted || !list.varies(&rankings[list.column], members.len());
            lists
                .extract_if(.., spent)
                .for_each(|list| scratch.spares.keep(list));
            wanted.then_some(Cases { members, lists })
        };
        self.children
            .into_iter()
            .zip(dealt)
            .zip(wanted)
            .map(cases)
            .collect()
    }

    /// One child, the larger if both are wanted, inherits the lists, and the other's entries move
    /// out of them. So nothing is copied twice, and memory never doubles.
    fn deal_two_ways(
        &mut self,
        mut lists: Vec<List>,
        wanted: &[bool],
        scratch: &mut Scratch,
    ) -> Vec<Vec<List>> {
        let claim = |child: usize| (wanted[child], self.children[child].len());
        let other = usize::from(claim(1) <= claim(0));
        for (place, &branch) in self.places.iter_mut().zip(&self.branch_of) {
            *place |= u32::from(branch as usize == other) * LEAVES;
        }
        let cells = lists.iter().map(|list| list.entries.len()).sum();
        let moved = for_each_column(&mut lists, cells, scratch, |scratch, list: &mut List| {
            let room = wanted[other].then(|| self.room_for(other, list));
            let mut leavers = room.map(|room| scratch.spares.take(room));
            sift(&mut list.entries, &self.places, leavers.as_mut());
            if list.entries.capacity() >= LONG_LIST.max(list.entries.len() / 8 * 9) {
                list.entries.shrink_to_fit();
            }
            let entries = leavers.unwrap_or_default();
            List { entries, ..*list }
        });
        if other == 0 {
            vec![moved, lists]
        } else {
            vec![lists, moved]
        }
    }

    fn deal_many_ways(
        &self,
        lists: Vec<List>,
        wanted: &[bool],
        scratch: &mut Scratch,
    ) -> Vec<Vec<List>> {
        let cells = lists.iter().map(|list| list.entries.len()).sum();
        let growing: Vec<usize> = (0..wanted.len()).filter(|&child| wanted[child]).collect();
        let mut slot_of = vec![usize::MAX; wanted.len()];
        for (slot, &child) in growing.iter().enumerate() {
            slot_of[child] = slot;
        }
        let parts = for_each_column(lists, cells, scratch, |scratch, list: List| {
            let room = |&child: &usize| scratch.spares.take(self.room_for(child, &list));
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

    /// Room for a child's part of a list: exact if the list holds every case, and else a guess.
    fn room_for(&self, child: usize, list: &List) -> usize {
        let (cases, size) = (self.places.len(), self.children[child].len());
        match list.entries.len() {
            listed if listed == cases => size,
            listed => (listed.saturating_mul(size) / cases * 9 / 8 + 4)
                .min(size)
                .min(listed),
        }
    }
}

/// The branches that have weight, with their shares of it.
fn shares(weights: &[f64]) -> Vec<(usize, f64)> {
    let total: f64 = weights.iter().sum();
    let shares = weights.iter().map(|weight| weight / total).enumerate();
    shares.filter(|&(_, share)| share > 0.0).collect()
}

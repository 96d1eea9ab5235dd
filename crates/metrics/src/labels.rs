//! A list of distinct labels that can be searched.

use std::borrow::Borrow;

use crate::{Error, ErrorKind};

const MOST_LABELS: usize = 1_000;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Labels<L> {
    in_order: Vec<L>,
    /// Positions in `in_order`, sorted by their labels.
    by_value: Vec<usize>,
}

impl<L> Labels<L> {
    pub(crate) const EMPTY: Self = Self {
        in_order: Vec::new(),
        by_value: Vec::new(),
    };

    pub(crate) fn as_slice(&self) -> &[L] {
        &self.in_order
    }

    pub(crate) fn position<Q: Ord + ?Sized>(&self, label: &Q) -> Option<usize>
    where
        L: Borrow<Q>,
    {
        let compare = |&position: &usize| self.in_order[position].borrow().cmp(label);
        let rank = self.by_value.binary_search_by(compare).ok()?;
        Some(self.by_value[rank])
    }

    /// Checks that `more` labels would stay within the limit.
    pub(crate) fn check_room(&self, more: usize) -> Result<(), Error> {
        if self.in_order.len() + more <= MOST_LABELS {
            return Ok(());
        }
        let message = format!("there are more than the limit of {MOST_LABELS} classes");
        Err(Error::new(ErrorKind::Limit, message))
    }
}

impl<L: Ord> Labels<L> {
    pub(crate) fn new(labels: impl IntoIterator<Item = L>) -> Result<Self, Error> {
        let in_order: Vec<L> = labels.into_iter().take(MOST_LABELS + 1).collect();
        Self::EMPTY.check_room(in_order.len())?;
        let mut by_value: Vec<usize> = (0..in_order.len()).collect();
        by_value.sort_by_key(|&position| &in_order[position]);
        if by_value
            .windows(2)
            .any(|pair| in_order[pair[0]] == in_order[pair[1]])
        {
            return Err(Error::data("a label is listed twice"));
        }
        Ok(Self { in_order, by_value })
    }

    /// Adds a new label, and gives its position: in order if the labels are sorted, else last.
    pub(crate) fn insert(&mut self, label: L) -> usize {
        let count = self.in_order.len();
        let rank = self
            .by_value
            .partition_point(|&other| self.in_order[other] < label);
        if self.by_value.is_sorted() {
            self.in_order.insert(rank, label);
            self.by_value.push(count);
            rank
        } else {
            self.in_order.push(label);
            self.by_value.insert(rank, count);
            count
        }
    }
}

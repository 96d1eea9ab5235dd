//! One column, as two parts of a table saw it.

use crate::{Error, ErrorKind, Field};

impl Field {
    /// This field with the levels of both. Fails if their kinds differ.
    ///
    /// A list that holds the other keeps its order, and two sorted lists give a sorted one.
    /// Otherwise the other's new levels come last.
    pub fn union(&self, other: &Self) -> Result<Self, Error> {
        if self.kind() != other.kind() {
            let [ours, theirs] = [self, other].map(|it| format!("{:?}", it.kind()).to_lowercase());
            let message = format!("its kind is {ours} in one part and {theirs} in another");
            return Err(Error::new(ErrorKind::Data, message).in_column(self.name()));
        }
        let is_new = |level: &&String| self.level(level).is_none();
        let new: Vec<String> = other.levels().iter().filter(is_new).cloned().collect();
        if new.is_empty() {
            return Ok(self.clone());
        }
        let mut levels = [self.levels(), &new].concat();
        if levels.len() == other.levels().len() {
            levels = other.levels().to_vec();
        } else if self.levels().is_sorted() && other.levels().is_sorted() {
            levels.sort();
        }
        Ok(Self::new(self.name(), self.kind(), levels))
    }
}

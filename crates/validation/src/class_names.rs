//! Which class each label stands for.

use std::collections::{BTreeMap, HashMap, HashSet};

use crate::Error;
use crate::dataset::{Classes, Column};
use crate::model::{Costs, Note};
use crate::spelling::truth;

/// The classes met so far, numbered as they came. `1` and `1.0` are one class, as are `good` and
/// `good `, unless both were declared.
#[derive(Clone, Debug, Default)]
pub(crate) struct ClassNames {
    names: Vec<String>,
    declared: usize,
    numbers: HashMap<String, usize>,
    /// The classes that only a guest has named: see [`find_alike_or_add`](Self::find_alike_or_add).
    unconfirmed: HashSet<usize>,
    /// The labels that were taken for a class of another spelling.
    respelled: BTreeMap<String, usize>,
}

impl ClassNames {
    pub(crate) fn declared(names: &[String]) -> Self {
        let plain_names = names.iter().map(|name| plain(name).to_owned()).zip(0..);
        let numbers = plain_names.chain(names.iter().cloned().zip(0..)).collect();
        Self {
            names: names.to_vec(),
            declared: names.len(),
            numbers,
            ..Self::default()
        }
    }

    pub(crate) fn names(&self) -> &[String] {
        &self.names
    }

    /// The classes' numbers in the order to show them: the declared, then the rest by code point.
    pub(crate) fn order(&self) -> Vec<usize> {
        let mut order: Vec<usize> = (0..self.names.len()).collect();
        order[self.declared..].sort_by_key(|&class| &self.names[class]);
        order
    }

    pub(crate) fn find(&self, label: &str) -> Option<usize> {
        self.numbers
            .get(label)
            .or_else(|| self.numbers.get(plain(label)))
            .copied()
    }

    /// As [`find`](Self::find), for a class that the user named.
    pub(crate) fn require(&self, label: &str) -> Result<usize, Error> {
        (self.find(label).or_else(|| self.alike(label)))
            .ok_or_else(|| Error::unknown("class", label, &self.names))
    }

    /// The costs, with each class named as it is here.
    pub(crate) fn respell(&self, costs: &Costs) -> Result<Costs, Error> {
        let name = |label: &str| self.require(label).map(|class| &self.names[class]);
        costs
            .iter()
            .try_fold(Costs::new(), |costs, (actual, predicted, cost)| {
                Ok(costs.set(name(actual)?, name(predicted)?, cost))
            })
    }

    /// The one class that is the same truth in another spelling.
    fn alike(&self, label: &str) -> Option<usize> {
        let meant = truth(label)?;
        let mut alike =
            (0..self.names.len()).filter(|&class| truth(&self.names[class]) == Some(meant));
        alike.next().filter(|_| alike.next().is_none())
    }

    /// The class of a label whose spelling is the one to keep.
    pub(crate) fn find_or_add(&mut self, label: &str) -> Result<usize, Error> {
        if let Some(class) = self.find(label) {
            self.unconfirmed.remove(&class);
            return Ok(class);
        }
        let Some(class) = self.alike(label).filter(|it| self.unconfirmed.remove(it)) else {
            return self.add(label);
        };
        let guest = std::mem::replace(&mut self.names[class], plain(label).to_owned());
        self.numbers.remove(&guest);
        self.numbers.insert(plain(label).to_owned(), class);
        self.respelled.insert(guest, class);
        Ok(class)
    }

    /// The class of a guest: a label from another source than the classes, which may spell them
    /// in its own way, as `1` for `True`.
    pub(crate) fn find_alike_or_add(&mut self, label: &str) -> Result<usize, Error> {
        if let Some(class) = self.find(label) {
            return Ok(class);
        }
        if let Some(class) = self.alike(label) {
            self.respelled.insert(label.to_owned(), class);
            return Ok(class);
        }
        self.unconfirmed.insert(self.names.len());
        self.add(label)
    }

    /// Says which labels were taken for a class of another spelling, if any were.
    pub(crate) fn note(&self) -> Option<Note> {
        let pair =
            |(label, &class): (&String, &usize)| format!("`{label}` as `{}`", self.names[class]);
        let pairs: Vec<String> = self.respelled.iter().take(5).map(pair).collect();
        let more = if pairs.len() < self.respelled.len() {
            ", and so on"
        } else {
            ""
        };
        let message = format!(
            "labels spelled in two ways are one class: {}{more}",
            pairs.join(", ")
        );
        (!pairs.is_empty()).then(|| Note::new(message))
    }

    fn add(&mut self, label: &str) -> Result<usize, Error> {
        Classes::check_count(self.names.len() + 1)?;
        self.numbers
            .insert(plain(label).to_owned(), self.names.len());
        self.names.push(plain(label).to_owned());
        Ok(self.names.len() - 1)
    }
}

/// The one of `classes` that a user means by `label`, as a [`Judge`](crate::Judge) takes it: `1`
/// may stand for `1.0` or `True`.
#[doc(hidden)]
pub fn class_named<'a>(classes: &'a [String], label: &str) -> Result<&'a str, Error> {
    Ok(&classes[ClassNames::declared(classes).require(label)?])
}

/// The class of each of these rows, asking `class_of` once for each distinct label.
pub(crate) fn classes_in(
    column: &Column,
    rows: &[usize],
    mut class_of: impl FnMut(&str) -> Result<usize, Error>,
) -> Result<Vec<usize>, Error> {
    // Sorted by the cells' bits. With so few, searching is faster than hashing.
    let mut known: Vec<(u64, usize)> = Vec::new();
    let class = |&row: &usize| {
        let cell = column.cell(row);
        match known.binary_search_by_key(&cell.to_bits(), |&(bits, _)| bits) {
            Ok(found) => Ok(known[found].1),
            Err(place) => {
                let class = class_of(&column.field().format(cell))?;
                known.insert(place, (cell.to_bits(), class));
                Ok(class)
            }
        }
    };
    let classes: Result<_, Error> = rows.iter().map(class).collect();
    classes.map_err(|error| error.in_column(column.field().name()))
}

/// The label without the spaces around it, or the `.0` of a whole number.
fn plain(label: &str) -> &str {
    let label = label.trim();
    let Some((whole, fraction)) = label.split_once('.') else {
        return label;
    };
    let is_zero = !fraction.is_empty() && fraction.bytes().all(|digit| digit == b'0');
    if is_zero && whole.parse::<i64>().is_ok() {
        whole
    } else {
        label
    }
}

//! Tables, and the views that share their columns.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use clearcut_formats::{limits, text};

use crate::column::RowIndexes;
use crate::{Column, Conventions, Error, ErrorKind, Note};

/// Named, typed columns of one length, with a weight for each row. Cheap to clone.
#[derive(Clone, Debug)]
pub struct Table {
    pub(crate) columns: Arc<[Column]>,
    pub(crate) verbatim: Arc<[Column]>,
    pub(crate) texts: Arc<[Column]>,
    pub(crate) len: usize,
    weights: Option<Arc<[f64]>>,
    /// The first column, if its file gave it no name.
    pub(crate) row_names: Option<Arc<str>>,
    /// The columns that were a data frame's index, and had no name there.
    pub(crate) indexes: Arc<[String]>,
    /// The columns that a reader was told to keep.
    pub(crate) kept: Arc<[String]>,
    /// The columns that a reader was told are levels.
    pub(crate) nominal: Arc<[String]>,
    /// The last columns, if their file gave them no name and next to no cells.
    pub(crate) nearly_empty: Arc<[String]>,
    pub(crate) conventions: Arc<Conventions>,
    pub(crate) notes: Arc<[Note]>,
}

impl Table {
    pub(crate) fn new(columns: Vec<Column>) -> Result<Self, Error> {
        limits::check_columns(columns.len()).map_err(Error::of_format)?;
        let len = columns.first().map_or(0, Column::len);
        limits::check_rows(len as u64).map_err(Error::of_format)?;
        let mut names = HashSet::new();
        for column in &columns {
            let name = column.field().name();
            let fault = |message: String| Err(Error::new(ErrorKind::Data, message).in_column(name));
            if !names.insert(name) {
                return fault("two columns have this name".to_owned());
            }
            if column.len() != len {
                return fault(format!(
                    "it has {} rows, but the first column has {len}",
                    column.len()
                ));
            }
        }
        let (conventions, notes) = Default::default();
        Ok(Self {
            columns: columns.into(),
            verbatim: Arc::default(),
            texts: Arc::default(),
            len,
            weights: None,
            row_names: None,
            indexes: Arc::default(),
            kept: Arc::default(),
            nominal: Arc::default(),
            nearly_empty: Arc::default(),
            conventions,
            notes,
        })
    }

    /// The number of rows.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether there are no rows.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// The columns, in order.
    pub fn columns(&self) -> &[Column] {
        &self.columns
    }

    /// The columns that [`Reader::verbatim`](crate::Reader::verbatim) asked for, in that order.
    /// Each has its texts as
    /// levels, and only an empty cell is missing; those of a table in memory are as they were.
    pub fn verbatim(&self) -> &[Column] {
        &self.verbatim
    }

    /// The column with this name, or in another letter case if only one fits.
    pub fn column(&self, name: &str) -> Result<&Column, Error> {
        match self.text_named(name) {
            Some(text) => Ok(&self.texts[text]),
            None => Ok(&self.columns[self.position(name)?]),
        }
    }

    /// The place among [`texts`](Self::texts) of the column that this name finds, if it is there.
    fn text_named(&self, name: &str) -> Option<usize> {
        self.texts.first()?;
        let all = self.columns.iter().chain(self.texts.iter());
        let position = text::find("column", name, all.map(|column| column.field().name()));
        position.ok()?.checked_sub(self.columns.len())
    }

    /// The column to predict if none is named: the last, but for free text, a data frame's index,
    /// and any that its file gave no name and left nearly empty.
    pub fn default_target(&self) -> Option<&str> {
        let is_filled = |it: &&Column| {
            (self.nearly_empty.iter().chain(&*self.indexes)).all(|name| name != it.field().name())
        };
        let filled = self.columns.iter().filter(is_filled);
        let target = filled.max_by_key(|column| !column.is_text())?;
        Some(target.field().name())
    }

    pub(crate) fn position(&self, name: &str) -> Result<usize, Error> {
        let names = self.columns.iter().map(|column| column.field().name());
        text::find("column", name, names).map_err(Error::of_format)
    }

    /// The position of each name, without a search of all the columns for each.
    fn positions(&self, names: impl IntoIterator<Item: AsRef<str>>) -> Result<Vec<usize>, Error> {
        let own = self.columns.iter().map(|column| column.field().name());
        let exact: HashMap<&str, usize> = own.zip(0..).collect();
        let position = |name: &str| {
            exact
                .get(name)
                .copied()
                .map_or_else(|| self.position(name), Ok)
        };
        names
            .into_iter()
            .map(|name| position(name.as_ref()))
            .collect()
    }

    /// How many rows each row stands for; `None` if each stands for one.
    pub fn weights(&self) -> Option<&[f64]> {
        self.weights.as_deref()
    }

    /// How the text of this table's file became values.
    pub fn conventions(&self) -> &Conventions {
        &self.conventions
    }

    /// What reading the file turned up.
    pub fn notes(&self) -> &[Note] {
        &self.notes
    }

    /// A view of these rows, in this order, repeats allowed. It keeps every level.
    pub fn take(&self, rows: &[usize]) -> Result<Self, Error> {
        if let Some(row) = rows.iter().find(|&&row| row >= self.len) {
            let message = format!(
                "there is no row at index {row} in a table of {} rows",
                self.len
            );
            return Err(Error::new(ErrorKind::Data, message));
        }
        limits::check_rows(rows.len() as u64).map_err(Error::of_format)?;
        // Columns that shared their row indexes share the new ones too.
        let mut views: Vec<(Option<RowIndexes>, RowIndexes)> = Vec::new();
        let mut view = |column: &Column| {
            let address =
                |indexes: &Option<RowIndexes>| indexes.as_ref().map(|indexes| indexes.as_ptr());
            let known = views
                .iter()
                .position(|(old, _)| address(old) == address(&column.rows));
            let position = known.unwrap_or_else(|| {
                let stored = |&row: &usize| column.rows.as_ref().map_or(row as u32, |old| old[row]);
                views.push((column.rows.clone(), rows.iter().map(stored).collect()));
                views.len() - 1
            });
            let mut column = column.clone();
            column.rows = Some(views[position].1.clone());
            column
        };
        Ok(Self {
            columns: self.columns.iter().map(&mut view).collect(),
            verbatim: self.verbatim.iter().map(&mut view).collect(),
            texts: self.texts.iter().map(&mut view).collect(),
            len: rows.len(),
            weights: self
                .weights()
                .map(|weights| rows.iter().map(|&row| weights[row]).collect()),
            ..self.clone()
        })
    }

    /// A view of the named columns, in this order.
    pub fn select(&self, names: impl IntoIterator<Item: AsRef<str>>) -> Result<Self, Error> {
        let columns = self
            .positions(names)?
            .into_iter()
            .map(|position| self.columns[position].clone());
        let columns = Self::new(columns.collect())?.columns;
        Ok(Self {
            columns,
            ..self.clone()
        })
    }

    /// A view of all but the named columns.
    pub fn without(&self, names: impl IntoIterator<Item: AsRef<str>>) -> Result<Self, Error> {
        let mut texts: Vec<_> = self.texts.iter().cloned().map(Some).collect();
        let names = names.into_iter().filter(|name| {
            let text = self.text_named(name.as_ref());
            text.map(|text| texts[text].take()).is_none()
        });
        let gone: HashSet<usize> = self.positions(names)?.into_iter().collect();
        let kept = self
            .columns
            .iter()
            .enumerate()
            .filter(|(position, _)| !gone.contains(position));
        Ok(Self {
            columns: kept.map(|(_, column)| column.clone()).collect(),
            texts: texts.into_iter().flatten().collect(),
            ..self.clone()
        })
    }

    /// This table with one weight a row. Weights are frequencies: 2 is two rows, and 0 is none.
    pub fn with_weights(&self, weights: impl IntoIterator<Item = f64>) -> Result<Self, Error> {
        let weights: Arc<[f64]> = weights.into_iter().collect();
        let fault = |message: String| Err(Error::new(ErrorKind::Data, message));
        if weights.len() != self.len {
            return fault(format!(
                "there are {} weights for {} rows",
                weights.len(),
                self.len
            ));
        }
        if let Some(row) = weights
            .iter()
            .position(|weight| !limits::WEIGHTS.contains(weight))
        {
            let weight = weights[row];
            return fault(format!(
                "row {} has weight {weight}, not a number from 0 to 1e15",
                row + 1
            ));
        }
        let plain = weights.iter().all(|&weight| weight == 1.0);
        Ok(Self {
            weights: (!plain).then_some(weights),
            ..self.clone()
        })
    }
}

//! Dealing rows into folds for cross-validation.

mod dealing;
mod draws;
mod fingerprint;
mod groups;
mod periods;
mod repeats;
mod share;
mod strata;
#[cfg(test)]
mod tests;

use crate::{Advice, Classes, Dataset, Error, ErrorKind, Note, Target};
pub(crate) use dealing::Dealing;
use dealing::Order;
pub(crate) use fingerprint::mix;
use share::Share;

/// Weights could otherwise allow more folds than memory holds.
const MOST_FOLDS_PAST_ROWS: usize = 1_000_000;

/// A holdout is made of whole parts, so its share is met to one in this many.
const HOLDOUT_PARTS: usize = 100;

/// A dataset dealt into folds, numbered from 0. Each is held out in turn.
///
/// The deal depends on the seed and on what the rows hold, never on the order of rows or columns.
///
/// ```
/// use clearcut_dataset::{Dataset, Folds, Table};
///
/// let table = Table::builder()
///     .numeric("x", [1.0, 2.0, 3.0, 4.0])
///     .nominal("class", ["a", "a", "b", "b"])
///     .build()?;
/// let folds = Folds::stratified(&Dataset::classification(&table, "class")?, 2, 1)?;
/// for fold in 0..folds.count() {
///     assert_eq!(folds.training(fold)?.class_counts(), [1.0, 1.0]);
///     assert_eq!(folds.test(fold)?.class_counts(), [1.0, 1.0]);
/// }
/// # Ok::<(), clearcut_dataset::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Folds<T = Classes> {
    data: Dataset<T>,
    count: usize,
    /// In order of block.
    shares: Vec<Share>,
    /// Whether each fold learns only from the blocks before its own, so that the first block is
    /// never held out. If not, the blocks are the folds.
    is_forward: bool,
}

impl<T: Target> Folds<T> {
    /// Deals up to `count` folds in the way that the data asks: [by group](Dataset::grouped_by),
    /// [by time](Dataset::timed_by), in [whole rows](Dataset::in_whole_rows), or else
    /// [stratified](Self::stratified).
    ///
    /// By time, the rows are cut into one more period than there are folds, and each fold learns
    /// from the periods before its own. So a fold's training rows are not simply all the others:
    /// ask [`training`](Self::training) or [`withheld`](Self::withheld).
    pub fn deal(data: &Dataset<T>, count: usize, seed: u64) -> Result<Self, Error> {
        match &data.dealing.order {
            Order::Groups(groups) => {
                let column = &groups.columns()[0];
                let groups = groups::gather(data, column, seed);
                let count = possible_count(count, groups.len() as u64, "groups")
                    .map_err(|error| error.in_column(column.field().name()))?;
                let folds = groups::deal(data, &groups, count);
                Ok(Self::of_whole_rows(data.clone(), count, folds))
            }
            Order::Times(times) => {
                let periods = possible_count(count, data.len().max(2) as u64, "rows")? + 1;
                let ends = (1..periods).map(|period| period as f64 / periods as f64);
                periods::cut(data, &times.columns()[0], ends.collect())
                    .map(|shares| Self::forward(data.clone(), shares))
            }
            Order::Any if data.dealing.whole_rows => Self::whole_rows(data, count, seed),
            Order::Any => Self::stratified(data, count, seed),
        }
    }

    /// The folds on which a learner tunes itself. They are those of [`deal`](Self::deal), but rows
    /// that all share one group or one time are dealt as if they had none.
    pub fn inner(data: &Dataset<T>, count: usize, seed: u64) -> Result<Self, Error> {
        Self::deal(data, count, seed).or_else(|_| {
            let mut data = data.clone();
            data.dealing.order = Order::Any;
            Self::deal(&data, count, seed)
        })
    }

    /// One fold, which holds out about this `share` of the weight in the way that the data asks:
    /// whole groups, the latest rows, or else a part of every class.
    pub fn holdout(data: &Dataset<T>, share: f64, seed: u64) -> Result<Self, Error> {
        if !(share > 0.0 && share < 1.0) {
            let message = format!("the share to hold out must be between 0 and 1, not {share}");
            let advice = Advice::from("{} holds out 30% of the rows").setting_to("holdout", 0.3);
            return Err(Error::new(ErrorKind::Setting, message).with_advice(advice));
        }
        if let Order::Times(times) = &data.dealing.order {
            let shares = periods::cut(data, &times.columns()[0], vec![1.0 - share])?;
            return Ok(Self::forward(data.clone(), shares));
        }
        let parts = share.min(1.0 - share).recip().ceil() as usize;
        let Self {
            count, mut shares, ..
        } = Self::deal(data, parts.max(HOLDOUT_PARTS), seed)?;
        let taken = ((share * count as f64).round() as usize).clamp(1, count - 1);
        // A class is dealt to neighbouring parts in turn, so those held out are evenly spaced.
        let taken_before = |part: usize| (part * taken + count / 2) / count;
        for share in &mut shares {
            let part = share.fold as usize;
            share.fold = (taken_before(part + 1) - taken_before(part)) as u32;
        }
        Ok(Self::forward(data.clone(), shares))
    }

    /// Deals `count` folds, or one for each row if there are fewer rows, with every class spread
    /// evenly.
    ///
    /// Weights that are all whole are counts, so a row of weight 2 goes exactly where two such rows
    /// would, and equal rows scatter as if shuffled. If any is fractional, rows stay [whole](Self::whole_rows).
    pub fn stratified(data: &Dataset<T>, count: usize, seed: u64) -> Result<Self, Error> {
        let weights = data.predictors().weights().unwrap_or_default();
        match weights.iter().all(|weight| weight.fract() == 0.0) {
            true => Self::in_units(data, count, seed, strata::units),
            false => Self::in_units(data, count, seed, |_| 1),
        }
    }

    /// As [`stratified`](Self::stratified), but each row is one observation whatever its weight,
    /// as in a survey, and lies in one fold.
    pub fn whole_rows(data: &Dataset<T>, count: usize, seed: u64) -> Result<Self, Error> {
        Self::in_units(&data.in_whole_rows(), count, seed, |_| 1)
    }

    fn in_units(
        data: &Dataset<T>,
        count: usize,
        seed: u64,
        units: strata::Units,
    ) -> Result<Self, Error> {
        let all: u64 = (0..data.len()).map(|row| units(data.weight(row))).sum();
        let most = data.len().max(MOST_FOLDS_PAST_ROWS);
        let count = possible_count(count.min(most), all, "rows")?;
        Ok(Self::new(
            data.clone(),
            count,
            strata::deal(data, count, seed, units),
        ))
    }

    fn new(data: Dataset<T>, count: usize, mut shares: Vec<Share>) -> Self {
        shares.sort_unstable_by_key(|share| share.fold);
        Self {
            data,
            count,
            shares,
            is_forward: false,
        }
    }

    fn forward(data: Dataset<T>, shares: Vec<Share>) -> Self {
        let last = shares.iter().map(|share| share.fold).max().unwrap_or(0);
        Self {
            is_forward: true,
            ..Self::new(data, last as usize, shares)
        }
    }

    fn of_whole_rows(data: Dataset<T>, count: usize, folds: impl IntoIterator<Item = u32>) -> Self {
        let shares = (0..)
            .zip(folds)
            .map(|(row, fold)| Share::whole(&data, row, fold))
            .collect();
        Self::new(data, count, shares)
    }

    /// Deals `count` folds, or one for each group if there are fewer groups. Rows with one value
    /// in `column` stay together, as do those with none, and classes are spread as evenly as that
    /// allows. The column is left out of every fold.
    pub fn grouped(
        data: &Dataset<T>,
        column: &str,
        count: usize,
        seed: u64,
    ) -> Result<Self, Error> {
        Self::deal(&data.grouped_by(column)?, count, seed)
    }

    /// One fold for each value of `column`, in order of value. The column is left out of every
    /// fold.
    pub fn given(data: &Dataset<T>, column: &str) -> Result<Self, Error> {
        let cells = data.predictors().column(column)?.cells();
        Self::by_value(data.without([column])?, &cells).map_err(|error| error.in_column(column))
    }

    /// One fold for each distinct number, in order, given one number for each row of `data`.
    pub fn numbered(data: &Dataset<T>, numbers: &[usize]) -> Result<Self, Error> {
        if numbers.len() != data.len() {
            let (given, rows) = (numbers.len(), data.len());
            let message = format!("there are {given} fold numbers for {rows} rows");
            return Err(Error::new(ErrorKind::Data, message));
        }
        let values: Vec<f64> = numbers.iter().map(|&number| number as f64).collect();
        Self::by_value(data.clone(), &values)
    }

    fn by_value(data: Dataset<T>, values: &[f64]) -> Result<Self, Error> {
        let missing = values.iter().filter(|value| value.is_nan()).count();
        if missing > 0 {
            let message = format!("the fold is missing in {missing} of {} rows", values.len());
            return Err(Error::new(ErrorKind::Data, message));
        }
        let mut distinct = values.to_vec();
        distinct.sort_unstable_by(f64::total_cmp);
        distinct.dedup();
        let count = possible_count(usize::MAX, distinct.len() as u64, "distinct folds")?;
        let fold_of = |value: &f64| distinct.partition_point(|other| other < value) as u32;
        Ok(Self::of_whole_rows(data, count, values.iter().map(fold_of)))
    }

    /// The number of folds.
    pub fn count(&self) -> usize {
        self.count
    }

    /// All the rows, without any column that gave the groups or folds.
    pub fn data(&self) -> &Dataset<T> {
        &self.data
    }

    /// How much of each row's weight this fold holds out, to be tested on.
    pub fn held_out(&self, fold: usize) -> Vec<f64> {
        let block = fold.saturating_add(self.is_forward.into());
        self.weights_in(&self.shares[self.start_of(block)..self.start_of(block.saturating_add(1))])
    }

    /// How much of each row's weight this fold must not learn from: what it holds out and, by
    /// time, all that is later or has no time. The rest is for training.
    pub fn withheld(&self, fold: usize) -> Vec<f64> {
        if !self.is_forward {
            return self.held_out(fold);
        }
        self.rest_of(self.weights_in(&self.shares[..self.start_of(fold.saturating_add(1))]))
    }

    /// The weight that no fold holds out. It is 0 but for a holdout and for folds by time.
    #[doc(hidden)]
    pub fn never_held_out(&self) -> f64 {
        match self.is_forward {
            true => (self.rest_of(self.weights_in(&self.shares[self.start_of(1)..])))
                .iter()
                .sum(),
            false => 0.0,
        }
    }

    fn start_of(&self, block: usize) -> usize {
        self.shares
            .partition_point(|share| (share.fold as usize) < block)
    }

    fn weights_in(&self, shares: &[Share]) -> Vec<f64> {
        let mut weights = vec![0.0; self.data.len()];
        for share in shares {
            weights[share.row as usize] += share.weight;
        }
        weights
    }

    fn rest_of(&self, mut weights: Vec<f64>) -> Vec<f64> {
        for (row, weight) in weights.iter_mut().enumerate() {
            *weight = self.data.weight(row) - *weight;
        }
        weights
    }

    /// A view of what is left to learn from when this fold is held out.
    pub fn training(&self, fold: usize) -> Result<Dataset<T>, Error> {
        self.view(fold, self.rest_of(self.withheld(fold)))
    }

    /// A view of what this fold holds out.
    pub fn test(&self, fold: usize) -> Result<Dataset<T>, Error> {
        self.view(fold, self.held_out(fold))
    }

    fn view(&self, fold: usize, weights: Vec<f64>) -> Result<Dataset<T>, Error> {
        if fold >= self.count {
            let message = format!("there is no fold at index {fold} of {}", self.count);
            return Err(Error::new(ErrorKind::Setting, message));
        }
        let (rows, weights): (Vec<usize>, Vec<f64>) = (weights.into_iter().enumerate())
            .filter(|&(_, weight)| weight > 0.0)
            .unzip();
        let view = self.data.take(&rows)?;
        match self.data.predictors().weights() {
            Some(_) => view.with_weights(weights),
            None => Ok(view),
        }
    }

    /// A warning for each class that is tested on a model that never saw it, and for any rows that
    /// have no time; and a note on free text that repeats from one fold to another.
    pub fn notes(&self) -> Vec<Note> {
        let classes = self.data.target().levels();
        let mut home = vec![None; classes.len().max(1)];
        let mut spread = vec![false; home.len()];
        for share in &self.shares {
            let class = self.data.target.stratum(share.row as usize) as usize;
            spread[class] |= *home[class].get_or_insert(share.fold) != share.fold;
        }
        let warning = |(class, name): (usize, &String)| {
            let (is_unseen, cause) = match self.is_forward {
                true => (
                    home[class]? > 0,
                    "is in no training row when first held out",
                ),
                false => (
                    home[class].is_some() && !spread[class],
                    "is in only one fold",
                ),
            };
            is_unseen.then(|| {
                Note::warning(format!(
                    "class `{name}` {cause}, so the model tested on it has never seen it"
                ))
            })
        };
        let unseen = classes.iter().enumerate().filter_map(warning);
        let undated = match &self.data.dealing.order {
            Order::Times(times) if self.is_forward => periods::note_on_gaps(&times.columns()[0]),
            _ => None,
        };
        let repeats = repeats::notes(self.data.predictors(), &self.shares);
        unseen.chain(undated).chain(repeats).collect()
    }
}

fn possible_count(wanted: usize, available: u64, things: &str) -> Result<usize, Error> {
    if wanted < 2 {
        let message = format!("cross-validation needs at least 2 folds, not {wanted}");
        let advice = Advice::from("use {} or more").setting_to("folds", 2);
        return Err(Error::new(ErrorKind::Setting, message).with_advice(advice));
    }
    if available < 2 {
        let message = format!("cross-validation needs at least 2 {things}, and there is only one");
        return Err(Error::new(ErrorKind::Data, message));
    }
    Ok(wanted.min(available.min(u32::MAX.into()) as usize))
}

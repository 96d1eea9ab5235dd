//! What each column holds, and what looks wrong.

pub(crate) mod examine;
pub(crate) mod finding;
pub(crate) mod giveaway;
pub(crate) mod identifier;
pub(crate) mod information;
mod look_alike;
mod near_copy;
pub(crate) mod target_summary;
mod tiny_class;

use rayon::prelude::*;
use serde::Serialize;

use crate::classes::as_classes;
use crate::{Column, Dataset, Error, Kind, Table, Task};
use examine::{Examiner, LeakTest, Spread};
use finding::{Finding, FindingKind};
use identifier::Integers;
use information::Information;
use near_copy::RankedSample;
use target_summary::TargetSummary;

const TOP_LEVELS: usize = 5;

/// A summary of each column of a table, with findings. Levels are counted by their rows' weights,
/// and missing cells one by one.
///
/// ```
/// use clearcut_dataset::{FindingKind, Profile, Table};
///
/// let sky = ["sunny", "sunny", "sunny", "sunny", "runny"];
/// let profile = Profile::new(&Table::builder().nominal("sky", sky).build()?, None)?;
/// assert_eq!(profile.findings()[0].kind(), FindingKind::LookAlike);
/// # Ok::<(), clearcut_dataset::Error>(())
/// ```
#[derive(Clone, Debug, Serialize)]
pub struct Profile {
    rows: usize,
    columns: Vec<ColumnProfile>,
    findings: Vec<Finding>,
    #[serde(skip_serializing_if = "Option::is_none")]
    target_summary: Option<TargetSummary>,
    #[serde(skip_serializing_if = "Option::is_none")]
    positive: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    information: Vec<Information>,
}

/// A summary of one column.
#[derive(Clone, Debug, Serialize)]
pub struct ColumnProfile {
    name: String,
    kind: Kind,
    missing: usize,
    distinct: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    range: Option<(f64, f64)>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    top_levels: Vec<(String, f64)>,
}

impl Profile {
    /// Looks at every column. The findings about classes need a `target`.
    pub fn new(table: &Table, target: Option<&str>) -> Result<Self, Error> {
        Ok(Self::with_findings(table, table.findings(target)?))
    }

    /// Looks at every column, with `target` as classes or as a number.
    pub fn for_task(table: &Table, target: &str, task: Task) -> Result<Self, Error> {
        let mut profile = Self::with_findings(table, table.findings_for_task(target, task)?);
        if task == Task::Regression {
            let numbers = table.column(target)?.to_numbers()?;
            profile.target_summary = Some(TargetSummary::new(&numbers, table.weights())?);
        }
        Ok(profile)
    }

    fn with_findings(table: &Table, findings: Vec<Finding>) -> Self {
        let summarise = |column| ColumnProfile::new(column, table.weights());
        Self {
            rows: table.len(),
            columns: map_columns(table, summarise),
            findings,
            target_summary: None,
            positive: None,
            information: Vec::new(),
        }
    }

    /// Also ranks the columns of `data`, which is made of the same table, by their information value
    /// for the `positive` class against the rest, and finds near-leaks. Identifiers are left out.
    /// Without rows on both sides there is no ranking.
    pub fn with_information(mut self, data: &Dataset, positive: &str) -> Result<Self, Error> {
        let class = data.target().level(positive);
        let class = class.ok_or_else(|| Error::unknown("class", positive, data.classes()))?;
        let is_positive = |&label: &u32| label as usize == class;
        if data.labels().iter().all(is_positive) || !data.labels().iter().any(is_positive) {
            return Ok(self);
        }
        let identifiers = self
            .findings
            .iter()
            .filter(|it| it.is_left_out())
            .map(Finding::column);
        let columns = data.predictors().without(identifiers)?;
        self.information = map_columns(&columns, |column| Information::new(column, data, class));
        self.information
            .sort_by(|a, b| b.information_value().total_cmp(&a.information_value()));
        for near_leak in Information::near_leaks(&self.information, positive) {
            let says_more = |it: &Finding| {
                it.kind() == FindingKind::GivesClassAway && it.column() == near_leak.column()
            };
            if !self.findings.iter().any(says_more) {
                self.findings.push(near_leak);
            }
        }
        self.positive = Some(positive.to_owned());
        Ok(self)
    }

    /// The class that the [`information`](Self::information) is about.
    pub fn positive(&self) -> Option<&str> {
        self.positive.as_deref()
    }

    /// The columns by their information value, highest first, if that was asked for.
    pub fn information(&self) -> &[Information] {
        &self.information
    }

    /// Where the target's values lie, if it was taken as a number.
    pub fn target_summary(&self) -> Option<&TargetSummary> {
        self.target_summary.as_ref()
    }

    /// The summaries, in the table's order.
    pub fn columns(&self) -> &[ColumnProfile] {
        &self.columns
    }

    /// What looks wrong, in the table's order; and then any near-leaks.
    pub fn findings(&self) -> &[Finding] {
        &self.findings
    }
}

impl Table {
    /// What looks wrong: the findings of a [`Profile`], without the cost of its summaries.
    pub fn findings(&self, target: Option<&str>) -> Result<Vec<Finding>, Error> {
        let classes = target
            .map(|name| as_classes(self.column(name)?))
            .transpose()?;
        let sample = classes
            .as_ref()
            .and_then(|classes| giveaway::Sample::new(classes, self.weights()));
        Ok(self.examine(classes.as_ref(), sample.map(LeakTest::Classes)))
    }

    /// As [`findings`](Self::findings), with `target` as classes or as a number.
    #[doc(hidden)]
    pub fn findings_for_task(&self, target: &str, task: Task) -> Result<Vec<Finding>, Error> {
        if task == Task::Classification {
            return self.findings(Some(target));
        }
        let numbers = self.column(target)?.to_numbers()?;
        let sample = RankedSample::new(&numbers.cells(), self.weights());
        Ok(self.examine(Some(&numbers), Some(LeakTest::Numbers(sample))))
    }

    fn examine(&self, target: Option<&Column>, leak_test: Option<LeakTest>) -> Vec<Finding> {
        let examiner = Examiner {
            leak_test,
            row_names: self.row_names.as_deref(),
            indexes: &self.indexes,
            kept: &self.kept,
        };
        let counts = |column: &Column| level_counts(column, self.weights());
        let examine = |column: &Column| match target {
            // A numeric target has no levels, and so none of these findings.
            Some(target) if target.field().name() == column.field().name() => {
                examine::classes(target.field(), &counts(target))
            }
            _ if column.is_text() => Vec::new(),
            _ if column.field().kind() == Kind::Numeric => {
                let integers = Integers::of(&column.cells(), self.weights());
                examiner.predictor(column, Spread::Numbers(&integers))
            }
            _ => examiner.predictor(column, Spread::Levels(&counts(column))),
        };
        map_columns(self, examine).concat()
    }
}

/// Starts no thread for a small table.
fn map_columns<'a, T: Send>(
    table: &'a Table,
    map: impl Fn(&'a Column) -> T + Send + Sync,
) -> Vec<T> {
    if table.len() * table.columns().len() < 1 << 16 {
        table.columns().iter().map(map).collect()
    } else {
        table.columns().par_iter().map(map).collect()
    }
}

pub(crate) fn level_counts(column: &Column, weights: Option<&[f64]>) -> Vec<f64> {
    let mut counts = vec![0.0; column.field().levels().len()];
    for (row, &code) in column.codes().unwrap_or_default().iter().enumerate() {
        if let Some(count) = counts.get_mut(code as usize) {
            *count += weights.map_or(1.0, |weights| weights[row]);
        }
    }
    counts
}

impl ColumnProfile {
    fn new(column: &Column, weights: Option<&[f64]>) -> Self {
        let field = column.field();
        let mut cells = column.cells().into_owned();
        cells.retain(|cell| !cell.is_nan());
        let missing = column.len() - cells.len();
        cells.sort_unstable_by(f64::total_cmp);
        cells.dedup();
        let mut levels: Vec<(&String, f64)> = field
            .levels()
            .iter()
            .zip(level_counts(column, weights))
            .collect();
        levels.sort_by(|a, b| b.1.total_cmp(&a.1));
        let top = levels
            .into_iter()
            .take(TOP_LEVELS)
            .filter(|(_, count)| *count > 0.0);
        let range = cells.first().copied().zip(cells.last().copied());
        Self {
            name: field.name().to_owned(),
            kind: field.kind(),
            missing,
            distinct: cells.len(),
            range: range.filter(|_| field.kind().is_ordered()),
            top_levels: top.map(|(level, count)| (level.clone(), count)).collect(),
        }
    }

    /// The column's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// What it holds.
    pub fn kind(&self) -> Kind {
        self.kind
    }

    /// How many cells are missing.
    pub fn missing(&self) -> usize {
        self.missing
    }

    /// How many different values there are.
    pub fn distinct(&self) -> usize {
        self.distinct
    }

    /// The lowest and highest cell, for [`Field::format`](crate::Field::format), if cells have an order.
    pub fn range(&self) -> Option<(f64, f64)> {
        self.range
    }

    /// The five commonest levels with their counts, commonest first.
    pub fn top_levels(&self) -> &[(String, f64)] {
        &self.top_levels
    }
}

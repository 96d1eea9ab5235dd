//! Rules as data, and a list of them as a model.

mod classifier;
mod explain;
mod file;
mod listed;
mod rule;
mod text;

use std::sync::Arc;

use crate::binding::Binding;
use crate::dataset::Table;
use crate::inputs::Inputs;
use crate::{Classifier, Condition, Error, ErrorKind, Row, Schema};
pub use listed::ListedRule;
pub use rule::Rule;

/// A model's rules, which are a [`Classifier`](crate::Classifier) in their own right. Cheap to clone.
/// A regressor's rules only describe it: scoring or saving them is an error.
///
/// `Display` lays them out for reading, and with `{:#}` leaves out the
/// [empty](ListedRule::is_empty) ones. `Serialize` gives every figure of every rule, for other
/// programs; [`save`](crate::ClassifierExt::save) writes a model file.
#[derive(Clone, Debug)]
pub struct RuleList {
    title: String,
    schema: Schema,
    rules: Arc<[Rule]>,
    order: Order,
}

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Order {
    FirstMatch,
    Exclusive,
}

impl RuleList {
    /// Rules that do not overlap, such as the paths to a tree's leaves. A row that meets several in
    /// part, through a missing value, gets their probabilities in those proportions.
    ///
    /// Fails unless every rule's columns and counts fit the schema.
    pub fn exclusive(schema: Schema, rules: Vec<Rule>) -> Result<Self, Error> {
        Self::checked("Rules of a tree", schema, rules, Order::Exclusive)
    }

    /// Rules of which the first that a row meets decides. Each one's counts are those of the
    /// training rows that it was the first to take.
    ///
    /// Fails unless the rules fit the schema; the last, and no other, is a default with no conditions;
    /// and every condition has a missing share of 0 or 1, and neither stand-ins nor undecided levels.
    pub fn ordered(schema: Schema, rules: Vec<Rule>) -> Result<Self, Error> {
        let fault = |message| Err(Error::new(ErrorKind::Model, message));
        let default = rules.iter().position(|rule| rule.conditions().is_empty());
        if default.is_none_or(|default| default + 1 != rules.len()) {
            return fault("an ordered list must end with its only default rule");
        }
        let all_or_nothing = |condition: &Condition| {
            condition.is_plain() && [0.0, 1.0].contains(&condition.missing_share())
        };
        if !rules.iter().flat_map(Rule::conditions).all(all_or_nothing) {
            return fault(
                "a condition of an ordered list must be either met or not by a missing value",
            );
        }
        Self::checked("Ordered rule list", schema, rules, Order::FirstMatch)
    }

    fn checked(title: &str, schema: Schema, rules: Vec<Rule>, order: Order) -> Result<Self, Error> {
        rules.iter().try_for_each(|rule| rule.check(&schema))?;
        Ok(Self {
            title: title.to_owned(),
            schema,
            rules: rules.into(),
            order,
        })
    }

    /// Sets the [title](crate::Classifier::title).
    #[must_use]
    pub fn with_title(self, title: impl Into<String>) -> Self {
        Self {
            title: title.into(),
            ..self
        }
    }

    /// Whether the first rule that matches decides. If not, no two rules overlap.
    pub fn is_ordered(&self) -> bool {
        self.order == Order::FirstMatch
    }

    /// The rules, in order, with their figures.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = ListedRule<'_>> + DoubleEndedIterator {
        (0..self.rules.len()).map(|index| ListedRule::new(self, index))
    }

    /// The rule with this index, counting from 0.
    pub fn get(&self, index: usize) -> Option<ListedRule<'_>> {
        (index < self.rules.len()).then(|| ListedRule::new(self, index))
    }

    /// For each row, the index of each rule that has a say on it, and how much of the row that
    /// takes. It tries every rule, so ask [`fired_rules`](crate::Model::fired_rules) first.
    #[doc(hidden)]
    pub fn shares(&self, table: &Table) -> Result<Vec<Vec<(usize, f64)>>, Error> {
        let inputs = Inputs::new(&self.schema, self.schema.task(), self.used_columns())?;
        let mut shares = vec![Vec::new(); table.len()];
        Binding::new(&inputs, table)?.for_each_block(&mut shares, 1, |rows, out| {
            for (row, shares) in out.iter_mut().enumerate() {
                shares.extend(self.matches(rows.row(row)));
            }
            0
        });
        Ok(shares)
    }

    /// For each row and the rule that [fired](crate::Model::fired_rules) for it, why it counts as
    /// meeting a condition that is not true of it, such as "age is missing, so the surrogate income
    /// decided". `None` if it meets the rule as printed.
    #[doc(hidden)]
    pub fn excuses(
        &self,
        table: &Table,
        fired: &[Option<usize>],
    ) -> Result<Vec<Option<String>>, Error> {
        let inputs = Inputs::new(&self.schema, self.schema.task(), self.used_columns())?;
        let rule = |row: usize| self.rules.get((*fired.get(row)?)?);
        let mut all = Vec::from_iter((0..table.len()).map(|row| (rule(row), None)));
        Binding::new(&inputs, table)?.for_each_block(&mut all, 1, |rows, out| {
            for (row, (rule, excuses)) in out.iter_mut().enumerate() {
                let conditions = rule.iter().flat_map(|rule| rule.conditions());
                let each = conditions.filter_map(|condition| condition.excuse(rows.row(row)));
                *excuses = each.reduce(|all, next| format!("{all}; {next}"));
            }
            0
        });
        Ok(all.into_iter().map(|(_, excuses)| excuses).collect())
    }

    fn conditions(&self) -> impl Iterator<Item = &Condition> {
        self.rules.iter().flat_map(Rule::conditions)
    }

    /// The index of each rule that has a say on this row, and how much of the row it takes.
    fn matches(&self, row: Row<'_>) -> impl Iterator<Item = (usize, f64)> {
        let shares = self
            .rules
            .iter()
            .map(move |rule| rule.share(row))
            .enumerate();
        let most = if self.is_ordered() { 1 } else { usize::MAX };
        shares.filter(|&(_, share)| share > 0.0).take(most)
    }
}

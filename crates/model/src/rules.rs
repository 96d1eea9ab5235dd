//! Rules as data.

use std::fmt;
use std::ops::Bound;

use crate::{Condition, Schema, Size, Test};

/// Conditions that must all hold, with the class counts of the training rows that they took.
#[derive(Clone, Debug, PartialEq)]
pub struct Rule {
    conditions: Vec<Condition>,
    counts: Vec<f64>,
}

impl Rule {
    /// A rule with these conditions and one count for each class.
    pub fn new(conditions: Vec<Condition>, counts: Vec<f64>) -> Self {
        Self { conditions, counts }
    }

    /// The conditions.
    pub fn conditions(&self) -> &[Condition] {
        &self.conditions
    }

    /// The training weight of each class.
    pub fn counts(&self) -> &[f64] {
        &self.counts
    }
}

/// A model's rules.
#[derive(Clone, Debug)]
pub struct RuleList {
    schema: Schema,
    rules: Vec<Rule>,
}

impl RuleList {
    /// Rules that do not overlap, such as the paths to a tree's leaves.
    pub fn exclusive(schema: Schema, rules: Vec<Rule>) -> Self {
        Self { schema, rules }
    }

    /// The rules, in order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &Rule> {
        self.rules.iter()
    }

    pub(crate) fn size(&self) -> Size {
        Size::default().with_rules(
            self.rules.len(),
            self.iter().map(|rule| rule.conditions.len()).sum(),
        )
    }

    pub(crate) fn landmarks(&self, column: usize) -> Vec<f64> {
        let conditions = self
            .iter()
            .flat_map(Rule::conditions)
            .filter(|condition| condition.column() == column);
        let bounds = conditions.flat_map(|condition| match condition.test() {
            Test::Interval { low, high } => [*low, *high],
            Test::Levels { .. } => [Bound::Unbounded; 2],
        });
        bounds
            .filter_map(|bound| match bound {
                Bound::Included(cell) | Bound::Excluded(cell) => Some(cell),
                Bound::Unbounded => None,
            })
            .collect()
    }
}

impl fmt::Display for RuleList {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.iter().try_for_each(|rule| {
            let conditions: Vec<String> =
                rule.conditions.iter().map(Condition::to_string).collect();
            let class = self
                .schema
                .decide(&self.schema.probabilities_of(&rule.counts));
            writeln!(
                f,
                "if {} then {}",
                conditions.join(" and "),
                self.schema.classes()[class]
            )
        })
    }
}

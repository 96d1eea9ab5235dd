//! What a fitted model must do, and what it may say of itself.

use std::fmt::Debug;

use serde::Serialize;

use crate::{Chart, Diagram, Error, Formula, Note, Row, Rows, RuleList, Saved, Schema, Working};

/// A fitted model. This is the side that an algorithm implements: four methods, and whichever
/// descriptions suit it. Callers use [`ClassifierExt`](crate::ClassifierExt).
pub trait Classifier: Debug + Send + Sync {
    /// What sort of model this is, in a few words, such as "C4.5 decision tree".
    fn title(&self) -> &str;

    /// Its columns, classes and rule of decision.
    fn schema(&self) -> &Schema;

    /// Overwrites `probabilities` with one for each class, without allocating. They sum to one,
    /// or are all zero if no class is possible, in which case callers answer with the priors.
    fn score_row(&self, row: Row<'_>, probabilities: &mut [f64]);

    /// What a model file must hold beside the schema. [`Load`](crate::Load) reads it back.
    fn encode(&self) -> Result<Saved, Error>;

    /// Scores a block, row after row in `probabilities`. Override it where that is faster.
    fn score_rows(&self, rows: Rows<'_>, probabilities: &mut [f64]) {
        let classes = self.schema().classes().len();
        for (row, probabilities) in probabilities.chunks_mut(classes).enumerate() {
            self.score_row(rows.row(row), probabilities);
        }
    }

    /// The columns that it reads, in ascending order. Rows to score need only these; the other
    /// cells of a [`Row`] are missing.
    fn used_columns(&self) -> Vec<usize> {
        (0..self.schema().fields().len()).collect()
    }

    /// How large it is.
    fn size(&self) -> Size {
        self.rules()
            .map_or_else(Size::default, |rules| rules.size())
    }

    /// What its reader should know, such as why a tree is only a root.
    fn notes(&self) -> Vec<Note> {
        Vec::new()
    }

    /// Its tables and figures, beside any diagram or rules.
    fn working(&self) -> Option<Working> {
        None
    }

    /// Its nodes and edges.
    fn diagram(&self) -> Option<Diagram> {
        None
    }

    /// Its rules.
    fn rules(&self) -> Option<RuleList> {
        None
    }

    /// The index in [`rules`](Self::rules) of the one rule that decides this row, if one does.
    fn rule_for(&self, _row: Row<'_>) -> Option<usize> {
        None
    }

    /// How it scores a row, for writing as SQL. Unless overridden, its rules say how.
    fn formula(&self) -> Option<Formula> {
        self.rules().as_ref().map(Formula::of_rules)
    }

    /// Its charts, such as per-class distributions or error against size.
    fn charts(&self) -> Vec<Chart> {
        Vec::new()
    }

    /// How much each column of the schema matters, on a scale of the model's own.
    fn importances(&self) -> Option<Vec<f64>> {
        None
    }

    /// The arithmetic or the path behind this row's probabilities.
    fn explain_row(&self, _row: Row<'_>) -> Option<Working> {
        None
    }

    /// Values of a column of numbers or dates such that the answer changes at most once between
    /// neighbours: a tree's thresholds, or a grid over a density. Explanations search them.
    fn landmarks(&self, column: usize) -> Vec<f64> {
        self.rules()
            .map_or_else(Vec::new, |rules| rules.landmarks(column))
    }
}

macro_rules! delegate_classifier {
    ($(fn $name:ident(&self $(, $argument:ident: $type:ty)*) $(-> $result:ty)?;)*) => {
        impl<C: Classifier + ?Sized> Classifier for &C {
            $(fn $name(&self $(, $argument: $type)*) $(-> $result)? { (**self).$name($($argument),*) })*
        }

        impl<C: Classifier + ?Sized> Classifier for Box<C> {
            $(fn $name(&self $(, $argument: $type)*) $(-> $result)? { (**self).$name($($argument),*) })*
        }
    };
}

delegate_classifier! {
    fn title(&self) -> &str;
    fn schema(&self) -> &Schema;
    fn score_row(&self, row: Row<'_>, probabilities: &mut [f64]);
    fn encode(&self) -> Result<Saved, Error>;
    fn score_rows(&self, rows: Rows<'_>, probabilities: &mut [f64]);
    fn used_columns(&self) -> Vec<usize>;
    fn size(&self) -> Size;
    fn notes(&self) -> Vec<Note>;
    fn working(&self) -> Option<Working>;
    fn diagram(&self) -> Option<Diagram>;
    fn rules(&self) -> Option<RuleList>;
    fn rule_for(&self, row: Row<'_>) -> Option<usize>;
    fn formula(&self) -> Option<Formula>;
    fn charts(&self) -> Vec<Chart>;
    fn importances(&self) -> Option<Vec<f64>>;
    fn explain_row(&self, row: Row<'_>) -> Option<Working>;
    fn landmarks(&self, column: usize) -> Vec<f64>;
}

/// A model's size, by whichever measures apply to it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Size {
    #[serde(skip_serializing_if = "Option::is_none")]
    leaves: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    rules: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    conditions: Option<usize>,
}

impl Size {
    /// Sets the number of leaves.
    #[must_use]
    pub fn with_leaves(self, leaves: usize) -> Self {
        Self {
            leaves: Some(leaves),
            ..self
        }
    }

    /// Sets the number of rules, and of the conditions in them all.
    #[must_use]
    pub fn with_rules(self, rules: usize, conditions: usize) -> Self {
        Self {
            rules: Some(rules),
            conditions: Some(conditions),
            ..self
        }
    }

    /// The number of leaves.
    pub fn leaves(&self) -> Option<usize> {
        self.leaves
    }

    /// The number of rules, with any default rule.
    pub fn rules(&self) -> Option<usize> {
        self.rules
    }

    /// The number of conditions in all rules. A set of levels or an interval counts once.
    pub fn conditions(&self) -> Option<usize> {
        self.conditions
    }
}

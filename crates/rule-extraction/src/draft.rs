//! A rule while it is being worked on.

use std::sync::Arc;

use crate::bits::Bits;
use crate::price::{Prices, question_bits};
use crate::question::Question;
use crate::sample::Sample;

/// A question with the rows that meet it, and its description length.
#[derive(Debug)]
pub(crate) struct Clause {
    pub(crate) question: Question,
    pub(crate) rows: Bits,
    pub(crate) bits: f64,
}

impl Clause {
    pub(crate) fn new(question: Question, sample: &Sample) -> Arc<Self> {
        let coded = &sample.columns[question.column];
        Arc::new(Self {
            rows: question.rows(coded),
            bits: question_bits(&question, coded),
            question,
        })
    }
}

/// Clauses on different columns, and the class that they answer.
#[derive(Clone, Debug)]
pub(crate) struct Draft {
    pub(crate) clauses: Vec<Arc<Clause>>,
    pub(crate) class: usize,
}

impl Draft {
    /// The rows that meet every clause.
    pub(crate) fn rows(&self, sample: &Sample) -> Bits {
        let mut rows = Bits::all(sample.len());
        self.clauses
            .iter()
            .for_each(|clause| rows.intersect(&clause.rows));
        rows
    }

    /// The rows that meet every clause, and those that fail at most one.
    pub(crate) fn rows_and_near_misses(&self, sample: &Sample) -> (Bits, Bits) {
        Bits::in_all_and_nearly(sample.len(), self.clauses.iter().map(|clause| &clause.rows))
    }

    pub(crate) fn price(&self, prices: &Prices) -> f64 {
        prices.rule
            + self
                .clauses
                .iter()
                .map(|clause| prices.of_question(clause.bits))
                .sum::<f64>()
    }
}

//! A row that may reach several leaves: each step hands its weight down to the next branches.

use clearcut_model::Branch;

use super::condition::share;
use super::first_match::{children, verdict};
use super::inputs::Inputs;
use super::query::{Query, Value};
use super::syntax::chain;
use super::{decision, names};

/// A step weighs at most this many branches, and leaves are added up once this many are waiting,
/// so that a tree of any breadth fits in an engine's columns.
const BRANCHES_IN_A_STEP: usize = 400;

/// Adds the steps, and returns the names of the answer and of each probability.
pub(super) fn write(query: &mut Query, inputs: &Inputs<'_>, branches: &[Branch]) -> Vec<String> {
    let children = children(branches);
    let mut totals = Totals::new(inputs);
    // Taking the latest first finishes one part of a broad tree before starting the next.
    let mut ready = children[0].clone();
    while !ready.is_empty() {
        let batch = ready.split_off(ready.len().saturating_sub(BRANCHES_IN_A_STEP));
        let mut values = Vec::new();
        if totals.waiting.len() >= BRANCHES_IN_A_STEP / 2 {
            values = totals.add_up();
        }
        for number in batch {
            let branch = &branches[number - 1];
            values.push(weight(inputs, number, branch));
            ready.extend(&children[number]);
            totals
                .waiting
                .extend(branch.probabilities().map(|shares| (number, shares)));
        }
        query.step(
            "the row's weight on each branch; a missing value divides it",
            values,
        );
    }
    query.step(
        "each class's probabilities at the leaves, by those weights",
        totals.add_up(),
    );
    let totals: Vec<String> = totals
        .names
        .into_iter()
        .map(|name| name.unwrap_or("0".into()))
        .collect();
    decision::write(query, inputs, &totals)
}

fn weight(inputs: &Inputs<'_>, number: usize, branch: &Branch) -> Value {
    let parent = branch
        .parent()
        .map(|parent| format!("branch_{}", parent + 1));
    let shares = branch
        .conditions()
        .iter()
        .map(|condition| share(inputs, condition));
    let mut factors: Vec<String> = parent.into_iter().chain(shares).collect();
    if factors.is_empty() {
        factors.push(inputs.dialect.number(1.0));
    }
    let conditions: Vec<String> = branch
        .conditions()
        .iter()
        .map(ToString::to_string)
        .collect();
    let mut remark = conditions.join(" and ");
    if let Some(probabilities) = branch.probabilities() {
        remark = format!("{remark}: {}", verdict(inputs.schema, probabilities));
    }
    Value::new(format!("branch_{number}"), chain(&factors, " * ")).with_remark(remark)
}

/// Each class's running total.
struct Totals<'a> {
    inputs: &'a Inputs<'a>,
    /// The name of each total so far, if any leaf has added to it.
    names: Vec<Option<String>>,
    /// Leaves that are weighed but not yet added.
    waiting: Vec<(usize, &'a [f64])>,
    rounds: usize,
}

impl<'a> Totals<'a> {
    fn new(inputs: &'a Inputs<'a>) -> Self {
        Self {
            inputs,
            names: vec![None; inputs.schema.classes().len()],
            waiting: Vec::new(),
            rounds: 0,
        }
    }

    fn add_up(&mut self) -> Vec<Value> {
        let prefix = match self.rounds {
            0 => "score".to_owned(),
            rounds => format!("round{rounds}_score"),
        };
        let mut values = Vec::new();
        for (class, name) in names::per_class(&prefix, self.inputs.schema)
            .into_iter()
            .enumerate()
        {
            let term = |&(number, probabilities): &(usize, &[f64])| match probabilities[class] {
                0.0 => None,
                1.0 => Some(format!("branch_{number}")),
                share => Some(format!(
                    "branch_{number} * {}",
                    self.inputs.dialect.number(share)
                )),
            };
            let mut terms: Vec<String> = self.waiting.iter().filter_map(term).collect();
            if !terms.is_empty() {
                terms.extend(self.names[class].replace(name.clone()));
                values.push(Value::new(name, chain(&terms, " + ")));
            }
        }
        self.waiting.clear();
        self.rounds += 1;
        values
    }
}

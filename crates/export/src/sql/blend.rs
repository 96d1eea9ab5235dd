//! A row that may reach several leaves: each step hands its weight down to the next branches.

use clearcut_model::Branch;

use super::condition::share;
use super::first_match::{children, verdict};
use super::inputs::Inputs;
use super::query::{Query, Value};
use super::syntax::chain;
use super::{decision, names};

/// A deeper tree goes down several levels a step, repeating their conditions, to save steps.
const DEEPEST_WITH_A_STEP_A_LEVEL: usize = 16;
const MOST_LEVELS_IN_A_STEP: usize = 8;

/// A branch that is yet to be weighed, with the factors of its parent's weight.
type Pending = (usize, Vec<String>);

/// Adds the steps, and returns the names of the answer and of each probability.
pub(super) fn write(query: &mut Query, inputs: &Inputs<'_>, branches: &[Branch]) -> Vec<String> {
    let (children, depths) = (children(branches), depths(branches));
    let deepest = depths.iter().copied().max().unwrap_or(1);
    let stride = deepest
        .div_ceil(DEEPEST_WITH_A_STEP_A_LEVEL)
        .min(MOST_LEVELS_IN_A_STEP);
    let below = |parent: usize, factors: Vec<String>| {
        children[parent]
            .iter()
            .map(move |&child| (child, factors.clone()))
    };
    // Weighing only so many at once lets a tree of any breadth fit in an engine's columns.
    let breadth = (query.most_columns() / 5).min(1500);
    let mut totals = Totals::new(inputs);
    let mut stack: Vec<Pending> = below(0, Vec::new()).rev().collect();
    while !stack.is_empty() {
        let is_crowded = totals.waiting.len() >= breadth / 2;
        let mut values = if is_crowded {
            totals.add_up()
        } else {
            Vec::new()
        };
        let (full, mut next) = (values.len() + breadth, Vec::new());
        while let Some((number, mut factors)) = stack.pop_if(|_| values.len() < full) {
            let branch = &branches[number - 1];
            factors.extend(
                branch
                    .conditions()
                    .iter()
                    .map(|condition| share(inputs, condition)),
            );
            match branch.probabilities() {
                Some(probabilities) => totals.waiting.push((number, probabilities)),
                None if depths[number - 1] % stride == 0 => {
                    next.extend(below(number, vec![format!("branch_{number}")]));
                }
                None => {
                    stack.extend(below(number, factors).rev());
                    continue;
                }
            }
            values.push(weight(inputs, number, branch, &factors));
        }
        query.step(
            "the row's weight on each branch; a missing value divides it",
            values,
        );
        stack.extend(next.into_iter().rev());
    }
    query.step(
        "each class's probabilities at the leaves, by those weights",
        totals.add_up(),
    );
    let zero = || inputs.dialect.number(0.0);
    let totals: Vec<String> = totals
        .names
        .into_iter()
        .map(|name| name.unwrap_or_else(zero))
        .collect();
    decision::write(query, inputs, &totals)
}

/// Each branch's depth, from 1.
fn depths(branches: &[Branch]) -> Vec<usize> {
    let mut depths = Vec::with_capacity(branches.len());
    for branch in branches {
        depths.push(branch.parent().map_or(1, |parent| depths[parent] + 1));
    }
    depths
}

fn weight(inputs: &Inputs<'_>, number: usize, branch: &Branch, factors: &[String]) -> Value {
    let conditions: Vec<String> = branch
        .conditions()
        .iter()
        .map(ToString::to_string)
        .collect();
    let mut remark = conditions.join(" and ");
    if let Some(probabilities) = branch.probabilities() {
        remark = format!("{remark}: {}", verdict(inputs.schema, probabilities));
    }
    let product = match factors {
        [] => inputs.dialect.number(1.0),
        _ => chain(factors, "\n  * "),
    };
    Value::new(format!("branch_{number}"), product).with_remark(remark)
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

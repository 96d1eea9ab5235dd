//! Tests of a tree's rules, and of the `rules` learner.

mod learner;
mod of_trees;

use clearcut_rule_extraction::prelude::*;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

type Outcome = Result<(), Error>;

const PURPOSES: [&str; 5] = ["car", "home", "repairs", "study", "tv"];

/// Loans that are bad if `30 < age <= 45` and the purpose is `car` or `tv`, but for a share of
/// `noise` whose class is flipped. A share of `gaps` of the cells are missing.
fn loans(seed: u64, rows: usize, noise: f64, gaps: f64) -> Result<Dataset, Error> {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let (mut ages, mut purposes, mut incomes, mut classes) = (vec![], vec![], vec![], vec![]);
    for _ in 0..rows {
        let (age, purpose) = (random.random_range(18..60), random.random_range(0..5));
        let is_risky = (31..=45).contains(&age) && matches!(PURPOSES[purpose], "car" | "tv");
        classes.push(["good", "bad"][usize::from(is_risky != random.random_bool(noise))]);
        ages.push((!random.random_bool(gaps)).then_some(f64::from(age)));
        purposes.push((!random.random_bool(gaps)).then_some(PURPOSES[purpose]));
        incomes.push(random.random::<f64>());
    }
    let table = Table::builder()
        .numeric("age", ages)
        .nominal("purpose", purposes)
        .numeric("income", incomes)
        .nominal("class", classes);
    Dataset::classification(&table.build()?, "class")
}

/// Each rule's conditions in order of column, then its answer.
fn texts(rules: &RuleList) -> Vec<String> {
    let text = |rule: clearcut_rule_extraction::ListedRule| {
        let mut conditions = rule.conditions().to_vec();
        conditions.sort_by_key(|condition| condition.column());
        let conditions: Vec<String> = conditions.iter().map(ToString::to_string).collect();
        format!("{} => {}", conditions.join(" and "), rule.label())
    };
    rules.iter().map(text).collect()
}

//! Entropy, gain, the ID3 tree and its rules, on the weather table.

use anyhow::{Context, Result};
use clearcut_decision_tree::Node;
use clearcut_decision_tree::prelude::*;
use clearcut_metrics::{entropy, entropy_after_split, gini, gini_after_split, information_gain};

use super::Check;
use super::weather::{NEW_DAY, branches, dataset};

/// The indexes of outlook's levels, which are sorted.
const OVERCAST: usize = 0;
const RAINY: usize = 1;
const SUNNY: usize = 2;

pub(super) fn entropies() -> Result<Vec<Check>> {
    let data = dataset("weather")?;
    let outlook = branches(&data, "outlook")?;
    Ok(vec![
        Check::number("(4, 0)", "0", entropy(&[4.0, 0.0])),
        Check::number("(3, 3)", "1", entropy(&[3.0, 3.0])),
        Check::number("play (9, 5)", "0.940", entropy(&data.class_counts())),
        Check::number("outlook = sunny", "0.971", entropy(&outlook[SUNNY])),
        Check::number("outlook = overcast", "0", entropy(&outlook[OVERCAST])),
        Check::number("outlook = rainy", "0.971", entropy(&outlook[RAINY])),
        Check::number("outlook, weighted", "0.6935", entropy_after_split(&outlook))
            .erratum("printed as 0.693, cut short."),
    ])
}

pub(super) fn gains() -> Result<Vec<Check>> {
    let all = dataset("weather")?;
    let outlook = all.predictors().column("outlook")?;
    let is_sunny = |&row: &usize| outlook.cell(row) as usize == SUNNY;
    let sunny = all.take(&(0..all.len()).filter(is_sunny).collect::<Vec<_>>())?;
    let gain =
        |data: &Dataset, column: &str| branches(data, column).map(|it| information_gain(&it));
    Ok(vec![
        Check::number("outlook", "0.247", gain(&all, "outlook")?),
        Check::number("humidity", "0.152", gain(&all, "humidity")?),
        Check::number("windy", "0.048", gain(&all, "windy")?),
        Check::number("temperature", "0.029", gain(&all, "temperature")?),
        Check::number("humidity, where sunny", "0.971", gain(&sunny, "humidity")?),
        Check::number(
            "temperature, where sunny",
            "0.571",
            gain(&sunny, "temperature")?,
        ),
        Check::number("windy, where sunny", "0.020", gain(&sunny, "windy")?),
    ])
}

pub(super) fn ginis() -> Result<Vec<Check>> {
    let data = dataset("weather")?;
    let after = |column: &str| branches(&data, column).map(|it| gini_after_split(&it));
    Ok(vec![
        Check::number("play", "0.459184", gini(&data.class_counts())),
        Check::number("after outlook", "0.342857", after("outlook")?),
        Check::number("after humidity", "0.367347", after("humidity")?),
        Check::number("after windy", "0.428571", after("windy")?),
        Check::number("after temperature", "0.440476", after("temperature")?),
    ])
}

/// Each leaf's path, its counts and its rule's answer.
const LEAVES: [(&str, &str, &str); 5] = [
    ("outlook = sunny and humidity = normal", "(2, 0)", "yes"),
    ("outlook = sunny and humidity = high", "(0, 3)", "no"),
    ("outlook = overcast", "(4, 0)", "yes"),
    ("outlook = rainy and windy = false", "(3, 0)", "yes"),
    ("outlook = rainy and windy = true", "(0, 2)", "no"),
];

pub(super) fn id3() -> Result<Vec<Check>> {
    let tree = Id3::new().fit(&dataset("weather")?)?;
    let leaf = |(path, expected, _): (&str, &'static str, &str)| {
        let leaf = follow(tree.root(), path).filter(Node::is_leaf);
        let counts = leaf.map(|leaf| format!("({}, {})", leaf.counts()[1], leaf.counts()[0]));
        Check::text(path, expected, counts.unwrap_or("no such leaf".to_owned()))
    };
    let mut checks = vec![
        Check::number("gain of the root's split", "0.247", tree.root().score()),
        Check::number("leaves", "5", tree.leaves().count() as f64),
    ];
    checks.extend(LEAVES.map(leaf));
    checks.push(Check::text(
        "answer for (sunny, cool, high, true)",
        "no",
        tree.score(NEW_DAY)?.label(),
    ));
    Ok(checks)
}

fn follow<'a>(root: Node<'a>, path: &str) -> Option<Node<'a>> {
    path.split(" and ").try_fold(root, |node, step| {
        let mut branches = node.branches();
        branches.find_map(|(condition, child)| {
            (on_known_values(&condition.to_string()) == step).then_some(child)
        })
    })
}

pub(super) fn rules() -> Result<Vec<Check>> {
    let tree = Id3::new().fit(&dataset("weather")?)?;
    let rules = tree.rules().context("the tree gives no rules")?;
    let rule = |(premise, _, expected): (&str, &str, &'static str)| {
        let rule = rules
            .iter()
            .find(|rule| on_known_values(&rule.premise()) == premise);
        Check::text(
            &format!("if {premise}"),
            expected,
            rule.map_or("no such rule", |rule| rule.label()),
        )
    };
    let mut checks = vec![Check::number("rules", "5", rules.iter().len() as f64)];
    checks.extend(LEAVES.map(rule));
    Ok(checks)
}

/// The table has no gaps, so the textbook does not say where missing values go.
fn on_known_values(conditions: &str) -> String {
    conditions.replace(" (or missing)", "")
}

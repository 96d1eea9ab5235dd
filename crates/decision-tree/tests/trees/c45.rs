//! C4.5's pruning, held against a plain recursive reading of its rules.

use clearcut_decision_tree::Node;
use clearcut_decision_tree::model::Condition;
use clearcut_decision_tree::prelude::*;

use crate::support::{Outcome, assert_near, conditions, dataset, fit, leaves, random_data};

#[test]
fn iris_has_j48s_tree() -> Outcome {
    let tree = fit("c45", &dataset("iris")?)?;
    let splits: Vec<String> = tree
        .nodes()
        .filter_map(|node| conditions(node).into_iter().next())
        .collect();
    assert_eq!(
        splits,
        [
            "petal_width <= 0.6",
            "petal_width <= 1.7",
            "petal_length <= 4.9",
            "petal_width <= 1.5"
        ]
    );
    Ok(())
}

#[test]
fn the_voting_records_have_j48s_fractional_leaves() -> Outcome {
    let tree = fit("c45", &dataset("vote")?)?;
    let weights: Vec<String> = tree
        .leaves()
        .map(|leaf| format!("{:.2}", leaf.rows()))
        .collect();
    assert_eq!(
        weights,
        ["253.41", "145.71", "22.61", "5.04", "2.21", "6.03"]
    );
    Ok(())
}

#[test]
fn costs_keep_splits_that_errors_alone_would_prune() -> Outcome {
    let table = Table::builder()
        .nominal("x", ["u", "u", "v", "v"])
        .nominal("class", ["A", "B", "A", "B"]);
    let data =
        Dataset::classification(&table.build()?, "class")?.with_weights([95.0, 5.0, 60.0, 40.0])?;
    assert_eq!(leaves(&C45::new().fit(&data)?), 1);
    let tree = C45::new().fit_with(
        &data,
        &Training::new().with_costs(Costs::new().set("B", "A", 5.0)),
    )?;
    assert_eq!(tree.predict(data.predictors())?, ["A", "A", "B", "B"]);
    assert_eq!(tree.score([("x", "v")])?.probabilities(), [0.6, 0.4]);
    Ok(())
}

#[test]
fn the_scale_of_the_costs_changes_nothing() -> Outcome {
    let data = random_data(0, 500)?;
    let costs = Costs::new().set("c0", "c1", 40.0).set("c1", "c0", 40.0);
    let scaled = C45::new().fit_with(&data, &Training::new().with_costs(costs))?;
    assert_eq!(scaled.diagram(), C45::new().fit(&data)?.diagram());
    Ok(())
}

#[derive(Clone, Default)]
struct Plain(Vec<(Condition, Plain)>);

type Rows = Vec<(usize, f64)>;

impl Plain {
    fn of(node: Node<'_>) -> Self {
        Self(
            node.branches()
                .map(|(condition, child)| (condition, Self::of(child)))
                .collect(),
        )
    }

    fn divide(&self, data: &Dataset, rows: &Rows) -> Vec<Rows> {
        let answer = |test: &Condition, row| {
            test.answer(data.predictors().columns()[test.column()].cell(row))
        };
        let branch = |(test, _): &(Condition, Plain)| {
            let sum = |wanted| {
                rows.iter()
                    .filter(|it| answer(test, it.0) == Some(wanted))
                    .map(|it| it.1)
                    .sum::<f64>()
            };
            let share = sum(true) / (sum(true) + sum(false));
            let part = |&(row, weight): &(usize, f64)| {
                (row, weight * answer(test, row).map_or(share, f64::from))
            };
            rows.iter().map(part).filter(|it| it.1 > 0.0).collect()
        };
        self.0.iter().map(branch).collect()
    }

    /// Each leaf's class counts.
    fn leaves(&self, data: &Dataset, rows: &Rows) -> Vec<Vec<f64>> {
        if self.0.is_empty() {
            let mut counts = vec![0.0; data.classes().len()];
            rows.iter()
                .for_each(|&(row, weight)| counts[data.labels()[row] as usize] += weight);
            return vec![counts];
        }
        let parts = self.0.iter().zip(self.divide(data, rows));
        parts
            .flat_map(|((_, child), rows)| child.leaves(data, &rows))
            .collect()
    }

    fn likely_errors(&self, data: &Dataset, rows: &Rows) -> f64 {
        let estimate = |counts: &Vec<f64>| {
            let weight: f64 = counts.iter().sum();
            upper_limit(weight, weight - counts.iter().copied().fold(0.0, f64::max))
        };
        self.leaves(data, rows).iter().map(estimate).sum()
    }

    /// Returns how many subtrees were raised.
    fn prune(&mut self, data: &Dataset, rows: &Rows) -> usize {
        let parts = self.divide(data, rows);
        let raised_below = self
            .0
            .iter_mut()
            .zip(&parts)
            .map(|((_, child), rows)| child.prune(data, rows))
            .sum();
        let weight = |branch: &usize| {
            parts[*branch].iter().map(|it| it.1).sum::<f64>() + 1e-9 * *branch as f64
        };
        let Some(heaviest) = (0..parts.len()).max_by(|a, b| weight(a).total_cmp(&weight(b))) else {
            return 0;
        };
        let heaviest = self.0[heaviest].1.clone();
        let [leaf, tree, raised] =
            [&Self::default(), self, &heaviest].map(|it| it.likely_errors(data, rows));
        if leaf <= tree + 0.1 && leaf <= raised + 0.1 {
            *self = Self::default();
        } else if raised <= tree + 0.1 {
            *self = heaviest;
            return raised_below + 1 + self.prune(data, rows);
        }
        raised_below
    }
}

/// At a confidence of 0.25.
fn upper_limit(n: f64, wrong: f64) -> f64 {
    const Z: f64 = 0.674_489_750_196_081_7;
    let (none, f) = (n * (1.0 - 0.25_f64.powf(1.0 / n)), (wrong + 0.5) / n);
    match wrong {
        _ if n == 0.0 => 0.0,
        ..1.0 => none + wrong * (upper_limit(n, 1.0) - none),
        _ if f >= 1.0 => n.max(wrong),
        _ => {
            n * (f + Z * Z / (2.0 * n) + Z * (f * (1.0 - f) / n + Z * Z / (4.0 * n * n)).sqrt())
                / (1.0 + Z * Z / n)
        }
    }
}

#[test]
fn pruning_and_raising_follow_the_plain_rules() -> Outcome {
    let mut raised = 0;
    for seed in 0..30 {
        let data = random_data(seed, 300)?;
        let rows: Rows = (0..data.len()).map(|row| (row, data.weight(row))).collect();
        let mut plain = Plain::of(C45::new().prune(C45Pruning::None).fit(&data)?.root());
        raised += plain.prune(&data, &rows);
        let (tree, expected) = (C45::new().fit(&data)?, plain.leaves(&data, &rows));
        assert_eq!(leaves(&tree), expected.len(), "seed {seed}");
        for (&count, expected) in tree
            .leaves()
            .flat_map(|leaf| leaf.counts())
            .zip(expected.concat())
        {
            assert_near(count, expected, 1e-9);
        }
    }
    assert!(raised >= 10, "only {raised} were raised");
    Ok(())
}

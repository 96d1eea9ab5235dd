//! The fast search, held at every node against one that tries everything and recounts each time.

use std::f64::consts::LN_2;

use clearcut_decision_tree::model::dataset::Kind;
use clearcut_decision_tree::prelude::*;
use clearcut_decision_tree::{Node, entropy, gini};

use crate::support::{Outcome, assert_near, random_data, share};

/// Rows, or parts of them, with their weights.
type Rows = Vec<(usize, f64)>;

/// Each node with the training rows that its conditions lead to it.
fn nodes_with_rows<'a>(tree: &'a Tree, data: &Dataset) -> Vec<(Node<'a>, usize, Rows)> {
    let mut nodes = vec![(
        tree.root(),
        0,
        (0..data.len())
            .map(|row| (row, data.weight(row)))
            .collect::<Rows>(),
    )];
    for next in 0..tree.nodes().len() {
        let (node, depth, rows) = nodes[next].clone();
        for (condition, child) in node.branches() {
            let part = |&(row, weight): &(usize, f64)| {
                (row, weight * share(&condition, data.predictors(), row))
            };
            nodes.push((
                child,
                depth + 1,
                rows.iter()
                    .map(part)
                    .filter(|&(_, weight)| weight > 0.0)
                    .collect(),
            ));
        }
    }
    nodes
}

/// The distinct known values of a column, ascending, each with its class counts.
fn tabulate(data: &Dataset, rows: &Rows, column: usize) -> Vec<(f64, Vec<f64>)> {
    let cell = |row: usize| data.predictors().columns()[column].cell(row);
    let mut known: Rows = rows
        .iter()
        .copied()
        .filter(|&(row, _)| !cell(row).is_nan())
        .collect();
    known.sort_by(|a, b| cell(a.0).total_cmp(&cell(b.0)));
    let group = |rows: &[(usize, f64)]| {
        let mut counts = vec![0.0; data.classes().len()];
        rows.iter()
            .for_each(|&(row, weight)| counts[data.labels()[row] as usize] += weight);
        (cell(rows[0].0), counts)
    };
    known
        .chunk_by(|a, b| cell(a.0) == cell(b.0))
        .map(group)
        .collect()
}

/// The class counts on both sides of every cut, upwards, or of every subset of levels.
fn divisions(values: &[(f64, Vec<f64>)], kind: Kind) -> Vec<[Vec<f64>; 2]> {
    let add = |sum: &[f64], counts: &[f64]| {
        sum.iter()
            .zip(counts)
            .map(|(a, b)| a + b)
            .collect::<Vec<f64>>()
    };
    let Some(zeros) = values.first().map(|(_, counts)| vec![0.0; counts.len()]) else {
        return Vec::new();
    };
    if kind == Kind::Nominal {
        let side = |subset: usize, inside: usize| {
            let members = (0..values.len()).filter(|level| subset >> level & 1 == inside);
            members.fold(zeros.clone(), |sum, level| add(&sum, &values[level].1))
        };
        return (1..1 << (values.len() - 1))
            .map(|subset| [side(subset, 1), side(subset, 0)])
            .collect();
    }
    let running = |sum: &mut Vec<f64>, (_, counts): &(f64, Vec<f64>)| {
        *sum = add(sum, counts);
        Some(sum.clone())
    };
    let lower = values.iter().scan(zeros.clone(), running);
    let upper: Vec<Vec<f64>> = values[1..].iter().rev().scan(zeros, running).collect();
    lower
        .zip(upper.into_iter().rev())
        .map(<[Vec<f64>; 2]>::from)
        .collect()
}

fn total(counts: &[f64]) -> f64 {
    counts.iter().sum()
}

fn gain(sides: &[Vec<f64>], impurity: impl Fn(&[f64]) -> f64) -> f64 {
    let whole: Vec<f64> = (0..sides[0].len())
        .map(|class| sides.iter().map(|side| side[class]).sum())
        .collect();
    let weighted = |counts: &Vec<f64>| total(counts) * impurity(counts);
    weighted(&whole) - sides.iter().map(weighted).sum::<f64>()
}

#[test]
fn cart_finds_the_best_split_and_runners_up() -> Outcome {
    const DEPTH: usize = 5;
    for seed in 0..40 {
        let data = random_data(
            seed,
            [60, 400, 2_500][usize::from(seed % 2 == 0) + usize::from(seed % 14 == 0)],
        )?;
        // With two classes only some subsets are tried, and a size limit can rule out the best.
        let min_leaf = if data.classes().len() > 2 {
            1 + seed as usize % 7
        } else {
            0
        };
        let (criterion, impurity): (_, fn(&[f64]) -> f64) = match seed / 2 % 2 {
            0 => (CartCriterion::Gini, gini),
            _ => (CartCriterion::Entropy, |counts| entropy(counts) * LN_2),
        };
        let cart = Cart::new()
            .criterion(criterion)
            .min_split(0)
            .min_leaf(min_leaf)
            .max_depth(DEPTH);
        let tree = cart.prune(CartPruning::None).surrogates(0).fit(&data)?;
        for (node, depth, rows) in nodes_with_rows(&tree, &data) {
            assert_near(
                node.rows(),
                rows.iter().map(|(_, weight)| weight).sum(),
                1e-9,
            );
            let best_of = |column: usize| {
                let sides = divisions(
                    &tabulate(&data, &rows, column),
                    tree.schema().fields()[column].kind(),
                );
                let allowed = sides
                    .iter()
                    .filter(|sides| sides.iter().all(|side| total(side) >= min_leaf as f64));
                allowed
                    .map(|sides| gain(sides, impurity))
                    .fold(0.0, f64::max)
            };
            if depth < DEPTH {
                assert_ranked(
                    node,
                    (0..tree.schema().fields().len()).map(best_of).collect(),
                );
            }
        }
    }
    Ok(())
}

/// The node's split and its runners-up are the best of `scores`, one a column, in order.
fn assert_ranked(node: Node<'_>, mut scores: Vec<f64>) {
    let runners_up = node
        .runners_up()
        .into_iter()
        .map(|it| (it.column(), it.score()));
    let ranked: Vec<(usize, f64)> = node
        .column()
        .zip(node.score())
        .into_iter()
        .chain(runners_up)
        .collect();
    assert_eq!(
        ranked.len(),
        scores.iter().filter(|&&score| score > 1e-9).count().min(5)
    );
    for (column, score) in ranked {
        let best = scores.iter().copied().fold(0.0, f64::max);
        assert_near(score, best, 1e-9);
        assert_eq!(
            scores.iter().position(|&other| other > best - 1e-10),
            Some(column)
        );
        scores[column] = 0.0;
    }
}

/// A column's gain and gain ratio under C4.5's rules, with `min-leaf=2`.
fn c45_figures(values: &[(f64, Vec<f64>)], kind: Kind, weight: f64) -> Option<(f64, f64)> {
    let known: f64 = values.iter().map(|(_, counts)| total(counts)).sum();
    let (sides, gain) = if kind == Kind::Nominal {
        let sides: Vec<Vec<f64>> = values.iter().map(|(_, counts)| counts.clone()).collect();
        sides
            .iter()
            .filter(|side| total(side) > 2.0 - 1e-6)
            .nth(1)?;
        (sides.clone(), gain(&sides, entropy) / weight)
    } else {
        let least = (0.1 * known / values.first()?.1.len() as f64).clamp(2.0, 25.0) - 1e-6;
        let cuts = divisions(values, kind).into_iter().zip(values.windows(2));
        let cuts = cuts.filter(|(sides, pair)| {
            pair[0].0 + 1e-5 < pair[1].0 && sides.iter().all(|side| total(side) > least)
        });
        let (mut best, mut best_gain, mut count) = (None, 0.0, 0.0_f64);
        for (sides, _) in cuts {
            count += 1.0;
            if gain(&sides, entropy) / weight > best_gain + 1e-6 {
                (best_gain, best) = (gain(&sides, entropy) / weight, Some(sides));
            }
        }
        (
            best?.to_vec(),
            Some(best_gain - count.log2() / weight).filter(|&gain| gain > 1e-6)?,
        )
    };
    let sizes: Vec<f64> = sides
        .iter()
        .map(|side| total(side))
        .chain([weight - known])
        .collect();
    Some((gain, gain / entropy(&sizes)))
}

#[test]
fn c45_finds_the_best_split_among_fractional_cases() -> Outcome {
    let mut splits = 0;
    for seed in 0..20 {
        let data = random_data(seed, if seed % 5 == 0 { 2_500 } else { 400 })?;
        let tree = C45::new().prune(C45Pruning::None).max_depth(4).fit(&data)?;
        for (node, _, rows) in nodes_with_rows(&tree, &data) {
            assert_near(
                node.rows(),
                rows.iter().map(|(_, weight)| weight).sum(),
                1e-9,
            );
            let Some(score) = node.score() else { continue };
            let fields = tree.schema().fields().iter().enumerate();
            let figures: Vec<(f64, f64)> = fields
                .filter_map(|(column, field)| {
                    c45_figures(&tabulate(&data, &rows, column), field.kind(), node.rows())
                })
                .collect();
            let average = figures.iter().map(|(gain, _)| gain).sum::<f64>() / figures.len() as f64;
            let eligible = figures.iter().filter(|(gain, _)| *gain >= average - 1e-3);
            assert_near(
                score,
                eligible.map(|&(_, ratio)| ratio).fold(0.0, f64::max),
                1e-6,
            );
            splits += 1;
        }
    }
    assert!(splits > 100);
    Ok(())
}

#[test]
fn a_surrogate_agrees_as_well_as_any_split_on_its_column() -> Outcome {
    let mut surrogates = 0;
    for seed in 0..12 {
        let data = random_data(seed, 300)?;
        let tree = Cart::new()
            .max_depth(1)
            .prune(CartPruning::None)
            .fit(&data)?;
        let (primary, _) = tree.root().branches().next().expect("a split");
        let cells = data.predictors().columns()[primary.column()].cells();
        for surrogate in tree.root().surrogates() {
            let column = &data.predictors().columns()[surrogate.condition().column()];
            let agreeing = |answer: &dyn Fn(f64) -> Option<bool>| {
                let agrees = |&row: &usize| {
                    primary
                        .answer(cells[row])
                        .is_some_and(|side| answer(column.cell(row)) == Some(side))
                };
                (0..data.len())
                    .filter(agrees)
                    .map(|row| data.weight(row))
                    .sum::<f64>()
            };
            let placed = (0..data.len()).filter(|&row| !cells[row].is_nan());
            let claimed = surrogate.agreement() * placed.map(|row| data.weight(row)).sum::<f64>();
            assert_near(
                agreeing(&|cell| surrogate.condition().answer(cell)),
                claimed,
                1e-9,
            );
            for &cut in column
                .cells()
                .iter()
                .filter(|_| column.field().kind() == Kind::Numeric)
            {
                for facing in [true, false] {
                    assert!(
                        agreeing(&|cell| (!cell.is_nan()).then_some((cell < cut) == facing))
                            < claimed + 1e-9
                    );
                }
            }
            surrogates += 1;
        }
    }
    assert!(surrogates > 10);
    Ok(())
}

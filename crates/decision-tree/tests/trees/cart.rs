//! CART's own features. Figures for iris are those that rpart and tree print.

use clearcut_decision_tree::model::dataset::Folds;
use clearcut_decision_tree::prelude::*;
use clearcut_decision_tree::{Node, gini};

use crate::support::{
    Outcome, assert_near, conditions, dataset, fit, leaves, letters, random_data,
};

#[test]
fn iris_has_rparts_splits_surrogates_and_importances() -> Outcome {
    let data = dataset("iris")?;
    let tree = fit("cart", &data)?;
    assert_eq!(
        conditions(tree.root()),
        ["petal_length < 2.45", "petal_length >= 2.45"]
    );
    assert_eq!(tree.root().score(), Some(50.0));
    let surrogates = tree.root().surrogates();
    let names: Vec<String> = surrogates
        .iter()
        .map(|it| it.condition().to_string())
        .collect();
    assert_eq!(
        names,
        [
            "petal_width < 0.8",
            "sepal_length < 5.45",
            "sepal_width >= 3.35"
        ]
    );
    assert_near(surrogates[1].agreement(), 0.92, 1e-12);
    assert_near(surrogates[1].adjusted_agreement(), 0.76, 1e-12);
    let importances = tree.importances().unwrap_or_default();
    for (column, expected) in [54.09606, 36.01309, 81.34496, 88.9694]
        .into_iter()
        .enumerate()
    {
        assert_near(importances[column], expected, 1e-4);
    }
    assert_eq!(tree.cp_table().len(), 3);
    for (subtree, (cp, splits, error)) in
        tree.cp_table()
            .iter()
            .zip([(0.5, 0, 1.0), (0.44, 1, 0.5), (0.01, 2, 0.06)])
    {
        assert_eq!(
            (subtree.cp(), subtree.splits(), subtree.error()),
            (cp, splits, error)
        );
    }
    assert_near(
        fit("cart:criterion=entropy", &data)?
            .root()
            .score()
            .unwrap_or(0.0),
        95.477,
        1e-3,
    );
    Ok(())
}

#[test]
fn iris_has_trees_residual_deviance() -> Outcome {
    let tree = fit("deviance-tree", &dataset("iris")?)?;
    assert_eq!(leaves(&tree), 6);
    assert_near(tree.residual_deviance(), 18.05, 0.005);
    Ok(())
}

#[test]
fn a_missing_value_follows_a_surrogate_and_then_most_rows() -> Outcome {
    let tree = fit("cart", &dataset("iris")?)?;
    let answer = |petal_width: Option<f64>| {
        let others = ["sepal_length", "sepal_width", "petal_length"].map(|name| (name, None));
        Ok::<_, Error>(
            tree.score(others.into_iter().chain([("petal_width", petal_width)]))?
                .label(),
        )
    };
    assert_eq!(answer(Some(0.2))?, "setosa");
    assert_eq!(answer(None)?, "versicolor");
    Ok(())
}

/// Refits on each public fold, at the `cp` that stands for each row of the table.
#[test]
fn cross_validated_errors_are_those_of_separate_fits() -> Outcome {
    let data = dataset("iris")?;
    let cart = Cart::new().min_split(4).cp(0.001);
    let tree = cart
        .clone()
        .folds(5)
        .fit_with(&data, &Training::new().with_seed(3))?;
    let folds = Folds::stratified(&data, 5, 3)?;
    assert!(tree.cp_table().len() > 3);
    for pair in tree.cp_table().windows(2) {
        let mut wrong = 0.0;
        for fold in 0..folds.count() {
            let (training, test) = (folds.training(fold)?, folds.test(fold)?);
            let pruned = cart
                .clone()
                .cp((pair[0].cp() * pair[1].cp()).sqrt())
                .fit(&training)?;
            let answers = pruned.probabilities(test.predictors())?;
            wrong += answers
                .iter()
                .zip(test.labels())
                .filter(|(it, class)| it.class() != **class as usize)
                .count() as f64;
        }
        assert_near(
            pair[1].validated_error().unwrap_or(0.0),
            wrong / 100.0,
            1e-12,
        );
        assert_near(
            pair[1].standard_error().unwrap_or(0.0),
            (wrong - wrong * wrong / 150.0).sqrt() / 100.0,
            1e-12,
        );
    }
    Ok(())
}

#[test]
fn cross_validation_chooses_from_the_table() -> Outcome {
    let data = random_data(0, 600)?;
    let (least, simplest) = (
        fit("cart:cp=0,prune=min", &data)?,
        fit("cart:cp=0,prune=1se", &data)?,
    );
    let row_of = |tree: &Tree| {
        let row = tree
            .cp_table()
            .iter()
            .position(|row| row.splits() + 1 == leaves(tree));
        row.expect("the tree is in its table")
    };
    let table = least.cp_table();
    let errors: Vec<f64> = table
        .iter()
        .filter_map(|row| row.validated_error())
        .collect();
    assert!(errors.iter().all(|&error| error >= errors[row_of(&least)]));
    let limit = errors[row_of(&least)] + table[row_of(&least)].standard_error().unwrap_or(0.0);
    assert_eq!(
        errors.iter().position(|&error| error <= limit),
        Some(row_of(&simplest))
    );
    assert!(row_of(&least) + 1 < table.len());
    Ok(())
}

fn errors(node: Node<'_>) -> f64 {
    node.rows() - node.counts()[node.class()]
}

/// The leaves and errors of every way to prune a node.
fn every_pruning(node: Node<'_>) -> Vec<(usize, f64)> {
    let mut prunings = vec![(1, errors(node))];
    if let [first, second] = &node.children().map(every_pruning).collect::<Vec<_>>()[..] {
        prunings.extend(
            first
                .iter()
                .flat_map(|a| second.iter().map(|b| (a.0 + b.0, a.1 + b.1))),
        );
    }
    prunings
}

#[test]
fn max_leaves_gives_the_best_and_smallest_of_all_prunings() -> Outcome {
    for seed in [0, 1, 2, 8] {
        let data = random_data(seed, 200)?;
        let cart = Cart::new()
            .min_split(2)
            .max_depth(4)
            .prune(CartPruning::None);
        let prunings = every_pruning(cart.fit(&data)?.root());
        for most in 1..=12 {
            let tree = cart.clone().max_leaves(most).fit(&data)?;
            let allowed = prunings
                .iter()
                .copied()
                .filter(|&(leaves, _)| leaves <= most);
            let best = allowed.min_by(|a, b| a.1.total_cmp(&b.1).then(a.0.cmp(&b.0)));
            assert_eq!(Some((leaves(&tree), tree.leaves().map(errors).sum())), best);
        }
    }
    Ok(())
}

/// Ten rows: A, A, A, A, B at x = 1 and A, A, A, B, B at x = 2.
#[test]
fn costs_and_priors_weigh_the_classes() -> Outcome {
    let table = Table::builder()
        .numeric("x", [[1.0; 5], [2.0; 5]].concat())
        .nominal("class", letters("AAAABAAABB"));
    let data = Dataset::classification(&table.build()?, "class")?;
    let cart = Cart::new().min_split(2);
    assert_eq!(leaves(&cart.fit(&data)?), 1);

    let tree = cart.fit_with(
        &data,
        &Training::new().with_costs(Costs::new().set("B", "A", 2.0)),
    )?;
    let upper = tree.score([("x", 2.0)])?;
    assert_eq!(
        (upper.label(), upper.probabilities()),
        ("B", &[0.6, 0.4][..])
    );
    // The classes weigh 1 and 2, over 0.7 + 2 * 0.3.
    let impurity = |a: f64, b: f64| (a + 2.0 * b) / 1.3 * gini(&[a, 2.0 * b]);
    assert_near(
        tree.root().score().unwrap_or(0.0),
        impurity(7.0, 3.0) - impurity(4.0, 1.0) - impurity(3.0, 2.0),
        1e-12,
    );

    let tree = cart.fit_with(&data, &Training::new().with_prior("B", 0.5))?;
    let probability = tree.score([("x", 2.0)])?.probabilities()[1];
    assert_near(probability, (2.0 / 3.0) / (2.0 / 3.0 + 3.0 / 7.0), 1e-12);
    Ok(())
}

/// Even levels hold the even classes, so the best subset is known, and is no class against the rest.
#[test]
fn thousands_of_levels_and_many_classes_are_split_well() -> Outcome {
    let levels: Vec<String> = (0..20_000)
        .map(|row| format!("{:04}", row % 2_000))
        .collect();
    let classes: Vec<String> = (0..20_000)
        .map(|row| format!("{}", row % 2 + row / 2_000 * 2))
        .collect();
    let table = Table::builder()
        .nominal("level", &levels)
        .nominal("class", &classes)
        .build()?;
    let tree = fit(
        "cart:max-depth=1",
        &Dataset::classification(&table, "class")?,
    )?;
    assert_near(
        tree.root().score().unwrap_or(0.0),
        20_000.0 * (0.95 - 0.9),
        1e-6,
    );
    Ok(())
}

//! Small inputs that trip tree learners.

use clearcut_decision_tree::prelude::*;

use crate::support::{Outcome, assert_near, conditions, dataset, fit, leaves, letters, numbers};

const C45: &str = "c45:prune=none,min-leaf=1";
const CART: &str = "cart:prune=none,min-leaf=1,min-split=2";
const UNPRUNED: [&str; 4] = ["id3", C45, CART, "deviance-tree:min-split=2"];

fn assert_one_perfect_split(x: &[f64], classes: &str) -> Outcome {
    let data = numbers(x, classes)?;
    for learner in UNPRUNED {
        let tree = fit(learner, &data)?;
        assert_eq!(leaves(&tree), 2, "{learner}");
        assert!(tree.landmarks(0)[0].is_finite(), "{learner}");
        assert_eq!(
            tree.predict(data.predictors())?.concat(),
            classes,
            "{learner}"
        );
    }
    Ok(())
}

#[test]
fn adjacent_floats_are_separated() -> Outcome {
    assert_one_perfect_split(&[1.0000000000000002, 1.0000000000000004], "AB")?;
    assert_one_perfect_split(&[0.0, 5e-324], "AB")
}

#[test]
fn a_midpoint_does_not_overflow() -> Outcome {
    assert_one_perfect_split(&[1.2e308, 1.6e308], "AB")?;
    assert_one_perfect_split(&[-1.5e308, 1.5e308], "AB")
}

#[test]
fn tiny_values_split_as_large_ones_do() -> Outcome {
    assert_one_perfect_split(&[2e-9, 3e-9, 7e-9, 8e-9], "AABB")
}

#[test]
fn the_two_zeros_are_one_value() -> Outcome {
    for learner in UNPRUNED {
        assert_eq!(leaves(&fit(learner, &numbers(&[-0.0, 0.0], "AB")?)?), 1);
    }
    Ok(())
}

#[test]
fn of_equal_splits_the_first_column_wins() -> Outcome {
    let cells = [1.0, 2.0, 3.0, 4.0];
    let table = Table::builder()
        .numeric("p", cells)
        .numeric("q", cells)
        .nominal("class", letters("AABB"));
    let data = Dataset::classification(&table.build()?, "class")?;
    for learner in UNPRUNED {
        let tree = fit(learner, &data)?;
        assert_eq!(tree.root().column(), Some(0), "{learner}");
        assert_eq!(tree.root().runners_up()[0].column(), 1);
        assert_eq!(tree.to_json()?, fit(learner, &data)?.to_json()?);
    }
    Ok(())
}

#[test]
fn of_equal_cuts_the_lowest_wins() -> Outcome {
    let tree = fit(CART, &numbers(&[1.0, 2.0, 3.0, 4.0], "ABBA")?)?;
    assert_eq!(conditions(tree.root())[0], "x < 1.5");
    Ok(())
}

#[test]
fn with_no_gain_anywhere_it_ends() -> Outcome {
    let table = Table::builder()
        .numeric("k", [9.0; 4])
        .numeric("u", [0.0, 0.0, 1.0, 1.0])
        .nominal("v", letters("nyny"))
        .nominal("class", letters("ABBA"));
    let data = Dataset::classification(&table.build()?, "class")?;
    for learner in UNPRUNED {
        let why = "no split makes its classes less mixed";
        assert_eq!(fit(learner, &data)?.why_root_only(), Some(why), "{learner}");
    }
    Ok(())
}

#[test]
fn weights_count_as_rows() -> Outcome {
    let weighted = numbers(&[1.0, 2.0], "AB")?.with_weights([30.0, 30.0])?;
    let plain = numbers(&[1.0, 2.0].repeat(30), &"AB".repeat(30))?;
    let tree = fit("cart:min-split=10", &weighted)?;
    assert_eq!(leaves(&tree), 2);
    assert_eq!(
        tree.to_json()?,
        fit("cart:min-split=10", &plain)?.to_json()?
    );
    Ok(())
}

#[test]
fn one_class_or_one_row_is_one_leaf_and_one_rule() -> Outcome {
    for data in [numbers(&[4.0, 5.0, 6.0], "kkk")?, numbers(&[4.0], "k")?] {
        for learner in UNPRUNED {
            let tree = fit(learner, &data)?;
            let rules = tree.rules().expect("a tree has rules");
            let lengths: Vec<usize> = rules.iter().map(|rule| rule.conditions().len()).collect();
            assert_eq!((leaves(&tree), lengths), (1, vec![0]));
            assert_eq!(tree.importances(), Some(vec![0.0]));
        }
    }
    Ok(())
}

#[test]
fn a_root_says_which_option_would_split_it() -> Outcome {
    let data = dataset("weather")?;
    for (learner, option) in [
        ("cart", "`min-split`"),
        ("cart:min-split=2,min-leaf=8", "`min-leaf`"),
        ("cart:min-split=2,cp=0.9", "`cp`"),
        ("cart:min-split=2,max-leaves=1", "`max-leaves=1`"),
        ("cart:min-split=2,prune=1se", "`prune=cp`"),
        ("id3:max-depth=0", "`max-depth`"),
        ("c45:min-leaf=8", "`min-leaf`"),
        ("c45:confidence=0.001", "`confidence`"),
        ("deviance-tree:min-deviance=0.5", "`min-deviance`"),
    ] {
        let tree = fit(learner, &data)?;
        let note = tree.notes().pop().expect(learner).to_string();
        assert!(
            tree.root().is_leaf() && note.contains(option),
            "{learner}: {note}"
        );
    }
    assert_eq!(fit("c45", &data)?.why_root_only(), None);
    Ok(())
}

#[test]
fn a_threshold_prints_exactly_and_briefly() -> Outcome {
    for (x, midpoint, value) in [
        ([0.0000031, 0.0000037], "0.0000034", "0.0000031"),
        ([0.1, 0.2], "0.15", "0.1"),
        ([-0.3, 0.3001], "0.00005", "-0.3"),
    ] {
        let first_branch = |learner| {
            Ok::<_, Error>(conditions(fit(learner, &numbers(&x, "AB")?)?.root()).remove(0))
        };
        assert_eq!(first_branch("id3")?, format!("x < {midpoint}"));
        assert_eq!(first_branch(CART)?, format!("x < {midpoint}"));
        assert_eq!(first_branch(C45)?, format!("x <= {value}"));
    }
    Ok(())
}

#[test]
fn ordered_levels_are_cut_at_a_level() -> Outcome {
    let table = Table::builder()
        .ordered(
            "size",
            &["small", "medium", "large"],
            ["small", "medium", "large"],
        )
        .nominal("class", letters("AAB"));
    let tree = fit(CART, &Dataset::classification(&table.build()?, "class")?)?;
    assert_eq!(tree.landmarks(0), [2.0]);
    assert_eq!(tree.score([("size", "medium")])?.label(), "A");
    Ok(())
}

#[test]
fn c45_blends_the_branches_for_a_missing_value() -> Outcome {
    let x = [[1.0; 7].as_slice(), &[9.0; 3]].concat();
    let tree = fit(C45, &numbers(&x, "AAAAAAABBB")?)?;
    let answer = tree.score([("x", Value::MISSING)])?;
    assert_eq!(answer.label(), "A");
    assert_near(answer.probabilities()[0], 0.7, 1e-15);
    Ok(())
}

#[test]
fn awkward_text_survives_saving_and_printing() -> Outcome {
    let (column, levels) = ("pipe \"size\" <mm>", ["nut, bolt", "it's", "a\\b"]);
    let table = Table::builder()
        .nominal(column, levels)
        .nominal("class", ["R&D", "x", "y"]);
    let tree = fit("id3", &Dataset::classification(&table.build()?, "class")?)?;
    assert_eq!(tree.score([(column, levels[0])])?.label(), "R&D");
    assert!(tree.to_string().contains(column));
    Ok(())
}

#[test]
fn columns_are_matched_by_name() -> Outcome {
    let table = Table::builder()
        .numeric("w", [1.0, 2.0])
        .numeric("h", [2.0, 1.0])
        .nominal("class", letters("AB"));
    let data = Dataset::classification(&table.build()?, "class")?;
    let other = Table::builder()
        .numeric("h", [2.0, 1.0])
        .nominal("note", letters("xy"))
        .numeric("w", [1.0, 2.0])
        .build()?;
    for learner in UNPRUNED {
        assert_eq!(fit(learner, &data)?.predict(&other)?, ["A", "B"]);
    }
    Ok(())
}

/// Classes that alternate make every split peel off one value.
#[test]
fn a_very_deep_tree_needs_no_deep_stack() -> Outcome {
    const ROWS: usize = 1_200;
    let x: Vec<f64> = (0..ROWS).map(|row| row as f64).collect();
    let classes = "AB".repeat(ROWS / 2);
    let data = numbers(&x, &classes)?.with_weights([30.0; ROWS])?;
    let exercise = || -> Outcome {
        for learner in ["c45", "cart:prune=none,max-depth=none,max-leaves=5000"] {
            let tree = fit(learner, &data)?;
            assert_eq!(tree.depth(), ROWS - 1, "{learner}");
            assert_eq!(tree.predict(data.predictors())?.concat(), classes);
            assert_eq!(tree.rules().map(|rules| rules.iter().len()), Some(ROWS));
            assert!(tree.to_string().contains("x "));
            assert_near(
                tree.score([("x", Value::MISSING)])?
                    .probabilities()
                    .iter()
                    .sum(),
                1.0,
                1e-12,
            );
            assert_eq!(tree.explain([("x", 1199.0)])?.predicted(), "B");
        }
        Ok(())
    };
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new()
            .stack_size(128 << 10)
            .spawn_scoped(scope, exercise)?;
        thread.join().expect("no panic")
    })
}

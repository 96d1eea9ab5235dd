//! One rule for each leaf.

use clearcut_rule_extraction::prelude::*;

use crate::{Outcome, loans, texts};

fn rules_of(tree: &Tree) -> RuleList {
    tree.rules().expect("a tree has rules")
}

#[test]
fn the_weather_tree_gives_the_textbooks_five() -> Outcome {
    let outlook = "sunny sunny overcast rainy rainy rainy overcast sunny sunny rainy sunny overcast overcast rainy";
    let humidity =
        "high high high high normal normal normal high normal normal normal high normal high";
    let windy = "no yes no no no yes yes no no no yes yes no yes";
    let play = "no no yes yes yes no yes no yes yes yes yes yes no";
    let table = Table::builder()
        .nominal("outlook", outlook.split(' '))
        .nominal("humidity", humidity.split(' '))
        .nominal("windy", windy.split(' '))
        .nominal("play", play.split(' '));
    let rules = rules_of(&C45::new().fit(&Dataset::classification(&table.build()?, "play")?)?);
    assert_eq!(
        texts(&rules),
        [
            "outlook = overcast => yes",
            "outlook = rainy and windy = no => yes",
            "outlook = rainy and windy = yes => no",
            "outlook = sunny and humidity = high => no",
            "outlook = sunny and humidity = normal => yes",
        ]
    );

    // Four of 14 days are overcast, and all four are among the nine days of play.
    let overcast = rules.get(0).expect("a first rule");
    assert_eq!(overcast.counts(), [0.0, 4.0]);
    assert_eq!(overcast.coverage(), 4.0 / 14.0);
    assert!((overcast.lift().expect("a lift") - 14.0 / 9.0).abs() < 1e-12);
    // Wilson's lower bound for n of n is n / (n + z²).
    let low = overcast.confidence().expect("an interval").low();
    assert!((low - 4.0 / (4.0 + 1.959_964_f64.powi(2))).abs() < 1e-6);
    Ok(())
}

#[test]
fn conditions_on_one_column_are_merged() -> Outcome {
    let rules = rules_of(&Cart::new().surrogates(0).fit(&loans(1, 2000, 0.0, 0.0)?)?);
    let bad = rules.iter().filter(|rule| rule.label() == "bad");
    let edges = bad.flat_map(|rule| rule.conditions().iter().map(ToString::to_string));
    let mut edges: Vec<String> = edges.map(|it| it.replace(" (or missing)", "")).collect();
    edges.sort();
    assert_eq!(edges, ["30.5 <= age < 45.5", "purpose in {car, tv}"]);
    Ok(())
}

#[test]
fn on_complete_rows_a_trees_rules_answer_as_it_does() -> Outcome {
    for seed in 0..24 {
        let gaps = [0.0, 0.2][seed as usize % 2];
        let data = loans(seed, 10 + 12 * seed as usize, 0.25, gaps)?;
        let new = loans(seed + 100, 200, 0.0, 0.0)?;
        let training = match seed % 3 {
            0 => Training::new().with_costs(Costs::new().set("bad", "good", 3.0)),
            1 => Training::new().with_prior("bad", 0.6),
            _ => Training::new(),
        };
        for tree in [
            Id3::new().fit_with(&data, &training)?,
            C45::new().fit_with(&data, &training)?,
            Cart::new()
                .min_split(2)
                .cp(0.0)
                .fit_with(&data, &training)?,
            DevianceTree::new().fit_with(&data, &training)?,
        ] {
            let (rules, rows) = (rules_of(&tree), new.predictors());
            assert_eq!(rules.predict(rows)?, tree.predict(rows)?, "seed {seed}");
            let (ours, theirs) = (rules.probabilities(rows)?, tree.probabilities(rows)?);
            for (ours, theirs) in ours.as_slice().iter().zip(theirs.as_slice()) {
                assert!((ours - theirs).abs() < 1e-12, "seed {seed}");
            }
        }
    }
    Ok(())
}

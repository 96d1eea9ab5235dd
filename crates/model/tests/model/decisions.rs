use clearcut_model::prelude::*;

use crate::stump::fit;

fn answer_for_age_50(training: &Training) -> (String, f64) {
    let model = fit(training).expect("the settings are sound");
    let prediction = model
        .score([("age", "50"), ("town", "York")])
        .expect("the row is sound");
    (prediction.label().to_owned(), prediction.probabilities()[0])
}

fn costing(cost: f64) -> Training {
    Training::new().with_costs(Costs::new().set("bad", "good", cost))
}

#[test]
fn costs_change_the_answer_but_not_the_probability() {
    assert_eq!(
        answer_for_age_50(&costing(4.0)),
        ("good".to_owned(), 1.0 / 6.0)
    );
    assert_eq!(
        answer_for_age_50(&costing(6.0)),
        ("bad".to_owned(), 1.0 / 6.0)
    );
}

#[test]
fn equal_expected_costs_go_to_the_first_class() {
    assert_eq!(answer_for_age_50(&costing(5.0)).0, "bad");
}

#[test]
fn costs_are_told_in_words_with_their_break_even_point() {
    let costs = Costs::new().set("bad", "good", 5.0);
    let words = "predicting good when the truth is bad costs 5; any other mistake costs 1";
    assert_eq!(costs.to_string(), words);
    assert_eq!(
        costs.break_even(&["bad".into(), "good".into()]),
        Some(("bad", 1.0 / 6.0))
    );
}

#[test]
fn a_threshold_is_reached_by_an_equal_probability_and_overrules_costs() {
    assert_eq!(
        answer_for_age_50(&Training::new().with_threshold("bad", 1.0 / 6.0)).0,
        "bad"
    );
    assert_eq!(
        answer_for_age_50(&costing(100.0).with_threshold("bad", 0.17)).0,
        "good"
    );
}

#[test]
fn a_prior_rescales_the_counts() {
    // Bad has 4 of 10 rows: 1 x 0.8/0.4 against 5 x 0.2/0.6 is 6/11.
    let (answer, probability) = answer_for_age_50(&Training::new().with_prior("bad", 0.8));
    assert_eq!(answer, "bad");
    assert!((probability - 6.0 / 11.0).abs() < 1e-15);
}

#[test]
fn unsound_settings_are_named() {
    for (training, message) in [
        (
            Training::new().with_prior("baad", 0.5),
            "did you mean `bad`?",
        ),
        (
            Training::new()
                .with_prior("bad", 0.5)
                .with_prior("good", 0.4),
            "add up to 0.900",
        ),
        (
            Training::new().with_threshold("bad", 1.5),
            "not a probability",
        ),
        (costing(-1.0), "`bad->good` is -1"),
        (costing(f64::NAN), "`bad->good` is NaN"),
    ] {
        let error = fit(&training).unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
}

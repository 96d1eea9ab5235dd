use clearcut_baseline::prelude::*;
use clearcut_validation::model::Size;
use clearcut_validation::{Check, Judge, PredictionColumns, Requirement};

/// For `>50K`, recall is 3/5 and precision 1. `other` is never predicted.
fn check(judge: Judge, requirement: &str) -> Result<Check, Error> {
    let table = Table::builder()
        .nominal("actual", [">50K", ">50K", ">50K", ">50K", ">50K", "other"])
        .nominal("predicted", [">50K", ">50K", ">50K", "a.b", "a.b", "a.b"])
        .build()?;
    let columns = PredictionColumns::actual("actual").predicted("predicted");
    requirement
        .parse::<Requirement>()?
        .check(&judge.predictions(&table, &columns)?)
}

#[test]
fn any_score_is_found_by_its_key_and_an_undefined_one_fails() {
    for (requirement, is_met) in [
        ("recall>=0.6", true),
        ("recall>0.6", false),
        (" recall <= 60% ", true),
        ("recall<0.6", false),
        ("precision>0.99", true),
        ("accuracy>=0.51", false),
        ("validation.macro.f1>0.2", true),
        ("recall_interval.low>=0.6", false),
        ("classes.>50K.recall>=0.6", true),
        ("classes.a.b.false_positives<=3", true),
        ("classes.other.precision>=0", false),
        ("classes.other.precision<=1", false),
        ("roc_auc_interval.low>=0", false),
    ] {
        let check = check(Judge::new().positive(">50K"), requirement).unwrap();
        assert_eq!(check.is_met(), is_met, "{check}");
    }
}

#[test]
fn a_check_reads_as_a_sentence() {
    let words = |requirement| check(Judge::new(), requirement).unwrap().to_string();
    assert_eq!(
        words("accuracy>=0.9"),
        "accuracy >= 0.9 is not met: it is 0.5"
    );
    assert_eq!(
        words("roc_auc>=0.9"),
        "roc_auc >= 0.9 is not met: it is undefined"
    );
}

#[test]
fn a_slip_is_an_error_and_never_a_pass() {
    let error = |requirement| check(Judge::new(), requirement).unwrap_err();
    assert!(
        error("recall>=0.6")
            .advice()
            .unwrap()
            .contains("--positive")
    );
    assert!(
        error("acuracy>=0.6")
            .to_string()
            .contains("did you mean `accuracy`")
    );
    for malformed in [
        "recall",
        "recall=0.6",
        ">=0.6",
        "accuracy>=",
        "accuracy>=NaN",
        "accuracy=>0.1",
        "kappa.x>0",
        "micro.roc_auc>0",
    ] {
        assert!(check(Judge::new(), malformed).is_err(), "{malformed}");
    }
}

#[test]
fn other_figures_can_be_held_to_a_bound() {
    let requirement: Requirement = "leaves<=8".parse().unwrap();
    let is_met = |leaves| {
        requirement
            .check_figures(&Size::default().with_leaves(leaves))
            .unwrap()
            .is_met()
    };
    assert!(is_met(8) && !is_met(9));
}

//! Evaluations and comparisons.

use clearcut_baseline::Majority;
use clearcut_decision_tree::Id3;
use clearcut_model::prelude::*;
use clearcut_report::{Length, Report};
use clearcut_validation::{Evaluation, Judge, PredictionColumns, Validation};

use crate::{assert_says, plain, weather};

fn judged(actual: &[impl AsRef<str>], predicted: &[impl AsRef<str>]) -> Evaluation {
    let table = Table::builder()
        .nominal("actual", actual.iter().map(AsRef::as_ref))
        .nominal("predicted", predicted.iter().map(AsRef::as_ref))
        .build();
    let columns = PredictionColumns::actual("actual").predicted("predicted");
    Judge::new()
        .predictions(&table.expect("a table"), &columns)
        .expect("an evaluation")
}

/// Each class has a row that is right, and one that is taken for the next class.
fn ring(classes: usize) -> Evaluation {
    let name = |class: usize| format!("class-{:04}", class % classes);
    let actual: Vec<String> = (0..2 * classes).map(|row| name(row / 2)).collect();
    let predicted: Vec<String> = (0..2 * classes).map(|row| name(row.div_ceil(2))).collect();
    judged(&actual, &predicted)
}

#[test]
fn rows_are_actual_and_columns_predicted() {
    let evaluation = judged(
        &["y", "y", "y", "y", "n", "n"],
        &["y", "n", "n", "n", "y", "n"],
    );
    let text = plain(&Report::new("").evaluation(&evaluation), Length::Short);
    assert_says(&text, "actual ↓ predicted → n y");
    assert_says(&text, "n 1 1 y 3 1");
    assert_says(&text, "y 4 50.0% 25.0% 50.0% 33.3% 9.5% to 90.5%");
    assert_says(&text, "always y");
    assert_says(&text, "accuracy 33.3% 9.7% to 70.0% 66.7%");
}

#[test]
fn an_undefined_score_is_not_zero() {
    let evaluation = judged(&["a", "a", "b"], &["a", "a", "a"]);
    let report = Report::new("").evaluation(&evaluation);
    let text = plain(&report, Length::Short);
    assert_says(&text, "b 1 undefined 0.0%");
    assert_says(&text, "MCC undefined");
    assert_says(&text, "The mean precision leaves out b");
    assert!(report.html().contains(">undefined</td>"));
}

#[test]
fn a_matrix_of_26_classes_is_whole() {
    let text = plain(&Report::new("").evaluation(&ring(26)), Length::Short);
    assert_says(&text, "01 class-0000 1 1 · ·");
    assert_eq!(text.matches('·').count(), 26 * 24);
    assert_eq!(text.matches("01 class-0000").count(), 1, "it is folded");
}

#[test]
fn short_names_head_their_own_columns() {
    let letters: Vec<String> = ('A'..='Z').map(String::from).collect();
    let evaluation = judged(&letters, &letters);
    let text = plain(&Report::new("").evaluation(&evaluation), Length::Short);
    assert_says(&text, &format!("actual {}", letters.join(" ")));
}

#[test]
fn a_thousand_classes_give_their_worst() {
    let evaluation = ring(1000);
    let report = Report::new("").evaluation(&evaluation);
    let text = plain(&report, Length::Short);
    assert_says(&text, "class-0000 class-0001 1");
    assert!(text.lines().count() < 100 && report.html().len() < 100_000);
    assert_says(&plain(&report, Length::Full), "class-0999 2 50.0%");
}

#[test]
fn scores_give_curves_and_a_threshold() {
    let table = Table::builder()
        .nominal("actual", ["good", "good", "bad", "bad"])
        .numeric("score", [0.1, 0.4, 0.35, 0.8])
        .build();
    let columns = PredictionColumns::actual("actual").score("score");
    let evaluation = Judge::new()
        .positive("bad")
        .predictions(&table.unwrap(), &columns)
        .unwrap();
    let report = Report::new("").evaluation(&evaluation);
    let text = plain(&report, Length::Short);
    assert_says(&text, "ROC AUC 0.75");
    assert_says(&text, "highest F1 0.35 66.7% 100.0% 80.0%");
    assert_eq!(report.html().matches("<polyline").count(), 3);
}

#[test]
fn a_comparison_has_the_mark_to_beat_and_its_verdicts() {
    let learners = [
        ("id3", Id3::new().boxed()),
        ("majority", Majority::new().boxed()),
    ];
    let comparison = Validation::new()
        .folds(2)
        .compare(learners, &weather())
        .unwrap();
    let report = Report::new("").comparison(&comparison);
    let text = plain(&report, Length::Short);
    assert_says(&text, "(always yes) 64.3%");
    assert_says(&text, &comparison.verdicts()[0]);
    assert_eq!(report.html().matches("class=\"dot\"").count(), 2);
}

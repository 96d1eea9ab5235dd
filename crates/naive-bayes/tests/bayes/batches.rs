//! The model of the parts is the model of the whole.

use clearcut_naive_bayes::prelude::*;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::tables::{Outcome, assert_near, first, nominal, numeric};

type Record = (
    Option<u8>,
    Option<u8>,
    Option<&'static str>,
    &'static str,
    u8,
);

/// Its levels and classes are only those that these records hold.
fn dataset(records: &[Record]) -> Outcome<Dataset> {
    let table = Table::builder()
        .numeric("x", records.iter().map(|record| record.0.map(f64::from)))
        .numeric("y", records.iter().map(|record| record.1.map(f64::from)))
        .nominal("colour", records.iter().map(|record| record.2))
        .nominal("class", records.iter().map(|record| record.3))
        .build()?;
    let weights = records.iter().map(|record| f64::from(record.4));
    Dataset::classification(&table.with_weights(weights)?, "class")
}

fn parts() -> impl Strategy<Value = Vec<Vec<Record>>> {
    use proptest::{collection::vec, option, sample::select};
    let colour = option::of(select(vec!["red", "green", "blue", "grey"]));
    let record = (
        option::of(0..9u8),
        option::of(0..3u8),
        colour,
        select(vec!["a", "b", "c"]),
        1..4u8,
    );
    vec(vec(record, 1..6), 2..5)
}

fn check_parts(
    learner: &impl Learner<Target = clearcut_model::dataset::Classes, Model = NaiveBayesModel>,
    parts: &[Vec<Record>],
) -> Outcome {
    let all = dataset(&parts.concat())?;
    let whole = learner.fit(&all)?;
    let mut merged = learner.fit(&dataset(&parts[0])?)?;
    let mut updated = merged.clone();
    for part in &parts[1..] {
        let saved = learner.fit(&dataset(part)?)?.to_json()?;
        merged = merged.merged(&NaiveBayesModel::from_json(&saved)?)?;
        updated = updated.updated(&dataset(part)?)?;
    }
    let streamed = learner.learn_batches(
        &mut parts.iter().map(|part| dataset(part)),
        &Training::new(),
    )?;
    let expected = whole.probabilities(all.predictors())?;
    for model in [merged, updated, streamed] {
        assert_eq!(model.schema().fields(), whole.schema().fields());
        assert_eq!(model.schema().classes(), whole.schema().classes());
        let found =
            NaiveBayesModel::from_json(&model.to_json()?)?.probabilities(all.predictors())?;
        for (&found, &expected) in found.as_slice().iter().zip(expected.as_slice()) {
            assert_near(found, expected, 1e-9);
        }
    }
    Ok(())
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 100, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn parts_with_other_levels_and_classes_add_up(parts in parts()) {
        check_parts(&NaiveBayes::new(), &parts)?;
        check_parts(&MultinomialBayes::new(), &parts)?;
    }
}

#[test]
fn a_prior_may_name_a_class_that_comes_late() -> Outcome {
    let mut batches = [nominal(&["x u", "class B"]), nominal(&["x u", "class A"])].into_iter();
    let model =
        NaiveBayes::new().learn_batches(&mut batches, &Training::new().with_prior("A", 0.9))?;
    assert_near(first(&model, [("x", "u")])?, 0.9, 1e-12);
    Ok(())
}

#[test]
fn columns_match_by_name_and_an_empty_one_takes_any_kind() -> Outcome {
    let model = NaiveBayes::new().fit(&nominal(&["x ?", "y u", "class A"])?)?;
    let table = Table::builder()
        .nominal("y", ["v", "v"])
        .numeric("x", [1.0, 2.0])
        .nominal("class", ["B", "B"]);
    let model = model.updated(&Dataset::classification(&table.build()?, "class")?)?;
    // 1/3 × 2/3 against 2/3 × 1/4, since x has the same curve in both classes.
    assert_near(first(&model, [("x", "1.2"), ("y", "u")])?, 4.0 / 7.0, 1e-12);
    Ok(())
}

#[test]
fn what_cannot_be_merged_is_refused() -> Outcome {
    let data = numeric(&[1.0, 2.0], &[4.0])?;
    let model = NaiveBayes::new().fit(&data)?;
    let fails_on = |columns: &[&str], name: &str| {
        let updated = nominal(columns).and_then(|data| model.updated(&data));
        updated.is_err_and(|error| error.column() == Some(name))
    };
    assert!(fails_on(&["x u", "class A"], "x"));
    assert!(fails_on(&["class A"], "x"));
    assert!(fails_on(&["x ?", "y u", "class A"], "y"));
    assert!(
        model
            .merged(&NaiveBayes::new().laplace(2.0).fit(&data)?)
            .is_err()
    );
    for method in [Numeric::Kernel, Numeric::Binned] {
        let learner = NaiveBayes::new().numeric(method);
        assert!(!learner.learns_in_batches());
        assert!(learner.fit(&data)?.updated(&data).is_err());
    }
    Ok(())
}

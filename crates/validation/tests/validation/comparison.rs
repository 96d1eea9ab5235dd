use clearcut_baseline::prelude::*;
use clearcut_validation::dataset::Classes;
use clearcut_validation::model::{ErrorKind, Observer};
use clearcut_validation::{Comparison, Validation};

use crate::{assert_close, bad_costs_five, dataset, loans};

fn compare(validation: Validation, table: &Table) -> Comparison {
    let learners = [
        ("majority", Majority::new().boxed()),
        ("one-r", OneR::new().boxed()),
        ("twin", OneR::new().boxed()),
    ];
    validation
        .compare(learners, &dataset(table))
        .expect("the learners take any data")
}

#[test]
fn learners_are_ranked_and_the_verdicts_say_what_is_real() {
    let comparison = compare(Validation::new(), &loans());
    let [best, twin, last] = comparison.standings() else {
        panic!("{comparison:?}")
    };
    assert_eq!(
        [best.name(), twin.name(), last.name()],
        ["one-r", "twin", "majority"]
    );
    assert_eq!(best.against_best(), None);
    assert_eq!(twin.against_best().unwrap().p_value(), Some(1.0));
    assert_close(last.against_best().unwrap().advantage(), -0.2);
    assert_eq!(best.against_constant().test(), "corrected resampled t-test");
    assert!(best.size().conditions() > last.size().conditions());
    let verdicts = [
        "one-r ranks first, but cannot be told apart from twin on this data.",
        "one-r is more accurate than majority, by more than chance explains.",
        "one-r and twin beat always answering good.",
        "majority cannot be told apart from always answering good.",
    ];
    assert_eq!(comparison.verdicts(), verdicts);
}

#[test]
fn costs_decide_the_ranking() {
    // Always answering `bad` is the less accurate here, and the cheaper.
    let training = Training::new().with_costs(Costs::new().set("bad", "good", 100.0));
    let learners = [
        ("blind", Blind.boxed()),
        ("majority", Majority::new().boxed()),
    ];
    let comparison = Validation::new()
        .training(&training)
        .compare(learners, &dataset(&loans()))
        .unwrap();
    assert_eq!(comparison.standings()[0].name(), "majority");
    assert_close(
        comparison.standings()[1].against_constant().advantage(),
        0.7 - 5.05,
    );

    let training = Training::new().with_costs(bad_costs_five());
    let comparison = compare(Validation::new().training(&training), &loans());
    assert_close(
        comparison.standings()[0].against_constant().advantage(),
        0.7 - 0.3,
    );
    assert_eq!(comparison.best_constant().label(), "bad");
}

#[test]
fn a_test_table_gets_mcnemars_test() {
    // 1R alone is right in 5 rows, and the majority alone in 1.
    let test = loans().take(&[5, 6, 7, 8, 9, 30, 97, 98, 99]).unwrap();
    let comparison = compare(Validation::new().test(&test), &loans());
    let difference = comparison.standings()[2].against_best().unwrap();
    assert_eq!(
        (difference.test(), difference.is_significant()),
        ("McNemar's test", false)
    );
    assert_close(difference.p_value(), 2.0 * 7.0 / 64.0);
}

#[test]
fn the_same_lead_in_every_fold_is_real_only_on_enough_rows() {
    let is_real = |weight| {
        let table = loans()
            .without(["team"])?
            .take(&[5, 99])?
            .with_weights([weight; 2])?;
        let comparison = compare(Validation::new().folds(2), &table);
        Ok::<_, Error>(
            comparison.standings()[0]
                .against_constant()
                .is_significant(),
        )
    };
    assert!(is_real(100.0).unwrap() && !is_real(2.0).unwrap());
}

#[test]
fn the_constant_to_beat_may_be_a_class_that_only_the_test_table_has() {
    let table = |classes: &[&str]| {
        let table = Table::builder().numeric("x", classes.iter().map(|_| 1.0));
        table.nominal("class", classes).build().unwrap()
    };
    let costs = Costs::new().set("a", "b", 10.0).set("b", "a", 10.0);
    let validation = Validation::new()
        .test(&table(&["a", "a", "a", "b", "b", "new"]))
        .training(&Training::new().with_costs(costs));
    let learners = [("majority", Majority::new())];
    let comparison = validation
        .compare(learners, &dataset(&table(&["a", "a", "b"])))
        .unwrap();
    let standing = &comparison.standings()[0];
    assert_eq!(standing.evaluation().best_constant().label(), "new");
    // Answering `a` costs 10 + 10 + 1 over the six rows, and answering `new` costs 5.
    assert_close(standing.against_constant().advantage(), (5.0 - 21.0) / 6.0);
}

#[test]
fn a_learner_that_cannot_take_the_data_is_left_out() {
    let data = dataset(&loans().without(["sign"]).unwrap());
    let learners = [
        ("blind", Blind.boxed()),
        ("majority", Majority::new().boxed()),
    ];
    let comparison = Validation::new().compare(learners, &data).unwrap();
    assert_eq!(comparison.standings().len(), 1);
    assert_eq!(
        comparison.notes()[0].to_string(),
        "blind is left out: it needs a sign"
    );
    assert!(
        Validation::new()
            .compare([("blind", Blind)], &data)
            .is_err()
    );
}

/// 1R, blind to costs, and refusing data that has no `sign`.
struct Blind;

impl Learner for Blind {
    type Target = Classes;
    type Model = OneRModel;

    fn learn(
        &self,
        data: &Dataset,
        _: &Training,
        _: &mut dyn Observer,
    ) -> Result<OneRModel, Error> {
        match data.predictors().column("sign") {
            Ok(_) => OneR::new().fit(data),
            Err(_) => Err(Error::new(ErrorKind::Data, "it needs a sign")),
        }
    }
}

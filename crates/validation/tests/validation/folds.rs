use std::sync::Mutex;

use clearcut_baseline::prelude::*;
use clearcut_validation::Validation;
use clearcut_validation::dataset::Classes;
use clearcut_validation::model::Observer;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use crate::{assert_close, bad_costs_five, counts, dataset, loans, warnings};

/// The majority learner, keeping what it was shown.
#[derive(Default)]
struct Spy(Mutex<Vec<Dataset>>);

impl Learner for Spy {
    type Target = Classes;
    type Model = MajorityModel;

    fn learn(
        &self,
        data: &Dataset,
        training: &Training,
        _: &mut dyn Observer,
    ) -> Result<MajorityModel, Error> {
        self.0
            .lock()
            .expect("no thread panicked")
            .push(data.clone());
        Majority::new().fit_with(data, training)
    }
}

#[test]
fn every_row_is_judged_once() {
    let evaluation = Validation::new()
        .run(&OneR::new(), &dataset(&loans()))
        .unwrap();
    assert_eq!(evaluation.method(), "10-fold cross-validation");
    assert_eq!(counts(&evaluation), [[25.0, 5.0], [5.0, 65.0]]);
    assert_eq!(evaluation.best_constant().label(), "good");
    assert_eq!(
        (evaluation.positive(), evaluation.average_precision()),
        (None, None)
    );
    assert!(evaluation.roc_auc_interval().is_some());
}

#[test]
fn a_learner_sees_neither_held_out_rows_nor_the_column_that_chose_them() {
    let data = dataset(&loans());
    for validation in [
        Validation::new().folds(5).group("team"),
        Validation::new().fold_column("team"),
    ] {
        let spy = Spy::default();
        assert_eq!(validation.run(&spy, &data).unwrap().rows(), 100.0);
        let shown = spy.0.into_inner().unwrap();
        assert_eq!(shown.iter().map(Dataset::len).collect::<Vec<_>>(), [80; 5]);
        for data in shown.iter().chain([&validation.visible(&data).unwrap()]) {
            assert!(data.predictors().column("team").is_err());
        }
    }
}

#[test]
fn repeats_do_not_narrow_the_interval() {
    let run = |repeats| {
        Validation::new()
            .repeats(repeats)
            .run(&OneR::new(), &dataset(&loans()))
            .unwrap()
    };
    let (once, thrice) = (run(1), run(3));
    assert_eq!(
        thrice.method(),
        "10-fold cross-validation, repeated 3 times"
    );
    assert_eq!(
        (thrice.rows(), thrice.accuracy_interval()),
        (100.0, once.accuracy_interval())
    );
    let width =
        |it: &clearcut_validation::Evaluation| it.roc_auc_interval().map(|it| it.high() - it.low());
    assert!(width(&thrice).unwrap() > 0.8 * width(&once).unwrap());
}

#[test]
fn counted_rows_shuffled_rows_and_any_threads_give_the_same_result() {
    let plain = loans().without(["team"]).unwrap();
    let counted = plain
        .take(&[0, 5, 30, 35])
        .unwrap()
        .with_weights([5.0, 25.0, 5.0, 65.0])
        .unwrap();
    let shuffled = plain
        .take(&(0..100).map(|row| row * 37 % 100).collect::<Vec<_>>())
        .unwrap();
    let run = |table: &Table, threads| {
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap();
        pool.install(|| {
            Validation::new()
                .folds(7)
                .run(&OneR::new(), &dataset(table))
        })
        .unwrap()
    };
    let expected = run(&plain, 1);
    let json = |evaluation| serde_json::to_string(evaluation).unwrap();
    assert_eq!(
        json(&run(&plain, 3)),
        serde_json::to_string(&expected).unwrap()
    );
    for other in [run(&counted, 2), run(&shuffled, 2)] {
        assert_eq!(counts(&other), counts(&expected));
        assert_close(other.roc_auc(), expected.roc_auc().unwrap());
        assert_close(other.log_loss(), expected.log_loss().unwrap());
    }
}

/// Each of 50 levels has 20 rows, whose classes are tosses of a coin. On its training rows 1R is
/// right 59% of the time, and folds that shared out equal rows evenly would say much the same.
#[test]
fn noise_among_repeated_rows_is_not_taken_for_skill() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    let (mut accuracy, mut false_alarms) = (0.0, 0);
    for _ in 0..40 {
        let table = Table::builder()
            .nominal("level", (0..1_000).map(|row| row % 50))
            .nominal("class", (0..1_000).map(|_| random.random::<bool>()))
            .build();
        let comparison = Validation::new()
            .compare([("one-r", OneR::new())], &dataset(&table.unwrap()))
            .unwrap();
        let standing = &comparison.standings()[0];
        let lead = standing.against_constant();
        accuracy += standing.evaluation().accuracy() / 40.0;
        false_alarms += usize::from(lead.is_significant() && lead.advantage() > 0.0);
    }
    assert!((0.485..0.515).contains(&accuracy), "{accuracy}");
    assert!(false_alarms <= 3, "{false_alarms}");
}

#[test]
fn a_class_absent_from_a_fold_keeps_its_column_and_gets_a_warning() {
    let table = Table::builder()
        .numeric("x", (0..9).map(f64::from))
        .nominal("class", ["a", "a", "a", "a", "b", "c", "c", "c", "c"])
        .build();
    let spy = Spy::default();
    let evaluation = Validation::new()
        .folds(2)
        .run(&spy, &dataset(&table.unwrap()))
        .unwrap();
    for data in spy.0.into_inner().unwrap() {
        let predictions = Majority::new()
            .fit(&data)
            .unwrap()
            .probabilities(data.predictors())
            .unwrap();
        assert_eq!(predictions.get(0).unwrap().probabilities().len(), 3);
    }
    assert!(
        evaluation
            .classes()
            .iter()
            .all(|class| class.roc_auc().is_some())
    );
    assert!(matches!(&warnings(&evaluation)[..], [only] if only.contains("`b`")));
}

#[test]
fn costs_and_thresholds_change_the_answers() {
    let run = |training| {
        Validation::new()
            .training(&training)
            .run(&Majority::new(), &dataset(&loans()))
            .unwrap()
    };
    let costly = run(Training::new().with_costs(bad_costs_five()));
    assert_close(costly.cost(), 0.7);
    assert_eq!(
        (
            costly.best_constant().label(),
            costly.best_constant().cost()
        ),
        ("bad", Some(0.7))
    );

    let wary = run(Training::new().with_threshold("bad", 0.25));
    assert_eq!((wary.positive(), wary.accuracy()), (Some("bad"), 0.3));
}

#[test]
fn a_test_table_is_judged_by_one_model_of_all_the_data() {
    let (spy, test) = (Spy::default(), loans().take(&[0, 1, 2, 99]).unwrap());
    let evaluation = Validation::new()
        .test(&test)
        .run(&spy, &dataset(&loans()))
        .unwrap();
    assert_eq!(counts(&evaluation), [[0.0, 3.0], [0.0, 1.0]]);
    assert!(matches!(&spy.0.into_inner().unwrap()[..], [only] if only.len() == 100));
}

#[test]
fn impossible_settings_are_errors() {
    for validation in [
        Validation::new().folds(1),
        Validation::new().repeats(0),
        Validation::new().repeats(usize::MAX),
        Validation::new().fold_column("team").repeats(2),
        Validation::new().group("teem"),
        Validation::new().positive("bda"),
    ] {
        assert!(
            validation
                .run(&Majority::new(), &dataset(&loans()))
                .is_err(),
            "{validation:?}"
        );
    }
}

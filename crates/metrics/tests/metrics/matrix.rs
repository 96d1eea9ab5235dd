use clearcut_metrics::{Average, ConfusionMatrix, ErrorKind, Outcomes};
use proptest::prelude::*;

use crate::{assert_close, seeded};

#[test]
fn rows_are_actual_and_columns_predicted() {
    let matrix = ConfusionMatrix::from_labels(b"yyyynn", b"ynnnyn").unwrap();
    let yes = matrix.class(&b'y').unwrap();
    assert_eq!((yes.precision(), yes.recall()), (Some(0.5), Some(0.25)));
    assert!(matrix.rows().eq([[1.0, 1.0], [3.0, 1.0]]));
}

#[test]
fn zero_is_not_undefined() {
    let mut matrix = ConfusionMatrix::new(["a", "b", "c"]).unwrap();
    for actual in ["a", "a", "b"] {
        matrix.add(&actual, &"a").unwrap();
    }
    let scores = |class| {
        matrix
            .class(class)
            .map(|it| [it.precision(), it.recall(), it.f1()])
    };
    assert_eq!(matrix.rows().len(), 3);
    assert_eq!(scores("b"), Some([None, Some(0.0), Some(0.0)]));
    assert_eq!(scores("c"), Some([None; 3]));
    assert_eq!((matrix.mcc(), matrix.kappa()), (None, Some(0.0)));

    let f1 = matrix.average(Average::Macro, Outcomes::f1);
    assert_eq!((f1.value(), f1.left_out()), (Some(0.4), &[&"c"][..]));
}

#[test]
fn large_counts_do_not_overflow() {
    let matrix = ConfusionMatrix::from_counts([0, 1], [[3e9, 1e9], [1e9, 3e9]]).unwrap();
    assert_close(matrix.mcc(), 0.5, 1e-15);
}

#[test]
fn no_rows_leave_everything_undefined() {
    let matrix = ConfusionMatrix::<u8>::from_labels(&[], &[]).unwrap();
    let scores = [
        matrix.accuracy(),
        matrix.balanced_accuracy(),
        matrix.kappa(),
        matrix.mcc(),
    ];
    assert_eq!(scores, [None; 4]);
    assert_eq!(matrix.accuracy_interval(0.95), None);
}

#[test]
fn a_declared_order_is_kept() {
    let mut matrix = ConfusionMatrix::new(["low", "high"]).unwrap();
    matrix.add(&"absent", &"high").unwrap();
    assert_eq!(matrix.labels(), ["low", "high", "absent"]);
    assert_eq!(matrix.count("absent", "high"), 1.0);
}

#[test]
fn rare_labels_in_a_long_list_are_counted() {
    for classes in [1, 2, 3, 20] {
        let rows = 1_100_000;
        let actual: Vec<u32> = (0..rows).map(|row| row % classes).collect();
        let mut predicted = actual.clone();
        predicted[1_099_981] = 77;
        let matrix = ConfusionMatrix::from_labels(&actual, &predicted).unwrap();
        assert_eq!(
            (matrix.total(), matrix.correct()),
            (1_100_000.0, 1_099_999.0)
        );
        assert_eq!(matrix.count(&actual[1_099_981], &77), 1.0);
        assert_eq!(matrix.labels().len() as u32, classes + 1);
    }
}

#[test]
fn it_prints_aligned_with_both_axes_named() {
    let matrix =
        ConfusionMatrix::from_counts(["良い", "a\nb"], [[12345.0, 0.5], [0.0, 7.0]]).unwrap();
    let lines = [
        r"actual \ predicted   良い  a\nb",
        r"良い                12345   0.5",
        r"a\nb                    0     7",
    ];
    assert_eq!(matrix.to_string(), lines.join("\n"));
    assert!(format!("{matrix:.2}").ends_with("0.00  7.00"));
}

#[test]
fn bad_input_is_an_error_that_changes_nothing() {
    assert!(ConfusionMatrix::from_labels(&[1, 2], &[1]).is_err());
    assert!(ConfusionMatrix::new([1, 1]).is_err());
    assert!(ConfusionMatrix::from_counts([1, 2], [[1.0, 2.0]]).is_err());
    assert!(ConfusionMatrix::from_counts([1], [[-1.0]]).is_err());
    let identifiers: Vec<u32> = (0..5_000).collect();
    let too_many = ConfusionMatrix::from_labels(&identifiers, &identifiers);
    assert_eq!(too_many.unwrap_err().kind(), ErrorKind::Limit);

    let mut matrix = ConfusionMatrix::new(0..999).unwrap();
    assert!(matrix.add(&-1, &-2).is_err());
    assert!(matrix.add_weighted(&-1, &0, f64::NAN).is_err());
    assert_eq!((matrix.labels().len(), matrix.total()), (999, 0.0));
}

#[test]
fn it_is_saved_as_labels_and_counts_and_checked_on_loading() {
    let json = r#"{"labels":["y","n"],"counts":[[1.0,3.0],[0.1,1.0]]}"#;
    let load = serde_json::from_str::<ConfusionMatrix<String>>;
    assert_eq!(load(json).unwrap().count("y", "n"), 3.0);
    assert_eq!(serde_json::to_string(&load(json).unwrap()).unwrap(), json);
    assert!(load(r#"{"labels":["y","n"],"counts":[[1.0],[0.1,1.0]]}"#).is_err());
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn weights_repeated_rows_and_merged_parts_agree(
        rows in prop::collection::vec((0..5_u8, 0..5_u8, 0..4_usize), 0..30),
    ) {
        let mut parts = [ConfusionMatrix::default(), ConfusionMatrix::default()];
        for (row, (actual, predicted, weight)) in rows.iter().enumerate() {
            parts[row % 2].add_weighted(actual, predicted, *weight as f64)?;
        }
        let [mut merged, other] = parts;
        merged.merge(&other)?;

        let repeated = rows.iter().flat_map(|&(actual, predicted, weight)| vec![(actual, predicted); weight]);
        let (actual, predicted): (Vec<u8>, Vec<u8>) = repeated.unzip();
        prop_assert_eq!(merged, ConfusionMatrix::from_labels(&actual, &predicted)?);
    }
}

#[test]
fn a_label_cannot_reverse_the_text_beside_it() {
    let matrix = ConfusionMatrix::from_counts(["a\u{202e}"], [[1.0]]).unwrap();
    let text = matrix.to_string();
    assert!(text.is_ascii() && text.contains(r"a\u{202e}"), "{text}");
}

//! Confusion matrices. Rows are actual, and columns predicted.

use anyhow::{Context, Result};
use clearcut_metrics::{ConfusionMatrix, Outcomes};

use super::Check;

fn outcomes(matrix: &ConfusionMatrix<&str>, positive: &'static str) -> Result<Outcomes> {
    matrix
        .class(&positive)
        .context("the matrix lacks the class")
}

pub(super) fn wolf() -> Result<Vec<Check>> {
    let case = |(name, actual, predicted, expected)| {
        let mut matrix = ConfusionMatrix::new(["wolf", "none"])?;
        matrix.add(&actual, &predicted)?;
        let wolf = outcomes(&matrix, "wolf")?;
        let counts = [
            ("true positive", wolf.true_positives()),
            ("false positive", wolf.false_positives()),
            ("false negative", wolf.false_negatives()),
            ("true negative", wolf.true_negatives()),
        ];
        let counted: Vec<&str> = counts
            .iter()
            .filter(|it| it.1 != 0.0)
            .map(|it| it.0)
            .collect();
        Ok(Check::text(name, expected, counted.join(", ")))
    };
    let cases = [
        ("a wolf, and a cry of wolf", "wolf", "wolf", "true positive"),
        (
            "no wolf, and a cry of wolf",
            "none",
            "wolf",
            "false positive",
        ),
        ("a wolf, and silence", "wolf", "none", "false negative"),
        ("no wolf, and silence", "none", "none", "true negative"),
    ];
    cases.into_iter().map(case).collect()
}

pub(super) fn birds() -> Result<Vec<Check>> {
    let matrix =
        ConfusionMatrix::from_counts(["bird", "other"], [[5450.0, 550.0], [162.0, 8838.0]])?;
    let bird = outcomes(&matrix, "bird")?;
    Ok(vec![
        Check::number("images", "15000", matrix.total()),
        Check::number("precision", "0.9711", bird.precision()),
        Check::number("recall", "0.9083", bird.recall()),
        Check::number("F1 (derived)", "0.938684", bird.f1()),
        Check::number("accuracy (derived)", "0.952533", matrix.accuracy()),
    ])
}

pub(super) fn tumours() -> Result<Vec<Check>> {
    let matrix = ConfusionMatrix::from_counts(["with", "without"], [[18.0, 1.0], [6.0, 452.0]])?;
    let with = outcomes(&matrix, "with")?;
    Ok(vec![
        Check::number("with a tumour", "19", with.support()),
        Check::number("without", "458", outcomes(&matrix, "without")?.support()),
        Check::number("precision (derived)", "0.75", with.precision()),
        Check::number("recall (derived)", "0.947368", with.recall()),
        Check::number("F1 (derived)", "0.837209", with.f1()),
    ])
}

pub(super) fn three_classes() -> Result<Vec<Check>> {
    let counts = [[25.0, 3.0, 2.0], [2.0, 34.0, 5.0], [2.0, 3.0, 20.0]];
    let matrix = ConfusionMatrix::from_counts(["A", "B", "C"], counts)?;
    let mut checks = Vec::new();
    for (class, precision, recall) in [
        ("A", "25/29", "25/30"),
        ("B", "34/40", "34/41"),
        ("C", "20/27", "20/25"),
    ] {
        let outcomes = outcomes(&matrix, class)?;
        checks.push(Check::number(
            &format!("precision of {class}"),
            precision,
            outcomes.precision(),
        ));
        checks.push(Check::number(
            &format!("recall of {class}"),
            recall,
            outcomes.recall(),
        ));
    }
    Ok(checks)
}

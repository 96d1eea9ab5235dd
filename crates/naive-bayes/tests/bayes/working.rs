//! What a model says of itself and of a row.

use clearcut_model::{Block, Working};
use clearcut_naive_bayes::prelude::*;

use crate::tables::{NEW_DAY, Outcome, assert_near, numeric, weather};

/// The rows of every table, with one space between cells.
fn rows(working: Option<&Working>) -> Vec<String> {
    let tables = working
        .into_iter()
        .flat_map(Working::blocks)
        .filter_map(|block| match block {
            Block::Table { rows, .. } => Some(rows),
            _ => None,
        });
    let texts = |row: &Vec<_>| row.iter().map(ToString::to_string).collect::<Vec<_>>();
    tables.flatten().map(|row| texts(row).join(" ")).collect()
}

#[track_caller]
fn assert_starts(rows: &[String], starts: &[&str]) {
    let mut rest = rows.iter();
    for start in starts {
        assert!(
            rest.any(|row| row.starts_with(start)),
            "no `{start}` in its place in {rows:#?}"
        );
    }
}

#[test]
fn the_steps_are_the_textbooks_table() -> Outcome {
    let mut steps = Steps::new();
    let model = NaiveBayes::new()
        .laplace(0.0)
        .learn(&weather()?, &Training::new(), &mut steps)?;
    let expected = [
        "no 5 5/14",
        "yes 9 9/14",
        "overcast 0 4 0/5 4/9",
        "sunny 3 2 3/5 2/9",
        "high 4 3 4/5 3/9",
    ];
    assert_starts(&rows(Some(steps.working())), &expected);
    assert_eq!(model.working().as_ref(), Some(steps.working()));
    Ok(())
}

#[test]
fn smoothing_shows_in_the_fractions() -> Outcome {
    let model = NaiveBayes::new().fit(&weather()?)?;
    assert_starts(&rows(model.working().as_ref()), &["overcast 0 4 1/8 5/12"]);
    assert!(model.to_string().contains("(count + 1)"));
    Ok(())
}

#[test]
fn an_explanation_has_the_factors_the_products_and_the_evidence() -> Outcome {
    let explanation = NaiveBayes::new()
        .laplace(0.0)
        .fit(&weather()?)?
        .explain(NEW_DAY)?;
    let expected = [
        "prior 5/14 9/14",
        "outlook = sunny 3/5 2/9",
        "temperature = cool 1/5 3/9",
        "product 0.02057",
        "probability 0.7954",
        "outlook = sunny no 2.7",
        "humidity = high no 2.4",
        "temperature = cool yes 1.666",
        "prior yes 1.8",
    ];
    assert_starts(&rows(explanation.working()), &expected);
    let change = &explanation.changes()[0];
    assert_eq!((change.column(), change.to()), ("outlook", "overcast"));
    Ok(())
}

#[test]
fn the_nearest_change_is_just_past_where_the_curves_cross() -> Outcome {
    let model = NaiveBayes::new().fit(&numeric(&[1.0, 3.0], &[5.5, 7.5])?)?;
    assert_eq!(model.explain([("x", 2.5)])?.changes()[0].to(), "4.3");
    Ok(())
}

#[test]
fn no_change_lies_outside_the_training_values() -> Outcome {
    // B's curve is the wider, so it wins somewhere below 0 as well as above 12.
    let data = numeric(&[1.0, 2.0, 3.0, 9.0, 10.0], &[1.0, 30.0, 60.0])?;
    for method in [Numeric::Gaussian, Numeric::Kernel] {
        let model = NaiveBayes::new().numeric(method).fit(&data)?;
        let landmarks = model.landmarks(0);
        assert_eq!((landmarks[0], landmarks[landmarks.len() - 1]), (1.0, 60.0));
        let explanation = model.explain([("x", 1.0)])?;
        assert!(
            explanation.changes()[0]
                .to()
                .parse()
                .is_ok_and(|to: f64| to > 12.0)
        );
    }
    Ok(())
}

#[test]
fn dates_are_numbers_that_print_as_dates() -> Outcome {
    let table = Table::builder()
        .dates(
            "day",
            ["2024-03-01", "2024-03-03", "2024-03-06", "2024-03-08"],
        )
        .nominal("class", ["A", "A", "B", "B"]);
    let data = Dataset::classification(&table.build()?, "class")?;
    for model in [
        NaiveBayes::new().fit(&data)?,
        MultinomialBayes::new().fit(&data)?,
    ] {
        assert_starts(
            &rows(model.working().as_ref()),
            &["A 2 2024-03-02 1.414", "B 2 2024-03-07"],
        );
        let explanation = model.explain([("day", "2024-03-03")])?;
        assert_near(
            explanation.probabilities()[0].1,
            1.0 / (1.0 + (-3.75f64).exp()),
            1e-12,
        );
        assert_eq!(explanation.changes()[0].to(), "2024-03-05");
    }
    Ok(())
}

#[test]
fn importances_are_bits_of_information() -> Outcome {
    let importances = NaiveBayes::new()
        .laplace(0.0)
        .fit(&weather()?)?
        .importances()
        .unwrap_or_default();
    assert_eq!(importances.len(), 4);
    for (found, gain) in importances.into_iter().zip([0.247, 0.029, 0.152, 0.048]) {
        assert_near(found, gain, 5e-4);
    }
    let bits = |b: [f64; 3]| {
        let model = NaiveBayes::new().fit(&numeric(&[-2.0, -1.0, 0.0], &b)?)?;
        Ok::<_, Error>(model.importances().unwrap_or_default()[0])
    };
    assert_near(bits([-2.0, -1.0, 0.0])?, 0.0, 1e-9);
    // The capacity of a binary channel with Gaussian noise as strong as its signal.
    assert_near(bits([0.0, 1.0, 2.0])?, 0.486, 0.005);
    assert_near(bits([900.0, 901.0, 902.0])?, 1.0, 1e-3);
    Ok(())
}

#[test]
fn each_classs_chart_is_a_distribution() -> Outcome {
    let bars = NaiveBayes::new().fit(&weather()?)?.charts();
    assert_eq!(bars.len(), 4);
    for (_, points) in bars.iter().flat_map(|chart| chart.series()) {
        assert_near(points.iter().map(|(_, share)| share).sum(), 1.0, 1e-12);
    }
    for method in [Numeric::Gaussian, Numeric::Kernel] {
        let charts = NaiveBayes::new()
            .numeric(method)
            .fit(&numeric(&[1.0, 3.0], &[5.0, 9.0])?)?
            .charts();
        assert_eq!(charts[0].series().len(), 2);
        for (_, points) in charts[0].series() {
            let area = points
                .windows(2)
                .map(|pair| (pair[1].0 - pair[0].0) * pair[0].1);
            assert_near(area.sum(), 1.0, 0.005);
        }
    }
    Ok(())
}

//! Each estimate against a textbook or a hand calculation.

use std::f64::consts::TAU;

use clearcut_naive_bayes::prelude::*;

use crate::tables::{NEW_DAY, Outcome, assert_near, first, numeric, weather};

#[test]
fn laplace_smoothing_leaves_the_priors_alone() -> Outcome {
    let no = 5.0 / 14.0 * (4.0 / 8.0) * (2.0 / 8.0) * (5.0 / 7.0) * (4.0 / 7.0);
    let yes = 9.0 / 14.0 * (3.0 / 12.0) * (4.0 / 12.0) * (4.0 / 11.0) * (4.0 / 11.0);
    let model = NaiveBayes::new().fit(&weather()?)?;
    assert_near(first(&model, NEW_DAY)?, no / (no + yes), 1e-12);
    Ok(())
}

#[test]
fn given_priors_replace_the_shares_of_the_rows() -> Outcome {
    let (no, yes) = (0.1 * 36.0 / 625.0, 0.9 * 54.0 / 6561.0);
    let training = Training::new().with_prior("no", 0.1);
    let model = NaiveBayes::new()
        .laplace(0.0)
        .fit_with(&weather()?, &training)?;
    assert_near(first(&model, NEW_DAY)?, no / (no + yes), 1e-12);
    Ok(())
}

#[test]
fn the_population_variance_divides_by_the_rows() -> Outcome {
    // Both variances are 1, so the exponents at 3 are -1/2 and -9/2.
    let learner = NaiveBayes::new().variance(Variance::Population);
    let model = learner.fit(&numeric(&[1.0, 3.0], &[5.0, 7.0])?)?;
    assert_near(
        first(&model, [("x", 3.0)])?,
        1.0 / (1.0 + (-4f64).exp()),
        1e-12,
    );
    Ok(())
}

#[test]
fn a_kernel_density_is_close_to_the_exact_sum() -> Outcome {
    let (a, b) = ([1.0, 2.0, 3.0, 4.0, 20.0], [2.0, 2.0, 5.0, 8.0, 8.0]);
    // A's quartiles are 2 apart, which sets its bandwidth; B's deviation, 3, sets B's.
    let density = |values: &[f64], scale: f64, x: f64| {
        let bandwidth = 0.9 * scale * 5f64.powf(-0.2);
        let height = |value: &f64| (-0.5 * ((x - value) / bandwidth).powi(2)).exp();
        values.iter().map(height).sum::<f64>() / (5.0 * bandwidth * TAU.sqrt())
    };
    let model = NaiveBayes::new()
        .numeric(Numeric::Kernel)
        .fit(&numeric(&a, &b)?)?;
    for x in [0.0, 1.5, 3.0, 4.2, 5.0, 7.0] {
        let (a, b) = (density(&a, 2.0 / 1.34, x), density(&b, 3.0, x));
        assert_near(first(&model, [("x", x)])?, a / (a + b), 0.01);
    }
    Ok(())
}

#[test]
fn bins_are_cut_only_where_a_cut_pays() -> Outcome {
    let binned = NaiveBayes::new().numeric(Numeric::Binned);
    // Witten and Frank's example: no cut of the weather's temperatures passes the test.
    let no = [65.0, 71.0, 72.0, 80.0, 85.0];
    let yes = [64.0, 68.0, 69.0, 70.0, 72.0, 75.0, 75.0, 81.0, 83.0];
    assert!(binned.fit(&numeric(&no, &yes)?)?.used_columns().is_empty());

    let model = binned.fit(&numeric(&[[0.1; 20], [0.4; 20]].concat(), &[0.2; 20])?)?;
    assert_eq!(model.landmarks(0), [0.15, 0.3]);
    let (a, b) = (40.0 * 21.0 / 43.0, 20.0 * 1.0 / 23.0);
    assert_near(first(&model, [("x", 0.15)])?, a / (a + b), 1e-12);
    Ok(())
}

/// Example 13.1 of Manning, Raghavan and Schütze, Introduction to Information Retrieval.
#[test]
fn multinomial_counts_words() -> Outcome {
    let words = [
        ("chinese", [2.0, 2.0, 1.0, 1.0], 3.0),
        ("beijing", [1.0, 0.0, 0.0, 0.0], 0.0),
        ("shanghai", [0.0, 1.0, 0.0, 0.0], 0.0),
        ("macao", [0.0, 0.0, 1.0, 0.0], 0.0),
        ("tokyo", [0.0, 0.0, 0.0, 1.0], 1.0),
        ("japan", [0.0, 0.0, 0.0, 1.0], 1.0),
    ];
    let table = Table::builder().nominal("class", ["china", "china", "china", "other"]);
    let table = words.iter().fold(table, |table, (word, counts, _)| {
        table.numeric(word, *counts)
    });
    let data = Dataset::classification(&table.build()?, "class")?;
    let document = words.map(|(word, _, count)| (word, count));

    let china = 3.0 / 4.0 * (3f64 / 7.0).powi(3) / 14.0 / 14.0;
    let other = 1.0 / 4.0 * (2f64 / 9.0).powi(5);
    let model = MultinomialBayes::new().fit(&data)?;
    assert_near(first(&model, document)?, china / (china + other), 1e-12);

    // Unsmoothed, `tokyo` rules China out; `beijing`, with a count of 0, rules nothing out.
    let model = MultinomialBayes::new().laplace(0.0).fit(&data)?;
    assert_eq!(model.score(document)?.probabilities(), [0.0, 1.0]);
    Ok(())
}

#[test]
fn multinomial_refuses_what_cannot_be_counts() -> Outcome {
    for cells in [[1.0, -2.0], [f64::MAX; 2]] {
        let fitted = MultinomialBayes::new().fit(&numeric(&cells, &cells)?);
        assert!(fitted.is_err_and(|error| error.column() == Some("x")));
    }
    Ok(())
}

#[test]
fn threads_and_blocks_change_no_bit() -> Outcome {
    let values = |step: usize| {
        (0..5000)
            .map(|row| (row * step % 997) as f64 / 7.0)
            .collect::<Vec<_>>()
    };
    let data = numeric(&values(3), &values(11)[..2500])?;
    let run = |threads: usize| {
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .expect("threads");
        pool.install(|| NaiveBayes::new().fit(&data))
    };
    let model = run(1)?;
    assert_eq!(model.to_json()?, run(3)?.to_json()?);
    for (prediction, x) in model
        .probabilities(data.predictors())?
        .iter()
        .zip(values(3))
    {
        assert_eq!(prediction.probabilities()[0], first(&model, [("x", x)])?);
    }
    Ok(())
}

use clearcut_model::{Catalog, Entry, contract};
use clearcut_naive_bayes::prelude::*;

use crate::tables::{Outcome, numeric};

#[test]
fn gaussian() -> Outcome {
    contract::check(&NaiveBayes::new())
}

#[test]
fn unsmoothed_with_the_population_variance() -> Outcome {
    contract::check(
        &NaiveBayes::new()
            .laplace(0.0)
            .variance(Variance::Population),
    )
}

#[test]
fn kernel() -> Outcome {
    contract::check(&NaiveBayes::new().numeric(Numeric::Kernel))
}

#[test]
fn binned() -> Outcome {
    contract::check(&NaiveBayes::new().numeric(Numeric::Binned))
}

#[test]
fn multinomial() -> Outcome {
    contract::check(&MultinomialBayes::new())
}

#[test]
fn options_as_text_are_the_setters() -> Outcome {
    let entries = [Entry::of::<NaiveBayes>(), Entry::of::<MultinomialBayes>()];
    let data = numeric(&[1.0, 2.0], &[4.0, 7.0])?;
    let file = |text: &str| Catalog::new(&entries).learner(text)?.fit(&data)?.to_json();
    let set = NaiveBayes::new()
        .laplace(0.5)
        .numeric(Numeric::Binned)
        .variance(Variance::Population);
    assert_eq!(
        file("naive-bayes:laplace=0.5,numeric=binned,variance=population")?,
        set.fit(&data)?.to_json()?
    );
    let set = MultinomialBayes::new().laplace(2.0);
    assert_eq!(
        file("multinomial-bayes:laplace=2")?,
        set.fit(&data)?.to_json()?
    );
    assert!(
        file("naive-bayes:laplace=-1").is_err_and(|error| error.to_string().contains("laplace"))
    );
    Ok(())
}

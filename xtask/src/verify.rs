//! `cargo xtask verify`: the textbook examples, computed through the public crates.
//!
//! To add an example, write a function that returns its [`Check`]s and list it in [`EXAMPLES`].
//! An expected value is copied from the book, never from our own output.

mod bayes;
mod check;
mod matrices;
mod regression;
mod text;
mod trees;
mod weather;

use anyhow::{Context, Result, ensure};

use check::Check;

/// An example's title, and how to compute it.
type Example = (&'static str, fn() -> Result<Vec<Check>>);

#[rustfmt::skip]
const EXAMPLES: &[Example] = &[
    ("Entropy", trees::entropies),
    ("Information gain on the weather table", trees::gains),
    ("Gini impurity on the weather table (derived, not printed)", trees::ginis),
    ("The ID3 tree, with leaves as (yes, no)", trees::id3),
    ("The tree's five rules", trees::rules),
    ("Naive Bayes on (sunny, cool, high, true), unsmoothed", bayes::nominal),
    ("Gaussian naive Bayes on (sunny, 66, 90, true), unsmoothed", bayes::gaussian),
    ("Naive Bayes on text (Introduction to Information Retrieval, chapter 13)", text::china),
    ("The weather table as the course notes print it", weather::as_printed),
    ("The boy who cried wolf", matrices::wolf),
    ("Birds", matrices::birds),
    ("Tumours", matrices::tumours),
    ("Three classes", matrices::three_classes),
    ("The regression tree for baseball players' log salaries", regression::hitters),
    ("Errors of (2.5, 0, 2, 8) for (3, -0.5, 2, 7)", regression::scores),
];

pub(crate) fn run() -> Result<()> {
    verify(EXAMPLES)
}

fn verify(examples: &[Example]) -> Result<()> {
    let (mut checked, mut wrong) = (0, 0);
    for &(title, compute) in examples {
        println!("{title}\n{}", Check::header());
        for check in compute().context(title)? {
            println!("{check}");
            checked += 1;
            wrong += usize::from(!check.holds());
        }
        println!();
    }
    ensure!(wrong == 0, "{wrong} of {checked} values do not match");
    println!("All {checked} values match.");
    Ok(())
}

#[cfg(test)]
mod tests {
    use clearcut_metrics::entropy;

    use super::*;

    #[test]
    fn every_example_matches() -> Result<()> {
        verify(EXAMPLES)
    }

    #[test]
    fn a_wrong_expectation_fails() {
        let wrong: Example = ("Wrong", || {
            Ok(vec![Check::number("play", "0.941", entropy(&[9.0, 5.0]))])
        });
        let outcome = verify(&[EXAMPLES[0], wrong]);
        assert!(outcome.is_err_and(|error| error.to_string().starts_with("1 of")));
    }
}

//! The exports, run or parsed by other programs' own code.

mod agreement;
mod sqlite;
mod trials;

use clearcut_baseline::Majority;
use clearcut_decision_tree::{C45, Cart, DevianceTree, Id3};
use clearcut_model::{Catalog, Entry};
use clearcut_naive_bayes::{MultinomialBayes, NaiveBayes};

const CATALOG: Catalog<'_> = Catalog::new(&[
    Entry::of::<Id3>(),
    Entry::of::<C45>(),
    Entry::of::<Cart>(),
    Entry::of::<DevianceTree>(),
    Entry::of::<NaiveBayes>(),
    Entry::of::<MultinomialBayes>(),
    Entry::of::<Majority>(),
]);

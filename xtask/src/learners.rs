//! The learners that tasks name as the command line does.

use clearcut_baseline::{Majority, OneR};
use clearcut_decision_tree::{C45, Cart, DevianceTree, Id3};
use clearcut_model::{Catalog, Entry};
use clearcut_naive_bayes::{MultinomialBayes, NaiveBayes};
use clearcut_prism::Prism;
use clearcut_rule_extraction::Rules;

pub(crate) const CATALOG: Catalog<'static> = Catalog::new(&[
    Entry::of::<Id3>(),
    Entry::of::<C45>(),
    Entry::of::<Cart>(),
    Entry::of::<DevianceTree>(),
    Entry::of::<NaiveBayes>(),
    Entry::of::<MultinomialBayes>(),
    Entry::of::<Rules>(),
    Entry::of::<Prism>(),
    Entry::of::<OneR>(),
    Entry::of::<Majority>(),
]);

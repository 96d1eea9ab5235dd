//! Tests of a tree's rules, and of the `rules` learner.

mod learner;

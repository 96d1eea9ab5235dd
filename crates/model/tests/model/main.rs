//! The shared machinery, tried through a learner small enough to work out by hand.

mod contract;
mod decisions;
mod explaining;
mod files;
mod scoring;
mod settings;
mod stump;

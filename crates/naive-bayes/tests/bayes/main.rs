//! The naive Bayes learners, through their public interface.

mod batches;
mod contract;
mod edge_cases;
mod estimates;
mod tables;
mod working;

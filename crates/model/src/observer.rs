//! Watching a learner work.

use crate::Working;

/// Receives the steps of training, in an order that does not depend on the threads used.
///
/// `()` is the observer that wants nothing.
pub trait Observer: Send + Sync {
    /// Whether steps at this depth are wanted. A tree's root is at depth 0, and so is every step
    /// of a learner that has no depth.
    fn wants(&self, depth: usize) -> bool;

    /// Takes the next step.
    fn observe(&mut self, step: Working);
}

impl Observer for () {
    fn wants(&self, _depth: usize) -> bool {
        false
    }

    fn observe(&mut self, _step: Working) {}
}

/// The observer that keeps the steps.
#[derive(Clone, Debug, Default)]
pub struct Steps {
    levels: Option<usize>,
    working: Working,
}

impl Steps {
    /// Keeps every step.
    pub fn new() -> Self {
        Self::default()
    }

    /// Keeps the steps of the top `levels` of a tree: 1 is the root alone.
    pub fn top(levels: usize) -> Self {
        Self {
            levels: Some(levels),
            ..Self::default()
        }
    }

    /// The steps so far.
    pub fn working(&self) -> &Working {
        &self.working
    }
}

impl Observer for Steps {
    fn wants(&self, depth: usize) -> bool {
        self.levels.is_none_or(|levels| depth < levels)
    }

    fn observe(&mut self, step: Working) {
        self.working.append(step);
    }
}

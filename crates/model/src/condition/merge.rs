//! Two conditions on one column as one, which every row meets to the same extent as both.

use std::ops::Bound;
use std::sync::Arc;

use super::{Condition, Details, Test, sorted};

impl Condition {
    /// Both this and `other`, which tests the same column.
    pub(crate) fn merged(&self, other: &Self) -> Self {
        let both = [self, other];
        let undecided = both.iter().flat_map(|one| one.undecided_levels()).copied();
        let still_open = |&level: &usize| {
            both.iter()
                .all(|one| one.answer(level as f64) != Some(false))
        };
        let parts = match self.is_plain() && other.is_plain() {
            true => Vec::new(),
            false => [self.parts(), other.parts()].concat(),
        };
        Self(Arc::new(Details {
            column: self.column(),
            field: self.field().clone(),
            test: self.shared_test(other),
            undecided: sorted(undecided.filter(still_open)),
            stand_ins: Vec::new(),
            missing_share: self.missing_share() * other.missing_share(),
            parts,
        }))
    }

    fn shared_test(&self, other: &Self) -> Test {
        let keep = |levels: &[usize], by: &Self| {
            let passes = |&level: &usize| by.answer(level as f64) == Some(true);
            Test::Levels {
                levels: levels.iter().copied().filter(passes).collect(),
            }
        };
        match (self.test(), other.test()) {
            (Test::Levels { levels }, _) => keep(levels, other),
            (_, Test::Levels { levels }) => keep(levels, self),
            (
                Test::Interval { low, high },
                Test::Interval {
                    low: from,
                    high: to,
                },
            ) => Test::Interval {
                low: tighter(*low, *from, f64::gt),
                high: tighter(*high, *to, f64::lt),
            },
        }
    }

    /// The same condition, with undecided levels put in or out of the set if they always go there.
    pub(crate) fn settled(self) -> Self {
        let (Test::Levels { levels }, undecided) = (self.test(), self.undecided_levels()) else {
            return self;
        };
        let share = self.missing_share();
        let fixed = self.parts().len() == 1 && self.stand_ins().is_empty() && share.fract() == 0.0;
        if undecided.is_empty() || !fixed {
            return self;
        }
        let passes = |&level: &usize| self.answer(level as f64).unwrap_or(share == 1.0);
        let levels = levels.iter().chain(undecided).copied().filter(passes);
        Self::levels(self.column(), self.field(), levels).with_missing_share(share)
    }
}

fn tighter(a: Bound<f64>, b: Bound<f64>, inside: fn(&f64, &f64) -> bool) -> Bound<f64> {
    match (a, b) {
        (Bound::Unbounded, only) | (only, Bound::Unbounded) => only,
        (Bound::Included(x) | Bound::Excluded(x), Bound::Included(y) | Bound::Excluded(y)) => {
            let a_wins = inside(&x, &y) || (x == y && matches!(a, Bound::Excluded(_)));
            if a_wins { a } else { b }
        }
    }
}

//! What makes one algorithm's trees differ from another's.

use super::{Cut, Impurity, List, Ranking, Routes, Scratch, Splitter};
use crate::tree::{Form, Split, midpoint};

/// Gains this close, for each unit of a node's weight, are tied.
pub(crate) const TIE: f64 = clearcut_model::Schema::TIE;
/// A node remembers this many splits beside its own.
const RUNNERS_UP: usize = 4;

/// The decisions that the engine leaves to an algorithm.
pub(crate) trait Policy: Sync {
    fn impurity(&self) -> Impurity;

    /// How much more each class counts in impurity than in size.
    fn class_factors(&self) -> Option<&[f64]> {
        None
    }

    /// What a candidate's score is called.
    fn score_name(&self) -> &'static str;

    /// Why a node of several classes is not even searched, if it is not.
    fn stop(&self, counts: &[f64], depth: usize) -> Option<Stop>;

    /// One column's best split.
    fn candidate(
        &self,
        splitter: &Splitter,
        list: &List,
        scratch: &mut Scratch,
    ) -> Option<Candidate>;

    fn choose(&self, splitter: &Splitter, candidates: &[Candidate]) -> Choice;

    /// Where a cut's threshold lies.
    fn place(&self, ranking: &Ranking, cut: &Cut) -> Form {
        let (below, above) = (ranking.value(cut.below), ranking.value(cut.above));
        Form::Below(midpoint(ranking.field.kind(), below, above))
    }

    /// Settles where the cases go that the split's own question cannot place.
    fn settle(&self, splitter: &Splitter, split: &mut Split, routes: &mut Routes, _: &mut Scratch) {
        let heaviest = routes.heaviest(&splitter.cases.members);
        routes.send_rest(heaviest);
        split.last_resort = Some(heaviest);
    }

    /// The reason for a stop, with the option that would change it; `None` for the usual words.
    fn reason(&self, _: Stop) -> Option<String> {
        None
    }
}

/// Why a node was not split.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stop {
    OneClass,
    /// Its rows agree in every column.
    AllAlike,
    /// No split that is allowed gains anything.
    NoGain,
    TooDeep,
    TooSmall,
    /// What could be gained is not worth a split.
    TooLittle,
}

impl Stop {
    pub(crate) fn in_words(self, policy: &dyn Policy) -> String {
        policy.reason(self).unwrap_or_else(|| match self {
            Self::OneClass => "all its rows have one class".to_owned(),
            Self::AllAlike => "no column tells its rows apart".to_owned(),
            Self::TooDeep => "it is at the greatest depth allowed; raise `max-depth`".to_owned(),
            _ => "no split makes its classes less mixed".to_owned(),
        })
    }
}

#[derive(Clone)]
pub(crate) enum Shape {
    /// Only a few cuts are kept, so a threshold is placed only for those.
    Cut(Cut),
    Levels(Form),
}

/// One column's best split.
#[derive(Clone)]
pub(crate) struct Candidate {
    pub(crate) column: usize,
    pub(crate) shape: Shape,
    /// The impurity removed.
    pub(crate) gain: f64,
    /// What is taken from the gain before it is scored.
    pub(crate) penalty: f64,
    /// What the gain is divided by, if the score is a ratio.
    pub(crate) split_information: Option<f64>,
    /// What the algorithm ranks it by; `None` if it is ruled out.
    pub(crate) score: Option<f64>,
}

impl Candidate {
    pub(crate) fn new(list: &List, shape: Shape, gain: f64, score: f64) -> Self {
        Self {
            column: list.column,
            shape,
            gain,
            penalty: 0.0,
            split_information: None,
            score: Some(score),
        }
    }
}

/// What a policy makes of a node's candidates.
pub(crate) struct Choice {
    /// The index of the winner.
    pub(crate) winner: Result<usize, Stop>,
    /// Scores this close are tied.
    pub(crate) margin: f64,
    /// The gain for each unit of weight that a winner had to reach, if there was one.
    pub(crate) average_gain: Option<f64>,
}

impl Choice {
    /// The highest score wins, and the first of those within `margin` of each other.
    pub(crate) fn highest(candidates: &[Candidate], margin: f64) -> Self {
        let scores = candidates.iter().map(|candidate| candidate.score);
        Self {
            winner: leader(scores, margin).ok_or(Stop::NoGain),
            margin,
            average_gain: None,
        }
    }

    /// The indexes of the best candidates after the winner.
    pub(super) fn runners_up(&self, candidates: &[Candidate]) -> Vec<usize> {
        let score = |(index, candidate): (usize, &Candidate)| {
            candidate.score.filter(|_| self.winner != Ok(index))
        };
        leaders(
            candidates.iter().enumerate().map(score).collect(),
            self.margin,
            RUNNERS_UP,
        )
    }
}

/// The index of the highest score. A score must beat the best so far, or 0, by `margin`.
pub(crate) fn leader(scores: impl Iterator<Item = Option<f64>>, margin: f64) -> Option<usize> {
    let (mut leader, mut bar) = (None, margin);
    for (index, score) in scores.enumerate() {
        if let Some(score) = score.filter(|&score| score > bar) {
            (leader, bar) = (Some(index), score + margin);
        }
    }
    leader
}

/// The indexes of the `most` highest scores, each the [`leader`] of those that are left.
pub(crate) fn leaders(mut scores: Vec<Option<f64>>, margin: f64, most: usize) -> Vec<usize> {
    let next = || {
        let index = leader(scores.iter().copied(), margin)?;
        scores[index] = None;
        Some(index)
    };
    std::iter::from_fn(next).take(most).collect()
}

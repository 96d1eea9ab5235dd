//! Nodes as they are stored: in a flat list, each with the range of its children.

use std::collections::VecDeque;
use std::ops::Range;

use super::Question;

#[derive(Clone, Debug, Default)]
pub(crate) struct Vertex {
    /// The training weight of each class.
    pub(crate) counts: Box<[f64]>,
    pub(crate) split: Option<Box<Split>>,
    /// One child for each branch of the split.
    pub(crate) children: Range<usize>,
}

#[derive(Clone, Debug)]
pub(crate) struct Split {
    pub(crate) question: Question,
    pub(crate) score: f64,
    pub(crate) runners_up: Box<[Rival]>,
    pub(crate) stand_ins: Box<[StandIn]>,
    /// The branch of a row that no question can place. If `None`, it takes them all.
    pub(crate) last_resort: Option<usize>,
}

/// A split that was in the running.
#[derive(Clone, Debug)]
pub(crate) struct Rival {
    pub(crate) question: Question,
    pub(crate) score: f64,
}

/// A question that mostly sends rows the same way as its split does.
#[derive(Clone, Debug)]
pub(crate) struct StandIn {
    pub(crate) question: Question,
    pub(crate) agreement: f64,
    pub(crate) adjusted_agreement: f64,
}

impl Vertex {
    pub(crate) fn leaf(counts: Box<[f64]>) -> Self {
        Self {
            counts,
            ..Self::default()
        }
    }

    pub(crate) fn weight(&self) -> f64 {
        self.counts.iter().sum()
    }

    pub(crate) fn is_leaf(&self) -> bool {
        self.split.is_none()
    }

    /// Its descendants stay in the list, out of reach, until [`in_level_order`] drops them.
    pub(crate) fn make_leaf(&mut self) {
        (self.split, self.children) = (None, 0..0);
    }
}

impl Split {
    /// Its own question, and then those that stand in for it.
    pub(crate) fn questions(&self) -> impl Iterator<Item = &Question> {
        let stand_ins = self.stand_ins.iter().map(|stand_in| &stand_in.question);
        std::iter::once(&self.question).chain(stand_ins)
    }

    /// The one branch that a row takes, given its `cell` in each column; `None` if it takes all.
    #[inline]
    pub(crate) fn branch(&self, cell: impl Fn(usize) -> f64) -> Option<usize> {
        let answer = |question: &Question| question.branch(cell(question.column));
        self.questions().find_map(answer).or(self.last_resort)
    }
}

/// The vertices that the root reaches, level by level.
pub(crate) fn in_level_order(mut vertices: Vec<Vertex>) -> Vec<Vertex> {
    let mut ordered = Vec::new();
    let mut waiting = VecDeque::from([0]);
    while let Some(index) = waiting.pop_front() {
        let mut vertex = std::mem::take(&mut vertices[index]);
        let first = ordered.len() + 1 + waiting.len();
        waiting.extend(vertex.children.clone());
        vertex.children = first..first + vertex.children.len();
        ordered.push(vertex);
    }
    ordered
}

/// A vertex as a walk comes to it.
#[derive(Clone, Copy, Default)]
pub(crate) struct Visit {
    pub(crate) index: usize,
    pub(crate) depth: usize,
    /// The parent, and which of its branches leads here.
    pub(crate) from: Option<(usize, usize)>,
}

impl Visit {
    pub(crate) fn children(
        self,
        vertices: &[Vertex],
    ) -> impl DoubleEndedIterator<Item = Self> + use<> {
        let children = vertices[self.index].children.clone().enumerate();
        children.map(move |(branch, index)| Self {
            index,
            depth: self.depth + 1,
            from: Some((self.index, branch)),
        })
    }
}

/// Every vertex in the order in which a tree is read: a node, and then each of its subtrees.
pub(crate) fn reading_order(vertices: &[Vertex]) -> impl Iterator<Item = Visit> {
    let mut waiting = vec![Visit::default()];
    std::iter::from_fn(move || {
        let visit = waiting.pop()?;
        waiting.extend(visit.children(vertices).rev());
        Some(visit)
    })
}

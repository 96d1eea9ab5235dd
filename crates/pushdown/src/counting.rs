//! Answering probes with one `GROUP BY`.
//!
//! Each row finds its vertex, meets that vertex's probes in a join, and is added to one bin of each.

use std::collections::BTreeSet;
use std::fmt::Write;

use clearcut_export::Dialect;
use clearcut_export::parts::{case, is_among, whole};
use clearcut_model::Error;
use clearcut_tree_engine::counted::{Bin, Counter, Histogram, Probe, Span, Totals};
use clearcut_tree_engine::{Form, Split, Vertex};

use crate::engine::{Cell, Rows};
use crate::steps::{Steps, exact, look_up, pick};

/// An engine parses every one.
const MOST_PROBES: usize = 4_000;
/// Older SQLite has a parser of fixed depth, so a deep tree is walked a few levels a step.
const LEVELS_IN_A_STEP: usize = 5;
/// A row of the result holds the weights of this many classes.
const CLASSES_A_ROW: usize = 4;

/// Some of the rows.
#[derive(Clone)]
pub(crate) struct Part<'a> {
    pub(crate) rows: Steps<'a>,
    /// Which of those belong. It is kept apart from them, since an engine copies the expressions
    /// of a filter into each of their uses.
    pub(crate) condition: Option<String>,
    /// If weights are sampling weights, the column that holds one observation's.
    pub(crate) weight_of_one: Option<&'static str>,
}

/// What is added up.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Sums {
    /// The weight of each of this many classes.
    Classes(usize),
    /// The target's powers up to this one.
    Powers(usize),
    /// The probed column's own squares, and a probe's vertex is a class.
    OfColumnByClass,
}

#[derive(Clone)]
pub(crate) struct Counting<'a> {
    pub(crate) part: Part<'a>,
    pub(crate) sums: Sums,
    pub(crate) budget: usize,
    /// Such as `the held-out rows`.
    pub(crate) name: &'static str,
}

impl Counter for Counting<'_> {
    fn count(&self, tree: &[Vertex<()>], probes: &[Probe]) -> Result<Vec<Histogram>, Error> {
        let mut histograms = Vec::new();
        for probes in probes.chunks(MOST_PROBES) {
            histograms.extend(self.histograms(&self.query(tree, probes)?, probes)?);
        }
        Ok(histograms)
    }

    fn budget(&self) -> usize {
        match self.sums {
            Sums::Classes(classes) => (self.budget / classes.div_ceil(CLASSES_A_ROW)).max(1),
            _ => self.budget,
        }
    }
}

impl Counting<'_> {
    /// Each row holds a probe's index, a bin's key, a block of classes, the bin's least and
    /// greatest value and its rows, and then the sums.
    fn query(&self, tree: &[Vertex<()>], probes: &[Probe]) -> Result<Rows, Error> {
        let dialect = self.part.rows.dialect();
        let constants = |(id, probe): (usize, &Probe)| {
            let Probe {
                span, step, centre, ..
            } = *probe;
            let numbers = [span.low, span.high, step, centre].map(|it| exact(it, dialect));
            let column = probe.column.map_or(-1, |it| it as i64);
            format!("{id}, {}, {column}, {}", probe.vertex, numbers.join(", "))
        };
        let constants = Vec::from_iter(probes.iter().enumerate().map(constants));
        let columns = BTreeSet::from_iter(probes.iter().filter_map(|it| it.column));
        let x = pick("x", columns.into_iter(), &exact(0.0, dialect));
        let (rows, node, depth) = self.routed(tree, probes);
        let (rows, carried) = self.with_terms(rows);
        let pairs = rows.joined(
            &format!("c.id, c.low, c.high, c.step, c.centre, {carried}, {x} AS x"),
            "id, node, k, low, high, step, centre",
            &constants,
            &format!("t.{node} = c.node"),
        );
        let stepped = whole("(x - low) / step", dialect);
        let bin = match probes.iter().any(|it| it.step == 0.0) {
            true => case([("step = 0".to_owned(), "x".to_owned())], &stepped),
            false => stepped,
        };
        let binned = pairs.then(
            &format!("id, x, centre, {carried}, {bin} AS bin"),
            "WHERE x IS NULL OR x BETWEEN low AND high",
        );

        // With the bin last, most keys would collide in Spark's fast hash table.
        let (block, grouping) = match self.sums {
            Sums::Classes(classes) if classes > CLASSES_A_ROW => {
                ("block", "GROUP BY bin, id, block")
            }
            _ => ("0", "GROUP BY bin, id"),
        };
        let keys = ["id", "bin", block, "min(x)", "max(x)", "count(*)"].map(str::to_owned);
        let mut purpose = format!("counting {}", self.name);
        if probes.iter().any(|it| it.column.is_some()) && !tree.is_empty() {
            _ = write!(purpose, " at depth {depth}");
        }
        binned.select(
            &[&keys[..], &self.aggregates()].concat(),
            grouping,
            &purpose,
        )
    }

    /// The rows with what they add to a bin, which is then worked out only once; and its names.
    fn with_terms<'a>(&self, rows: Steps<'a>) -> (Steps<'a>, String) {
        let Sums::Classes(classes) = self.sums else {
            return (rows, "y, w".to_owned());
        };
        let (mut place, mut terms) = ("y".to_owned(), Vec::new());
        if classes > CLASSES_A_ROW {
            place = format!("{} % {CLASSES_A_ROW}", whole("y", rows.dialect()));
            terms.push(("block".to_owned(), format!("y - {place}")));
        }
        let of_class = |at| {
            (
                format!("w{at}"),
                format!("CASE WHEN {place} = {at} THEN w ELSE 0 END"),
            )
        };
        terms.extend((0..classes.min(CLASSES_A_ROW)).map(of_class));
        let values = Vec::from_iter(terms.iter().map(|(name, term)| format!("{term} AS {name}")));
        let names = Vec::from_iter(terms.into_iter().map(|it| it.0));
        (
            rows.then(&format!("*, {}", values.join(", ")), ""),
            names.join(", "),
        )
    }

    fn aggregates(&self) -> Vec<String> {
        let (measured, most) = match self.sums {
            Sums::Classes(classes) => {
                let of_class = |at| format!("sum(w{at})");
                return (0..classes.min(CLASSES_A_ROW)).map(of_class).collect();
            }
            Sums::Powers(most) => ("y", most),
            Sums::OfColumnByClass => ("x", 2),
        };
        let (extremes, r) = (["min", "max"], format!("({measured} - centre)"));
        let extremes = extremes.map(|it| format!("{it}({measured})"));
        let first = [
            format!("sum(w * {r})"),
            "sum(w)".to_owned(),
            format!("sum(w * abs{r})"),
        ];
        let powers = (2..=most).map(|power| format!("sum(w{})", format!(" * {r}").repeat(power)));
        extremes.into_iter().chain(first).chain(powers).collect()
    }

    /// The rows, with a column that holds each one's probed vertex, or -1; that column's name; and
    /// the greatest depth of those vertices.
    fn routed(&self, tree: &[Vertex<()>], probes: &[Probe]) -> (Steps<'_>, String, usize) {
        let mut walk = Walk::new(tree, probes, self.part.rows.dialect());
        let mut node = match self.sums {
            Sums::OfColumnByClass => whole("y", walk.dialect),
            _ => walk.down(0, 0),
        };
        if let Some(condition) = &self.part.condition {
            node = case([(condition.clone(), node)], "-1");
        }
        let (mut rows, mut step) = (self.part.rows.clone(), 0);
        loop {
            let name = format!("node{step}");
            rows = rows.then(&format!("*, {node} AS {name}"), "");
            let mut paused = std::mem::take(&mut walk.paused);
            if paused.is_empty() {
                return (rows, name, walk.deepest);
            }
            paused.sort_unstable();
            step += 1;
            let arm = |vertex: usize| {
                (
                    vertex.to_string(),
                    walk.down(vertex, step * LEVELS_IN_A_STEP),
                )
            };
            node = look_up(&name, &Vec::from_iter(paused.into_iter().map(arm)), &name);
        }
    }

    fn histograms(&self, rows: &Rows, probes: &[Probe]) -> Result<Vec<Histogram>, Error> {
        let mut sorted = Vec::with_capacity(rows.iter().len());
        for row in rows.iter() {
            sorted.push((row[0].index(probes.len())?, row[1].number(), row));
        }
        sorted.sort_unstable_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
        let mut histograms = Vec::from_iter(probes.iter().map(|_| Histogram::default()));
        for blocks in sorted.chunk_by(|a, b| a.0 == b.0 && a.1.total_cmp(&b.1).is_eq()) {
            let (id, key, first) = blocks[0];
            let mut bin = self.bin(first, &probes[id])?;
            for (.., row) in &blocks[1..] {
                let more = self.bin(row, &probes[id])?;
                bin.span = bin.span.hull(more.span);
                bin.totals.add(&more.totals);
            }
            match key.is_nan() {
                true => histograms[id].gaps = Some(bin.totals),
                false => histograms[id].bins.push(bin),
            }
        }
        Ok(histograms)
    }

    fn bin(&self, row: &[Cell], probe: &Probe) -> Result<Bin, Error> {
        let span = |at: usize| Span {
            low: row[at].number(),
            high: row[at + 1].number(),
        };
        let (sums, numbers) = match self.sums {
            Sums::Classes(classes) => {
                let mut sums = vec![0.0; classes];
                let block = sums[row[2].index(classes)?..].iter_mut();
                block
                    .zip(&row[6..])
                    .for_each(|(sum, cell)| *sum = cell.number());
                (sums.into(), None)
            }
            _ => (
                row[8..].iter().map(Cell::number).collect(),
                Some((probe.centre, span(6))),
            ),
        };
        let rows = row[5].number();
        Ok(Bin {
            span: span(3),
            totals: Totals {
                rows,
                sums,
                numbers,
            },
        })
    }
}

/// The ways from the root to the probed vertices.
struct Walk<'a> {
    tree: &'a [Vertex<()>],
    dialect: Dialect,
    probed: BTreeSet<usize>,
    /// Whether each vertex is probed, or lies above one that is.
    is_on_a_way: Vec<bool>,
    /// The vertices that the next step carries on from.
    paused: Vec<usize>,
    deepest: usize,
}

impl<'a> Walk<'a> {
    fn new(tree: &'a [Vertex<()>], probes: &[Probe], dialect: Dialect) -> Self {
        let probed = BTreeSet::from_iter(probes.iter().map(|it| it.vertex));
        let mut is_on_a_way = vec![false; tree.len()];
        for (at, vertex) in tree.iter().enumerate().rev() {
            let is_above = is_on_a_way[vertex.children.clone()].contains(&true);
            is_on_a_way[at] = is_above || probed.contains(&at);
        }
        Self {
            tree,
            dialect,
            probed,
            is_on_a_way,
            paused: Vec::new(),
            deepest: 0,
        }
    }

    /// Where a row at this vertex is at the end of the step.
    fn down(&mut self, vertex: usize, depth: usize) -> String {
        if self.probed.contains(&vertex) {
            self.deepest = self.deepest.max(depth);
            return vertex.to_string();
        }
        let Vertex {
            split, children, ..
        } = &self.tree[vertex];
        let Some(split) = split.as_ref().filter(|_| self.is_on_a_way[vertex]) else {
            return "-1".to_owned();
        };
        let (branch, condition) = self.sure_branch(split);
        let [taken, other] = [branch, 1 - branch].map(|branch| {
            let child = children.start + branch;
            let goes_on = self.is_on_a_way[child] && !self.probed.contains(&child);
            if goes_on && (depth + 1).is_multiple_of(LEVELS_IN_A_STEP) {
                self.paused.push(child);
                return child.to_string();
            }
            self.down(child, depth + 1)
        });
        case([(condition, taken)], &other)
    }

    /// The branch that is not the last resort, and what its rows meet.
    fn sure_branch(&self, split: &Split) -> (usize, String) {
        let (x, branch) = (
            format!("x{}", split.question.column),
            1 - split.last_resort.unwrap_or(0),
        );
        let compare = |signs: [&str; 2], at: f64| {
            format!("{x} {} {}", signs[branch], exact(at, self.dialect))
        };
        let condition = match &split.question.form {
            &Form::Below(at) => compare(["<", ">="], at),
            &Form::AtMost(at) => compare(["<=", ">"], at),
            Form::Groups(groups) => {
                let levels = groups.iter().filter(|group| group.1 as usize == branch);
                is_among(&x, &Vec::from_iter(levels.map(|group| group.0.to_string())))
            }
            // The counted learners ask nothing else but whether a value is known.
            _ => format!("{x} {}", ["IS NOT NULL", "IS NULL"][branch]),
        };
        (branch, condition)
    }
}

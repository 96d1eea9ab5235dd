//! One pass over a file: converting blocks on every core, and adding up what they show.

use rayon::prelude::*;

use super::edges;
use super::piece::{EdgeRow, Pieces, Values, Way};
use super::plan::Plan;
use super::tally::Tally;
use super::verdict::Verdict;
use crate::source::{Block, Blocks, Grid, Input, Source};
use crate::{Error, ErrorKind, Note, Reader, limits, text};

/// How many blocks are converted at once. It is fixed, so that batches do not depend on threads.
const WAVE: usize = 32;
/// Past this many columns blocks grow, so a wave has fewer.
const WIDE: usize = 512;

/// The next blocks. An error comes last, so that one in an earlier row is reported first.
pub(super) fn next_wave(blocks: &mut Blocks, plan: &Plan) -> Vec<Block> {
    let mut wave = Vec::new();
    for block in blocks.take((WAVE * WIDE / plan.heading.names.len().max(1)).clamp(2, WAVE)) {
        match block {
            Ok(block) => wave.push(block),
            Err(error) => {
                wave.push(Box::new(|| Err(error)));
                break;
            }
        }
    }
    wave
}

/// Maps in order, and starts no thread for a small file.
pub(super) fn map_all<T: Send, U: Send>(
    items: Vec<T>,
    map: impl Fn(T) -> U + Send + Sync,
) -> Vec<U> {
    if items.len() > 1 {
        items.into_par_iter().with_max_len(1).map(map).collect()
    } else {
        items.into_iter().map(map).collect()
    }
}

/// Where a pass puts the rows.
pub(super) trait Sink: Send {
    fn add(&mut self, values: Vec<Values>, weights: Vec<f64>);
}

#[derive(Clone)]
pub(super) struct Scan {
    pub(super) ways: Vec<Way>,
    pub(super) tallies: Vec<Tally>,
    pub(super) sums: Vec<f64>,
    pub(super) rows: u64,
    pub(super) edges: Option<[EdgeRow; 2]>,
    /// How many there are, and the first one's line.
    empty_rows: Option<(u64, u64)>,
}

impl Scan {
    pub(super) fn new(ways: Vec<Way>) -> Self {
        Self {
            tallies: vec![Tally::default(); ways.len()],
            sums: vec![0.0; ways.len()],
            ways,
            rows: 0,
            edges: None,
            empty_rows: None,
        }
    }

    /// Starts with the ways that the first rows suggest.
    pub(super) fn after_trial(plan: &Plan, first: Option<&Grid>) -> Self {
        let mut tallies = vec![Tally::default(); plan.columns.len()];
        if let Some(grid) = first {
            let pieces = Pieces::of(grid, plan, &Verdict::new(plan, &tallies).ways);
            tallies = pieces
                .columns
                .into_iter()
                .map(|piece| piece.tally)
                .collect();
        }
        Self::new(Verdict::new(plan, &tallies).ways)
    }

    pub(super) fn add(&mut self, pieces: Pieces, sink: &mut impl Sink) -> Result<(), Error> {
        self.rows += pieces.rows as u64;
        limits::check_rows(self.rows)?;
        if let Some(&line) = pieces.empty_rows.first() {
            self.empty_rows.get_or_insert((0, line)).0 += pieces.empty_rows.len() as u64;
        }
        self.edges = match (self.edges.take(), pieces.edges) {
            (Some([first, _]), Some([_, last])) => Some([first, last]),
            (earlier, later) => earlier.or(later),
        };
        let mut values = Vec::new();
        for (at, piece) in pieces.columns.into_iter().enumerate() {
            self.tallies[at].merge(piece.tally);
            self.sums[at] += piece.sum;
            values.push(piece.values);
        }
        sink.add(values, pieces.weights);
        Ok(())
    }

    fn run(
        &mut self,
        plan: &Plan,
        first: Option<Grid>,
        mut blocks: Blocks,
        sink: &mut impl Sink,
    ) -> Result<(), Error> {
        let ways = self.ways.clone();
        let mut done: Vec<Result<Pieces, Error>> = first
            .into_iter()
            .map(|grid| Ok(Pieces::of(&grid, plan, &ways)))
            .collect();
        let mut wave = next_wave(&mut blocks, plan);
        while !wave.is_empty() {
            // Storing the last wave and reading the next overlap with converting this one.
            let next;
            (next, done) = rayon::join(
                || {
                    done.into_iter()
                        .try_for_each(|pieces| self.add(pieces?, sink))?;
                    Ok::<_, Error>(next_wave(&mut blocks, plan))
                },
                || map_all(wave, |block| Ok(Pieces::of(&block()?, plan, &ways))),
            );
            wave = next?;
        }
        done.into_iter()
            .try_for_each(|pieces| self.add(pieces?, sink))
    }

    /// Refuses the rows so far if anything in them is unsettled.
    pub(super) fn check(&self, plan: &Plan, verdict: &Verdict) -> Result<(), Error> {
        // A model's kinds are no guess, so a word in the first row of its file is just a stray.
        let units = || edges::units(plan, self).filter(|_| plan.is_for_learning());
        units()
            .or_else(|| verdict.fault.clone())
            .map_or(Ok(()), Err)
    }

    /// What can be said only once the last row is read.
    pub(super) fn conclude(&self, plan: &Plan) -> Result<Vec<Note>, Error> {
        let mut notes = Vec::new();
        if let Some(totals) = edges::closing(plan, self) {
            if plan.is_for_learning() {
                return Err(totals);
            }
            notes.push(
                Note::warning(totals.to_string()).with_advice(totals.advice().unwrap_or_default()),
            );
        }
        if let Some((count, line)) = self.empty_rows {
            notes.push(Note::new(format!(
                "skipped {}, from line {line}",
                text::counted(count, "empty row")
            )));
        }
        Ok(notes)
    }
}

/// A whole file, with every column's kind settled by all its cells.
pub(super) struct Settled<S> {
    pub(super) plan: Plan,
    pub(super) verdict: Verdict,
    pub(super) rows: u64,
    pub(super) sink: S,
}

/// Reads the input in the ways that its first rows suggest, and again only if later rows differ.
pub(super) fn settle<S: Sink>(
    reader: &Reader,
    input: &Input,
    new_sink: impl Fn(&Plan) -> Result<S, Error>,
) -> Result<Settled<S>, Error> {
    let Source {
        heading,
        mut blocks,
    } = Source::open(reader, input)?;
    let plan = Plan::new(reader, heading)?;
    let first = blocks.next().map(|block| block?()).transpose()?;
    let mut scan = Scan::after_trial(&plan, first.as_ref());
    let mut sink = new_sink(&plan)?;
    scan.run(&plan, first, blocks, &mut sink)?;
    let mut verdict = Verdict::new(&plan, &scan.tallies);
    if verdict.ways != scan.ways {
        let changed = || Error::new(ErrorKind::Io, "the file changed while it was read");
        scan = Scan::new(verdict.ways.clone());
        sink = new_sink(&plan)?;
        let again = Source::open(reader, input)?;
        if again.heading.names != plan.heading.names {
            return Err(changed());
        }
        scan.run(&plan, None, again.blocks, &mut sink)?;
        verdict = Verdict::new(&plan, &scan.tallies);
        if verdict.ways != scan.ways {
            return Err(changed());
        }
    }
    let last_notes = scan.conclude(&plan)?;
    scan.check(&plan, &verdict)?;
    verdict.notes = [plan.heading.notes.clone(), verdict.notes, last_notes].concat();
    Ok(Settled {
        plan,
        verdict,
        rows: scan.rows,
        sink,
    })
}

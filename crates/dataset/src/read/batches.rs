//! Reading once, in bounded memory.

use std::collections::HashSet;
use std::fmt;
use std::path::{Path, PathBuf};

use super::piece::{Pieces, Way};
use super::plan::{Plan, Want};
use super::scan::{Scan, map_all, next_wave};
use super::sides::Question;
use super::store::Store;
use super::verdict::Verdict;
use crate::source::{Block, Blocks, Grid, Input, Source, Stream};
use crate::{Error, ErrorKind, Kind, Reader, Table};

/// The rows of a file, as a run of tables with the same columns. There is at least one, and none
/// after an error. Each note is on the first table that gives cause for it.
pub struct Batches {
    plan: Plan,
    blocks: Blocks,
    /// The blocks of the next batch; `None` after the last.
    wave: Option<Vec<Block>>,
    scan: Option<Scan>,
    noted: HashSet<String>,
    /// Whether a survey has given the conventions and notes already.
    is_surveyed: bool,
    path: Option<PathBuf>,
}

impl Batches {
    pub(crate) fn of_path(reader: &Reader, path: &Path) -> Result<Self, Error> {
        let source = match path.is_file() || path.is_dir() {
            true => Source::open(reader, &Input::at(path)?)?,
            false => Source::of_stream(reader, Box::new(std::fs::File::open(path)?))?,
        };
        Self::new(reader, source, Some(path))
    }

    pub(crate) fn of_stream(reader: &Reader, stream: Stream) -> Result<Self, Error> {
        Self::new(reader, Source::of_stream(reader, stream)?, None)
    }

    pub(super) fn new(
        reader: &Reader,
        mut source: Source,
        path: Option<&Path>,
    ) -> Result<Self, Error> {
        let plan = Plan::new(reader, source.heading)?;
        Ok(Self {
            wave: Some(next_wave(&mut source.blocks, &plan)),
            plan,
            blocks: source.blocks,
            scan: None,
            noted: HashSet::new(),
            is_surveyed: false,
            path: path.map(Path::to_owned),
        })
    }

    pub(super) fn surveyed(mut self) -> Self {
        self.is_surveyed = true;
        self
    }

    fn read(&mut self, wave: Vec<Block>) -> Result<Table, Error> {
        let grids: Vec<Grid> = map_all(wave, |block| block())
            .into_iter()
            .collect::<Result<_, _>>()?;
        let plan = &self.plan;
        let earlier = self
            .scan
            .take()
            .unwrap_or_else(|| Scan::after_trial(plan, grids.first()));
        let convert = |ways: &[Way]| {
            let (mut scan, mut store) = (earlier.clone(), Store::new(plan));
            scan.ways = ways.to_vec();
            for pieces in map_all(grids.iter().collect(), |grid| Pieces::of(grid, plan, ways)) {
                scan.add(pieces, &mut store)?;
            }
            Ok::<_, Error>((scan, store))
        };
        let (mut scan, mut store) = convert(&earlier.ways)?;
        let mut verdict = Verdict::new(plan, &scan.tallies);
        if verdict.ways != scan.ways {
            (scan, store) = convert(&verdict.ways)?;
        }
        let next = next_wave(&mut self.blocks, plan);
        let last_notes = if next.is_empty() {
            scan.conclude(plan)?
        } else {
            Vec::new()
        };
        scan.check(plan, &verdict)?;
        check_unchanged(plan, &earlier, &verdict.ways)?;

        verdict.notes = [plan.heading.notes.clone(), verdict.notes, last_notes].concat();
        verdict
            .notes
            .retain(|note| self.noted.insert(note.to_string()));
        if self.is_surveyed {
            (verdict.conventions, verdict.notes) = (plan.conventions.clone(), Vec::new());
        }
        let kinds = verdict.kinds.clone();
        let table = store.into_table(plan, verdict, (scan.rows - earlier.rows) as usize)?;
        self.fix_kinds(&kinds, &mut scan);
        (self.scan, self.wave) = (Some(scan), Some(next).filter(|wave| !wave.is_empty()));
        Ok(table)
    }

    fn fix_kinds(&mut self, kinds: &[Kind], scan: &mut Scan) {
        for ((column, kind), tally) in self
            .plan
            .columns
            .iter_mut()
            .zip(kinds)
            .zip(&mut scan.tallies)
        {
            match (&column.want, kind) {
                (Want::Guess, Kind::Numeric) => column.want = Want::Numbers,
                (Want::Guess, Kind::Date | Kind::Timestamp) => column.want = Want::Moments(*kind),
                (Want::Guess, _) => (column.want, *tally) = (Want::Text, Default::default()),
                _ => {}
            }
        }
    }
}

/// Refuses to go on if later rows show that rows already handed out were misread.
fn check_unchanged(plan: &Plan, earlier: &Scan, ways: &[Way]) -> Result<(), Error> {
    for (at, &way) in ways
        .iter()
        .enumerate()
        .filter(|&(at, way)| *way != earlier.ways[at])
    {
        let question = if matches!(way, Way::Moments(_)) {
            Question::DateOrder
        } else {
            Question::Decimal
        };
        if let Some((_, example)) = question.votes(&earlier.tallies[at]).doubt() {
            let error = example.error(
                ErrorKind::Format,
                "was read in one way, but later rows are written in the other",
            );
            return Err(error
                .in_column(&plan.columns[at].name)
                .with_advice(question.advice()));
        }
    }
    Ok(())
}

impl Iterator for Batches {
    type Item = Result<Table, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        let wave = self.wave.take()?;
        Some(
            self.read(wave)
                .map_err(|error| error.in_any_file(self.path.as_deref())),
        )
    }
}

impl fmt::Debug for Batches {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Batches")
            .field("path", &self.path)
            .finish_non_exhaustive()
    }
}

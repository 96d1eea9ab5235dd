//! Sorting a column, once, into entries.

use clearcut_model::dataset::Column;

use super::cases::{Entry, MISSING, Ranking};

/// Keeps a grid's counters in the processor's cache.
const MOST_SLOTS: usize = 1 << 18;
/// An ordered column with more values is scanned from its list, never from a count table.
const MOST_TABULATED_VALUES: usize = 256;
const SAMPLE: usize = 128;
const DIGIT_BITS: usize = 11;
const DIGITS: usize = 1 << DIGIT_BITS;

/// A column's ranking and its list. `cases` has the case of each row.
pub(super) fn column(column: &Column, cases: &[u32]) -> (Ranking, Vec<Entry>) {
    let cells = column.cells();
    let mut ranking = Ranking {
        field: column.field().clone(),
        values: Vec::new(),
        unlisted: MISSING,
    };
    let entries = common_value(&cells)
        .and_then(|common| sort_all_but(common, &cells, cases, &mut ranking))
        .unwrap_or_else(|| sort_known(&cells, cases, &mut ranking.values));
    (ranking, entries)
}

/// A value that fills half of a sample of the cells. It affects only the speed.
fn common_value(cells: &[f64]) -> Option<f64> {
    let mut sample: Vec<f64> = cells
        .iter()
        .copied()
        .step_by(cells.len() / SAMPLE + 1)
        .collect();
    sample.sort_unstable_by(f64::total_cmp);
    let mut runs = sample.chunk_by(|a, b| a == b);
    runs.find(|run| run.len() > sample.len() / 2)
        .map(|run| run[0])
        .filter(|cell| !cell.is_nan())
}

/// Lists only the cells that differ from `common`, unless they have too many values.
fn sort_all_but(
    common: f64,
    cells: &[f64],
    cases: &[u32],
    ranking: &mut Ranking,
) -> Option<Vec<Entry>> {
    let others = cells.iter().zip(cases).filter(|&(&cell, _)| cell != common);
    let (cells, cases): (Vec<f64>, Vec<u32>) = others.unzip();
    let mut values = Vec::new();
    let mut entries = sort_known(&cells, &cases, &mut values);
    if values.len() > MOST_TABULATED_VALUES && !ranking.is_nominal() {
        return None;
    }
    let unlisted = values.partition_point(|&value| value < common);
    values.insert(unlisted, common);
    (ranking.values, ranking.unlisted) = (values, unlisted as u32);
    for entry in entries
        .iter_mut()
        .filter(|entry| entry.rank() >= ranking.unlisted)
    {
        *entry = Entry::new(entry.rank() + 1, entry.case() as u32);
    }
    entries.reserve_exact(cells.len() - entries.len());
    let missing = cells.iter().zip(cases).filter(|(cell, _)| cell.is_nan());
    entries.extend(missing.map(|(_, case)| Entry::new(MISSING, case)));
    Some(entries)
}

/// Lists the known cells, and fills `values` with the distinct ones.
fn sort_known(cells: &[f64], cases: &[u32], values: &mut Vec<f64>) -> Vec<Entry> {
    match Grid::of(cells) {
        Some(grid) => grid.sort(cases, values),
        None => radix_sort(cells, cases, values),
    }
}

/// Evenly spaced slots across a column's range, no two of whose values share a slot. Levels,
/// counts and rounded measurements usually fit one, and can then be sorted by counting.
struct Grid {
    slots: Vec<Slot>,
    /// Past the last slot for a missing cell.
    slot_of_cell: Vec<u32>,
}

#[derive(Clone, Copy, Default)]
struct Slot {
    value: f64,
    /// How many cells it holds, and later where its next entry goes.
    tally: u32,
    rank: u32,
}

impl Grid {
    fn of(cells: &[f64]) -> Option<Self> {
        let (least, greatest) = range(cells);
        let is_whole = |cell: &f64| cell.is_nan() || cell.fract() == 0.0;
        let mut steps = (4 * cells.len()).min(MOST_SLOTS) as f64;
        if cells.iter().take(SAMPLE).all(is_whole) {
            steps = steps.min((greatest - least).max(0.0).ceil());
        }
        let (scale, missing) = (steps / (greatest - least), steps as u32 + 1);
        let slot = |&cell: &f64| match cell.is_nan() {
            true => missing,
            false => (((cell - least) * scale) as u32).min(missing - 1),
        };
        let slot_of_cell: Vec<u32> = cells.iter().map(slot).collect();
        let mut slots = vec![Slot::default(); missing as usize + 1];
        for (&cell, &at) in cells.iter().zip(&slot_of_cell) {
            let slot = &mut slots[at as usize];
            if (slot.value != cell) & (slot.tally > 0) & (at != missing) {
                return None;
            }
            (slot.value, slot.tally) = (cell, slot.tally + 1);
        }
        slots.pop();
        Some(Self {
            slots,
            slot_of_cell,
        })
    }

    fn sort(mut self, cases: &[u32], values: &mut Vec<f64>) -> Vec<Entry> {
        let mut listed = 0;
        for slot in self.slots.iter_mut().filter(|slot| slot.tally > 0) {
            slot.rank = values.len() as u32;
            values.push(slot.value);
            listed += std::mem::replace(&mut slot.tally, listed);
        }
        let mut entries = vec![Entry::default(); listed as usize];
        for (&at, &case) in self.slot_of_cell.iter().zip(cases) {
            if let Some(slot) = self.slots.get_mut(at as usize) {
                entries[slot.tally as usize] = Entry::new(slot.rank, case);
                slot.tally += 1;
            }
        }
        entries
    }
}

/// The least and greatest known cell. Several running pairs let the loop use vector instructions.
fn range(cells: &[f64]) -> (f64, f64) {
    const LANES: usize = 8;
    let (mut least, mut greatest) = ([f64::INFINITY; LANES], [f64::NEG_INFINITY; LANES]);
    let mut widen = |chunk: &[f64]| {
        for ((least, greatest), &cell) in least.iter_mut().zip(&mut greatest).zip(chunk) {
            *least = if cell < *least { cell } else { *least };
            *greatest = if cell > *greatest { cell } else { *greatest };
        }
    };
    let (chunks, rest) = cells.as_chunks::<LANES>();
    chunks.iter().for_each(|chunk| widen(chunk));
    widen(rest);
    let least = least.into_iter().fold(f64::INFINITY, f64::min);
    (least, greatest.into_iter().fold(least, f64::max))
}

/// Sorts the known cells by their leading 32 bits, which is half the work of all 64, and then
/// settles the few that agree in those.
fn radix_sort(cells: &[f64], cases: &[u32], values: &mut Vec<f64>) -> Vec<Entry> {
    let known = (0..).zip(cells).filter(|(_, cell)| !cell.is_nan());
    let mut entries = Vec::with_capacity(cells.len());
    entries.extend(known.map(|(row, &cell)| Entry::new(leading_bits(cell), row)));
    if entries.len() < DIGITS {
        entries.sort_unstable();
    } else {
        let mut spare = vec![Entry::default(); entries.len()];
        for shift in (0..32).step_by(DIGIT_BITS) {
            sort_by_digit(&entries, &mut spare, shift);
            std::mem::swap(&mut entries, &mut spare);
        }
    }
    let cell = |entry: &Entry| cells[entry.case()];
    for run in entries.chunk_by_mut(|a, b| a.rank() == b.rank()) {
        run.sort_by(|a, b| cell(a).total_cmp(&cell(b)));
    }
    for entry in &mut entries {
        if values.last() != Some(&cell(entry)) {
            values.push(cell(entry));
        }
        *entry = Entry::new(values.len() as u32 - 1, cases[entry.case()]);
    }
    values.shrink_to_fit();
    entries
}

/// A number that rises with `cell`.
fn leading_bits(cell: f64) -> u32 {
    let bits = (cell.to_bits() >> 32) as u32;
    if cell.is_sign_negative() {
        !bits
    } else {
        bits | 1 << 31
    }
}

fn sort_by_digit(from: &[Entry], to: &mut [Entry], shift: usize) {
    let digit = |entry: &Entry| (entry.rank() >> shift) as usize % DIGITS;
    let mut next = [0_u32; DIGITS];
    for entry in from {
        next[digit(entry)] += 1;
    }
    let mut start = 0;
    for next in &mut next {
        start += std::mem::replace(next, start);
    }
    for entry in from {
        let next = &mut next[digit(entry)];
        to[*next as usize] = *entry;
        *next += 1;
    }
}

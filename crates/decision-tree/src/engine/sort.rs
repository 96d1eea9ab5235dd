//! Sorting a column, once, into entries.

use clearcut_model::dataset::{Column, Kind};

use super::cases::{Entry, MISSING, Ranking};

/// Keeps a grid's counters in the processor's cache.
const MOST_SLOTS: usize = 1 << 18;
/// An ordered column with more values is scanned from its list, never from a count table.
const MOST_TABULATED_VALUES: usize = 256;
const DIGIT_BITS: usize = 11;
const DIGITS: usize = 1 << DIGIT_BITS;

pub(super) fn column(column: &Column, case_of_row: &[u32]) -> (Ranking, Vec<Entry>) {
    let cells = column.cells();
    let mut ranking = Ranking {
        field: column.field().clone(),
        values: Vec::new(),
        unlisted: MISSING,
    };
    let entries = match Grid::of(&cells) {
        Some(grid) => grid.sort(&cells, case_of_row, &mut ranking),
        None => radix_sort(&cells, case_of_row, &mut ranking.values),
    };
    (ranking, entries)
}

/// Evenly spaced slots across a column's range, no two of whose values share a slot. Levels,
/// counts and rounded measurements usually fit one, and can then be sorted by counting.
struct Grid {
    least: f64,
    slots_a_unit: f64,
    /// The value in each slot, and how many cells hold it. The last slot is for missing cells.
    values: Vec<f64>,
    sizes: Vec<u32>,
}

impl Grid {
    fn of(cells: &[f64]) -> Option<Self> {
        let (least, greatest) = range(cells);
        let slots = (4 * cells.len()).min(MOST_SLOTS);
        let mut grid = Self {
            least,
            slots_a_unit: (slots - 1) as f64 / (greatest - least),
            values: vec![0.0; slots + 1],
            sizes: vec![0; slots + 1],
        };
        for &cell in cells {
            let slot = grid.slot(cell);
            if grid.values[slot] != cell {
                if grid.sizes[slot] > 0 && !cell.is_nan() {
                    return None;
                }
                grid.values[slot] = cell;
            }
            grid.sizes[slot] += 1;
        }
        Some(grid)
    }

    #[inline]
    fn slot(&self, cell: f64) -> usize {
        let missing = self.sizes.len() - 1;
        let slot = ((cell - self.least) * self.slots_a_unit) as u32;
        if cell.is_nan() {
            missing
        } else {
            (slot as usize).min(missing - 1)
        }
    }

    fn sort(&self, cells: &[f64], case_of_row: &[u32], ranking: &mut Ranking) -> Vec<Entry> {
        let missing = self.sizes.len() - 1;
        let filled: Vec<usize> = (0..missing).filter(|&slot| self.sizes[slot] > 0).collect();
        ranking.values = filled.iter().map(|&slot| self.values[slot]).collect();
        let slots = || {
            (0..)
                .zip(filled.iter().copied())
                .chain([(MISSING, missing)])
        };
        let commonest = slots().max_by_key(|&(_, slot)| self.sizes[slot]);
        let worth_leaving_out = |&(_, slot): &(u32, usize)| {
            let dominates = self.sizes[slot] as usize >= cells.len() / 2;
            ranking.field.kind() == Kind::Nominal
                || (dominates && filled.len() <= MOST_TABULATED_VALUES)
        };
        let (rank, unlisted) = commonest
            .filter(worth_leaving_out)
            .unwrap_or((MISSING, missing));
        ranking.unlisted = rank;

        // Each slot's rank, with the position of its next entry in place of a case.
        let mut cursors = vec![Entry::default(); self.sizes.len()];
        let mut listed = 0;
        for (rank, slot) in slots().filter(|&(_, slot)| slot != unlisted) {
            cursors[slot] = Entry::new(rank, listed);
            listed += self.sizes[slot];
        }
        let mut entries = vec![Entry::default(); listed as usize];
        for (&cell, &case) in cells.iter().zip(case_of_row) {
            let slot = self.slot(cell);
            if slot != unlisted {
                let cursor = cursors[slot];
                entries[cursor.case()] = Entry::new(cursor.rank(), case);
                cursors[slot] = Entry::new(cursor.rank(), cursor.case() as u32 + 1);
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
/// settles the few that agree in those. Fills `values` with the distinct ones.
fn radix_sort(cells: &[f64], case_of_row: &[u32], values: &mut Vec<f64>) -> Vec<Entry> {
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
            values.push(cell(entry) + 0.0);
        }
        *entry = Entry::new(values.len() as u32 - 1, case_of_row[entry.case()]);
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

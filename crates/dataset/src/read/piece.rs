//! One block's rows as typed columns.

use std::borrow::Cow;

use foldhash::HashMap;

use super::edges;
use super::plan::{Plan, Want, Wanted};
use super::tally::{Example, Place, Tally};
use crate::cell::notation::Side;
use crate::cell::{Cell, Shape, number};
use crate::column::NO_LEVEL;
use crate::conventions::Rewriter;
use crate::limits::WEIGHTS;
use crate::source::Grid;

/// How to convert a column's cells. One that does not fit is missing, and the tally records it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Way {
    Numbers(Side),
    Moments(Side),
    Text,
}

pub(super) enum Values {
    Numbers(Vec<f64>),
    Text { codes: Vec<u32>, levels: Vec<Level> },
}

pub(super) struct Level {
    pub(super) text: Box<str>,
    pub(super) first_line: u64,
}

pub(super) struct Piece {
    pub(super) values: Values,
    pub(super) tally: Tally,
    pub(super) sum: f64,
}

/// The first or last row that was read, with the text of each wanted column.
#[derive(Clone)]
pub(super) struct EdgeRow {
    pub(super) place: Place,
    pub(super) cells: Vec<String>,
}

pub(super) struct Pieces {
    pub(super) columns: Vec<Piece>,
    pub(super) rows: usize,
    pub(super) weights: Vec<f64>,
    pub(super) empty_rows: Vec<u64>,
    pub(super) edges: Option<[EdgeRow; 2]>,
}

impl Pieces {
    pub(super) fn of(grid: &Grid, plan: &Plan, ways: &[Way]) -> Self {
        let piece = |(column, way): (&Wanted, &Way)| {
            let cells = Cells {
                grid,
                column,
                rewriter: plan.conventions.rewriter(&column.name),
            };
            match *way {
                Way::Text => cells.text(),
                Way::Numbers(side) | Way::Moments(side) => cells.quantities(side),
            }
        };
        let edge = |row: usize| EdgeRow {
            place: place(grid, row),
            cells: (plan.columns.iter())
                .map(|column| grid.cell(row, column.position).text().into_owned())
                .collect(),
        };
        let columns: Vec<Piece> = plan.columns.iter().zip(ways).map(piece).collect();
        let mut weights = grid.weights.clone();
        for (column, piece) in plan.columns.iter().zip(&columns) {
            if let (Want::Weights, Values::Numbers(counts)) = (&column.want, &piece.values) {
                weights.resize(counts.len(), 1.0);
                weights
                    .iter_mut()
                    .zip(counts)
                    .for_each(|(weight, count)| *weight *= count);
            }
        }
        Self {
            columns,
            rows: grid.len(),
            weights,
            empty_rows: grid.empty_rows.clone(),
            edges: grid.len().checked_sub(1).map(|last| [edge(0), edge(last)]),
        }
    }
}

fn place(grid: &Grid, row: usize) -> Place {
    Place {
        line: grid.lines[row],
        part: grid.part.clone(),
    }
}

struct Cells<'a> {
    grid: &'a Grid,
    column: &'a Wanted,
    rewriter: Rewriter<'a>,
}

impl<'a> Cells<'a> {
    #[inline]
    fn get(&self, row: usize) -> Cell<'a> {
        self.grid.cell(row, self.column.position)
    }

    #[cold]
    fn example(&self, row: usize) -> Example {
        Example {
            text: self.get(row).text().into_owned(),
            place: place(self.grid, row),
        }
    }

    fn quantities(&self, side: Side) -> Piece {
        let mut tally = Tally::default();
        let is_as_written = self.rewriter.spares_numbers();
        let convert = |row: usize| {
            // Plain numbers skip the making of a `Shape`, which would not fit in registers.
            if let (true, Cell::Text(text)) = (is_as_written, self.get(row))
                && let Some(number) = number::plain(text)
            {
                tally.numbers.add(number.readings, 1, &|| self.example(row));
                return number.readings.get(side);
            }
            self.any_quantity(row, side, &mut tally)
        };
        let numbers: Vec<f64> = (0..self.grid.len()).map(convert).collect();
        if matches!(self.column.want, Want::Weights) {
            // NaN may come of the decimal mark that is being tried, so the cell is looked at again.
            let is_weight = |row: &usize| {
                WEIGHTS.contains(&numbers[*row])
                    || matches!(self.rewriter.shape(self.get(*row)), Shape::Number(number) | Shape::Measure(number, _)
                        if number.readings.0.iter().any(|weight| WEIGHTS.contains(weight)))
            };
            if let Some(row) = (0..numbers.len()).find(|row| !is_weight(row)) {
                tally.bad_weights.add(1, &|| self.example(row));
            }
        }
        let sum = numbers.iter().filter(|number| !number.is_nan()).sum();
        Piece {
            values: Values::Numbers(numbers),
            tally,
            sum,
        }
    }

    #[inline(never)]
    fn any_quantity(&self, row: usize, side: Side, tally: &mut Tally) -> f64 {
        let shape = match self.get(row) {
            // A format's own levels may be wanted as numbers.
            Cell::Level(text) => self.rewriter.shape(Cell::Text(text)),
            cell => self.rewriter.shape(cell),
        };
        tally.add(shape, 1, &|| self.example(row));
        match shape {
            Shape::Number(number) | Shape::Measure(number, _) => number.readings.get(side),
            Shape::Moment(readings) => readings.get(side),
            Shape::Empty | Shape::Mark(_) | Shape::Word => f64::NAN,
        }
    }

    /// `distinct` has the first row and the count of each code.
    fn tally_of(&self, distinct: &[(usize, u64)], codes: &[u32]) -> Tally {
        let (mut tally, mut numbers) = (Tally::default(), 0);
        let mut is_label = Vec::with_capacity(distinct.len());
        for &(row, count) in distinct {
            let (cell, text) = (self.get(row), self.get(row).text());
            if matches!(self.column.want, Want::Guess) {
                let shape = self.rewriter.shape(cell);
                tally.add(shape, count, &|| self.example(row));
                numbers += usize::from(matches!(shape, Shape::Number(_) | Shape::Measure(..)));
            }
            tally.recoded.extend(self.rewriter.recoded(&text).cloned());
            is_label.push(edges::is_totals_label(&text));
        }
        tally.has_varied_numbers = numbers >= 10 && numbers * 5 >= distinct.len() * 4;
        if is_label.contains(&true) {
            let mut labelled = (0..codes.len()).filter(|&row| is_label[codes[row] as usize]);
            let is_totals = |row| edges::has_form_of_totals(self.grid, row, self.column.position);
            tally.has_label_as_level = !labelled.clone().all(is_totals);
            if let Some(row) = labelled.next() {
                tally.totals.add(1, &|| self.example(row));
            }
        }
        tally
    }

    /// Each distinct text is tidied and looked at once, not once a row.
    fn text(&self) -> Piece {
        let mut known: HashMap<&str, u32> = HashMap::default();
        let mut known_typed: HashMap<(bool, Cow<'_, str>), u32> = HashMap::default();
        let mut distinct: Vec<(usize, u64)> = Vec::new();
        let mut codes = Vec::with_capacity(self.grid.len());
        for row in 0..self.grid.len() {
            let next = distinct.len() as u32;
            let code = match self.get(row) {
                Cell::Text(text) => match known.get(text) {
                    Some(&code) => code,
                    None => *known.entry(text).or_insert(next),
                },
                cell => *known_typed
                    .entry((cell == Cell::Empty, cell.text()))
                    .or_insert(next),
            };
            if code == next {
                distinct.push((row, 0));
            }
            distinct[code as usize].1 += 1;
            codes.push(code);
        }
        let (tally, mut levels) = (self.tally_of(&distinct, &codes), Vec::new());
        let mut describe = |&(row, _): &(usize, u64)| {
            let cell = self.get(row);
            let text = match self.column.want {
                Want::Verbatim => Some(cell.text()).filter(|text| !text.is_empty()),
                _ => self.rewriter.level(cell),
            };
            text.map_or(NO_LEVEL, |text| {
                let (text, first_line) = (text.into(), self.grid.lines[row]);
                levels.push(Level { text, first_line });
                levels.len() as u32 - 1
            })
        };
        let level_of_code: Vec<u32> = distinct.iter().map(&mut describe).collect();
        for code in &mut codes {
            *code = level_of_code[*code as usize];
        }
        Piece {
            values: Values::Text { codes, levels },
            tally,
            sum: 0.0,
        }
    }
}

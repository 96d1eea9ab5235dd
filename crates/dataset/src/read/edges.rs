//! Rows that hold units, totals or a footnote.

use super::piece::{EdgeRow, Way};
use super::plan::Plan;
use super::scan::Scan;
use super::tally::{Place, Tally};
use crate::cell::{Cell, Shape};
use crate::source::Grid;
use crate::{Error, ErrorKind};

/// Each may also start or end a longer label, such as `North Total`.
const TOTALS_WORDS: [&str; 8] = [
    "total", "totals", "subtotal", "summe", "ergebnis", "totale", "totaal", "totaux",
];
const TOTALS_LABELS: [&str; 11] = [
    "sum",
    "average",
    "mean",
    "gesamt",
    "gesamtergebnis",
    "gesamtsumme",
    "somme",
    "合計",
    "合计",
    "Итого",
    "ИТОГО",
];

pub(super) fn is_totals_label(text: &str) -> bool {
    let text = text.trim_end_matches([':', ' ']);
    let is_among =
        |known: &[&str], text: &str| known.iter().any(|it| it.eq_ignore_ascii_case(text));
    let mut words = text.split(' ');
    is_among(&TOTALS_LABELS, text)
        || [words.next(), words.next_back()]
            .into_iter()
            .flatten()
            .any(|word| is_among(&TOTALS_WORDS, word))
}

/// Whether a row has a label in this column, then numbers, and gaps for its neighbour's words.
pub(super) fn has_form_of_totals(grid: &Grid, row: usize, label: usize) -> bool {
    let neighbour = row.checked_sub(1).unwrap_or(1).min(grid.len() - 1);
    let (mut has_number, mut has_gap) = (false, false);
    for column in (0..grid.width()).filter(|&column| column != label) {
        match grid.cell(row, column).shape() {
            Shape::Empty => has_gap |= matches!(grid.cell(neighbour, column).shape(), Shape::Word),
            Shape::Mark(_) => {}
            Shape::Number(_) | Shape::Measure(..) if column > label => has_number = true,
            _ => return false,
        }
    }
    has_number && has_gap
}

fn refuse(plan: &Plan, place: &Place, what: &str) -> Option<Error> {
    let line = place.line;
    (plan.heading.is_sheet && !plan.reader.kept_lines.contains(&line)).then(|| {
        let error = place.error(
            ErrorKind::Format,
            format!("this row looks like {what}, not data"),
        );
        error.with_advice(format!(
            "leave it out with --skip-line {line}, or read it as data with --keep-line {line}"
        ))
    })
}

/// Whether a column is numbers or dates, but for one word at most.
fn holds_quantities(tally: &Tally) -> bool {
    tally.words.count <= 1 && tally.filled() - tally.words.count >= 2
}

/// A first row with a word, and never a number, above columns that are otherwise numbers.
pub(super) fn units(plan: &Plan, scan: &Scan) -> Option<Error> {
    let row = &scan.edges.as_ref()?[0];
    let (mut units, mut levels, mut has_symbol) = (0, 0, false);
    for ((column, tally), cell) in plan.in_table().zip(&scan.tallies).zip(&row.cells) {
        match plan
            .conventions
            .rewriter(&column.name)
            .shape(Cell::Text(cell))
        {
            Shape::Empty | Shape::Mark(_) => {}
            Shape::Word if holds_quantities(tally) => {
                units += 1;
                has_symbol |= !cell.starts_with(char::is_alphanumeric);
            }
            _ if holds_quantities(tally) => return None,
            _ => levels += 1,
        }
    }
    let is_units =
        units > 1 || (units == 1 && plan.columns.len() > 1 && (levels == 0 || has_symbol));
    refuse(plan, &row.place, "units or a second header").filter(|_| is_units)
}

/// The first row of totals, or else a footnote that would make text of a column of numbers.
pub(super) fn closing(plan: &Plan, scan: &Scan) -> Option<Error> {
    let last = &scan.edges.as_ref()?[1];
    // A label that an ordinary row also has is just a level.
    let labelled = scan
        .tallies
        .iter()
        .filter(|tally| !tally.has_label_as_level);
    let mut places = labelled.filter_map(|tally| tally.totals.first.as_ref());
    places
        .find_map(|example| refuse(plan, &example.place, "totals"))
        .or_else(|| refuse(plan, &last.place, "totals").filter(|_| adds_up(scan, last)))
        .or_else(|| refuse(plan, &last.place, "a footnote").filter(|_| is_footnote(scan, last)))
}

fn is_footnote(scan: &Scan, row: &EdgeRow) -> bool {
    matches!(&row.cells[..], [note, rest @ ..]
        if matches!(Cell::Text(note).shape(), Shape::Word)
            && holds_quantities(&scan.tallies[0])
            && !rest.is_empty()
            && rest.iter().all(String::is_empty))
}

/// Whether a last row's numbers are the sums of those above, or its label stands among numbers.
fn adds_up(scan: &Scan, row: &EdgeRow) -> bool {
    let (mut labels, mut words, mut gaps, mut numbers, mut sums) = (0, 0, 0, 0, 0);
    for (at, cell) in row.cells.iter().enumerate() {
        match (Cell::Text(cell).shape(), scan.ways[at]) {
            (Shape::Empty, Way::Text) => gaps += 1,
            (Shape::Empty | Shape::Mark(_), _) => {}
            (Shape::Number(number) | Shape::Measure(number, _), Way::Numbers(side)) => {
                let last = number.readings.get(side);
                let is_sum = (scan.sums[at] - 2.0 * last).abs() <= 1e-6 * last.abs();
                // 0, 1, 0, 1 ends with its sum by chance, which tells nothing either way.
                let is_telling = scan.tallies[at].filled() > 3 && last.abs() > 2.0;
                numbers += usize::from(is_telling || !is_sum);
                sums += usize::from(is_telling && is_sum);
            }
            (_, Way::Numbers(_) | Way::Moments(_)) if is_totals_label(cell) => return true,
            _ if is_totals_label(cell) => labels += 1,
            _ => words += 1,
        }
    }
    let is_all_sums =
        sums == numbers && (sums > 1 || gaps > 0) && (words == 0 || (words == 1 && gaps > 0));
    sums > 0 && (labels > 0 || is_all_sums)
}

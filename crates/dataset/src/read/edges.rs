//! A first row that holds units, and a last row that holds totals.

use super::piece::{EdgeRow, Way};
use super::plan::{Plan, Want};
use super::scan::Scan;
use crate::cell::{Cell, Shape};
use crate::{Error, ErrorKind, text};

const TOTALS_LABELS: [&str; 14] = [
    "total",
    "totals",
    "grand total",
    "subtotal",
    "sum",
    "average",
    "mean",
    "summe",
    "gesamt",
    "gesamtergebnis",
    "totale",
    "totaal",
    "合計",
    "итого",
];

fn refuse(plan: &Plan, row: &EdgeRow, what: &str) -> Option<Error> {
    let line = row.place.line;
    (plan.heading.is_sheet && !plan.reader.kept_lines.contains(&line)).then(|| {
        let error = row.place.error(
            ErrorKind::Format,
            format!("this row looks like {what}, not data"),
        );
        error.with_advice(format!(
            "leave it out with --skip-line {line}, or read it as data with --keep-line {line}"
        ))
    })
}

/// A first row with a word, and never a number, above columns that are otherwise numbers.
pub(super) fn units(plan: &Plan, scan: &Scan) -> Option<Error> {
    let row = &scan.edges.as_ref()?[0];
    let (mut units, mut levels, mut has_symbol) = (0, 0, false);
    for ((column, tally), cell) in plan.columns.iter().zip(&scan.tallies).zip(&row.cells) {
        let holds_numbers = tally.words.count <= 1 && tally.filled() - tally.words.count >= 2;
        match plan
            .conventions
            .rewriter(&column.name)
            .shape(Cell::Text(cell))
        {
            Shape::Empty | Shape::Mark(_) => {}
            Shape::Word if holds_numbers => {
                units += 1;
                has_symbol |= !cell.starts_with(char::is_alphanumeric);
            }
            _ if holds_numbers => return None,
            _ => levels += usize::from(!matches!(column.want, Want::Verbatim)),
        }
    }
    let is_units =
        units > 1 || (units == 1 && plan.columns.len() > 1 && (levels == 0 || has_symbol));
    refuse(plan, row, "units or a second header").filter(|_| is_units)
}

/// A last row whose numbers are the sums of those above, or that says it is a total.
pub(super) fn totals(plan: &Plan, scan: &Scan) -> Option<Error> {
    let row = &scan.edges.as_ref()?[1];
    let (mut labels, mut words, mut gaps, mut numbers, mut sums) = (0, 0, 0, 0, 0);
    let mut label_leads = false;
    for (at, cell) in row.cells.iter().enumerate() {
        match (Cell::Text(cell).shape(), scan.ways[at]) {
            (Shape::Empty, Way::Text) => gaps += 1,
            (Shape::Empty | Shape::Mark(_), _) => {}
            (Shape::Number(number) | Shape::Measure(number, _), Way::Numbers(side)) => {
                let last = number.readings.get(side);
                let above = scan.sums[at] - last;
                numbers += 1;
                // 0, 1, 0, 1 ends with its sum by chance.
                let is_telling = scan.tallies[at].filled() > 3 && last.abs() > 2.0;
                sums += usize::from(is_telling && (above - last).abs() <= 1e-6 * last.abs());
            }
            _ if TOTALS_LABELS.contains(&text::fold(cell.trim_end_matches(':')).as_str()) => {
                labels += 1;
                label_leads |= numbers == 0;
            }
            _ => words += 1,
        }
    }
    let is_labelled = labels > 0 && (sums > 0 || (label_leads && words == 0 && gaps > 0));
    let adds_up = sums > 0
        && sums == numbers
        && (sums > 1 || gaps > 0)
        && (words == 0 || (words == 1 && gaps > 0));
    refuse(plan, row, "totals").filter(|_| is_labelled || adds_up)
}

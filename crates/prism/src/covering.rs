//! Covering one class: grow a rule until it is exact, set its rows aside, and go round again.

use std::cmp::Ordering;

use clearcut_model::Schema;
use clearcut_model::dataset::Dataset;

use crate::terms::Terms;

/// The open rows that meet a term or a rule: right if they are of the class, else wrong.
#[derive(Clone, Copy, Default)]
pub(crate) struct Tally {
    pub(crate) right: f64,
    pub(crate) wrong: f64,
    // Rows are counted too, since fractional weights that are taken away can leave a remainder.
    right_rows: usize,
    rows: usize,
}

impl Tally {
    fn add(&mut self, is_right: bool, weight: f64) {
        *(if is_right {
            &mut self.right
        } else {
            &mut self.wrong
        }) += weight;
        self.right_rows += usize::from(is_right);
        self.rows += 1;
    }

    fn take_right(&mut self, weight: f64) {
        self.right -= weight;
        self.right_rows -= 1;
        self.rows -= 1;
    }

    pub(crate) fn is_exact(&self) -> bool {
        self.right_rows == self.rows
    }

    fn accuracy(&self) -> f64 {
        self.right / (self.right + self.wrong)
    }

    /// Whether it is more accurate, or as accurate and covers more.
    fn beats(&self, other: &Self) -> bool {
        let compare = |a: f64, b: f64| {
            let tied = (a - b).abs() <= Schema::TIE * a.max(b);
            if tied {
                Ordering::Equal
            } else {
                a.total_cmp(&b)
            }
        };
        let by_accuracy = compare(self.accuracy(), other.accuracy());
        by_accuracy
            .then_with(|| compare(self.right, other.right))
            .is_gt()
    }
}

/// A rule as it was grown: each term, with the rule's tally once that term was added.
pub(crate) type Grown = Vec<(usize, Tally)>;

/// Rules that between them cover the class, as far as any term can single its rows out.
pub(crate) fn cover(class: usize, terms: &Terms, data: &Dataset) -> Vec<Grown> {
    let mut covering = Covering::new(class, terms, data);
    std::iter::from_fn(|| covering.next_rule()).collect()
}

struct Covering<'a> {
    class: usize,
    terms: &'a Terms,
    data: &'a Dataset,
    /// Which rows no rule has covered yet. Rows of other classes always stay open.
    open: Vec<bool>,
    /// The tally of the open rows, and of each term among them. They are kept up to date, so
    /// that choosing a rule's first term reads no row.
    whole: Tally,
    first_tallies: Vec<Tally>,
}

impl<'a> Covering<'a> {
    fn new(class: usize, terms: &'a Terms, data: &'a Dataset) -> Self {
        let open = vec![true; data.len()];
        let mut covering = Self {
            class,
            terms,
            data,
            open,
            whole: Tally::default(),
            first_tallies: Vec::new(),
        };
        let rows: Vec<usize> = (0..data.len()).collect();
        covering.first_tallies = covering.tallies(&rows);
        for row in rows {
            covering.whole.add(covering.is_right(row), data.weight(row));
        }
        covering
    }

    fn is_right(&self, row: usize) -> bool {
        self.data.labels()[row] as usize == self.class
    }

    fn tallies(&self, rows: &[usize]) -> Vec<Tally> {
        let mut tallies = vec![Tally::default(); self.terms.conditions.len()];
        for &row in rows {
            let (is_right, weight) = (self.is_right(row), self.data.weight(row));
            self.terms
                .of_row(row)
                .for_each(|term| tallies[term].add(is_right, weight));
        }
        tallies
    }

    fn next_rule(&mut self) -> Option<Grown> {
        let mut rule = vec![best_term(&self.first_tallies, self.whole)?];
        let (first, mut tally) = rule[0];
        let mut rows = self.terms.rows_of_term[first].clone();
        rows.retain(|&row| self.open[row]);
        while !tally.is_exact()
            && let Some((term, narrower)) = best_term(&self.tallies(&rows), tally)
        {
            rows.retain(|&row| self.terms.meets(row, term));
            rule.push((term, narrower));
            tally = narrower;
        }
        rows.retain(|&row| self.is_right(row));
        for row in rows {
            let weight = self.data.weight(row);
            self.open[row] = false;
            self.whole.take_right(weight);
            self.terms
                .of_row(row)
                .for_each(|term| self.first_tallies[term].take_right(weight));
        }
        Some(rule)
    }
}

/// The first of the best terms that keep a row of the class and shut some row out. There is none
/// if the class is covered, or if the rows left agree in every column.
fn best_term(tallies: &[Tally], so_far: Tally) -> Option<(usize, Tally)> {
    if so_far.is_exact() {
        return None;
    }
    let useful = |(_, tally): &(usize, Tally)| tally.right_rows > 0 && tally.rows < so_far.rows;
    let candidates = tallies.iter().copied().enumerate().filter(useful);
    candidates.reduce(|best, next| if next.1.beats(&best.1) { next } else { best })
}

//! Counts turned into smoothed shares.

use clearcut_model::{Error, ErrorKind, Item};

/// Turns a count into the fraction (count + laplace) / (class's total + laplace × rows).
pub(crate) struct Smoothing {
    /// For each class, what is added to a count and what the sum is divided by.
    terms: Vec<(f64, f64)>,
}

impl Smoothing {
    pub(crate) fn new<'a>(
        laplace: f64,
        rows: impl ExactSizeIterator<Item = &'a [f64]>,
        classes: usize,
    ) -> Result<Self, Error> {
        let (choices, mut totals) = (rows.len() as f64, vec![0.0; classes]);
        for row in rows {
            totals
                .iter_mut()
                .zip(row)
                .for_each(|(total, count)| *total += count);
        }
        if !totals.iter().all(|total| total.is_finite()) {
            return Err(Error::new(
                ErrorKind::Limit,
                "the counts add up to more than 1.8e308",
            ));
        }
        // Without smoothing, a class with no counts would get 0/0. Any smoothing gives it equal shares.
        let terms = |&total: &f64| match total + laplace * choices {
            0.0 => (1.0, choices),
            denominator => (laplace, denominator),
        };
        Ok(Self {
            terms: totals.iter().map(terms).collect(),
        })
    }

    pub(crate) fn apply(&self, counts: &[f64]) -> Frequencies {
        let cells = counts.iter().zip(self.terms.iter().cycle());
        let log = |(count, (added, denominator)): (&f64, &(f64, f64))| {
            (count + added).ln() - denominator.ln()
        };
        let mut table = Frequencies {
            logs: cells.map(log).collect(),
            counts: counts.to_vec(),
            terms: self.terms.clone(),
        };
        // Unsmoothed, a level that no training row holds is no more than an unseen level.
        let unsmoothed = self.terms.iter().any(|&(added, _)| added == 0.0);
        for (logs, counts) in table
            .logs
            .chunks_mut(self.terms.len())
            .zip(counts.chunks(self.terms.len()))
        {
            if unsmoothed && counts.iter().all(|&count| count == 0.0) {
                logs.fill(0.0);
            }
        }
        table
    }
}

/// Smoothed shares, with a row for each level or bin and in it one entry for each class.
#[derive(Clone, Debug)]
pub(crate) struct Frequencies {
    pub(crate) logs: Vec<f64>,
    counts: Vec<f64>,
    terms: Vec<(f64, f64)>,
}

impl Frequencies {
    pub(crate) fn rows(&self) -> usize {
        self.counts.len() / self.terms.len()
    }

    /// The count, before smoothing.
    pub(crate) fn count(&self, row: usize, class: usize) -> f64 {
        self.counts[row * self.terms.len() + class]
    }

    pub(crate) fn share(&self, row: usize, class: usize) -> f64 {
        let (added, denominator) = self.terms[class];
        (self.count(row, class) + added) / denominator
    }

    /// The share, undivided.
    pub(crate) fn fraction(&self, row: usize, class: usize) -> Item {
        let (added, denominator) = self.terms[class];
        Item::fraction(self.count(row, class) + added, denominator)
    }

    #[inline]
    pub(crate) fn add_to(&self, cells: &[f64], scores: &mut [f64], row_of: impl Fn(f64) -> usize) {
        let classes = self.terms.len();
        for (position, &cell) in cells.iter().enumerate().filter(|(_, cell)| !cell.is_nan()) {
            let logs = &self.logs[row_of(cell) * classes..][..classes];
            for (class, log) in logs.iter().enumerate() {
                scores[class * cells.len() + position] += log;
            }
        }
    }
}

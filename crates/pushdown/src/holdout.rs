//! Holding rows out, in the same way in every query.
//!
//! A row has no number that lasts from query to query, so it is dealt by a hash of its cells. The
//! hash is plain arithmetic, and so the same on every engine.

use clearcut_export::parts::{chain, whole};
use clearcut_model::{Error, ErrorKind, Item, Note};
use clearcut_tree_engine::counted::{Counter, Probe, Span, changed};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::counting::{Counting, Part};
use crate::steps::{Steps, exact};
use crate::view::{Column, Overview, View};

/// Under 2^31, so that a product of two remainders fits; and cubing permutes its remainders.
const PRIME: u64 = 2_147_483_579;
const BUCKETS: usize = 1_024;
/// A column's range is parted into this many steps: 2^52.
const RESOLUTION: f64 = 4_503_599_627_370_496.0;
/// Equal rows are dealt one by one if a row has this many copies, on average and with itself.
const MANY_COPIES: f64 = 1.5;

pub(crate) struct Dealer<'a> {
    rows: Steps<'a>,
    /// The cells that are hashed, each with its range.
    cells: Vec<(String, Span)>,
    /// Whether a row is one observation whatever its weight, and so cannot be parted.
    is_sampled: bool,
    is_weighted: bool,
    seed: u64,
    /// What the survey found: the number of rows, and the sum of each row's `checksum`.
    surveyed: [f64; 2],
    checksum: String,
}

/// The rows, the weight and the sum of the hashes in each bucket of hashes.
#[derive(PartialEq)]
pub(crate) struct Fingerprint(Vec<[f64; 3]>);

impl<'a> Dealer<'a> {
    pub(crate) fn new(
        view: &View<'a>,
        overview: Overview,
        whole_rows: bool,
        seed: u64,
    ) -> Result<Self, Error> {
        let is_weighted = view.weight.is_some();
        let is_sampled = is_weighted && (whole_rows || overview.has_fractions);
        let cells = view.named().take(view.columns.len() + 1);
        let weights = is_sampled.then(|| ("w".to_owned(), overview.weights));
        let coded = || view.named().filter(|(_, it)| it.has_levels());
        let terms = coded().map(|(x, _)| format!("coalesce({x} + 1, 0)"));
        Ok(Self {
            surveyed: [overview.rows, coded().map(|(_, it)| it.checksum).sum()],
            checksum: chain(&Vec::from_iter(terms.chain(["0".to_owned()])), " + "),
            rows: view.rows()?,
            cells: cells
                .map(|(name, it)| (name, it.span))
                .chain(weights)
                .collect(),
            is_sampled,
            is_weighted,
            seed,
        })
    }

    /// All the rows.
    pub(crate) fn all(&self) -> Part<'a> {
        Part {
            rows: self.rows.clone(),
            condition: None,
            weight_of_one: self.is_sampled.then_some("w"),
        }
    }

    /// The rows with a hash `h`, from 0 to the prime.
    fn hashed(&self, rows: &Steps<'a>) -> Steps<'a> {
        let (dialect, mut random) = (rows.dialect(), ChaCha8Rng::seed_from_u64(self.seed));
        let mut terms = vec![format!("CAST({} AS BIGINT)", random.random_range(0..PRIME))];
        for (x, span) in &self.cells {
            let width = if span.width() > 0.0 {
                span.width()
            } else {
                1.0
            };
            let [low, width, steps] = [span.low, width, RESOLUTION].map(|it| exact(it, dialect));
            let step = whole(&format!("({x} - {low}) / {width} * {steps}"), dialect);
            let (gap, factor) = (
                random.random_range(0..PRIME),
                random.random_range(1 << 19..1 << 20),
            );
            terms.push(format!("coalesce({step} % {PRIME}, {gap}) * {factor}"));
        }
        let sum = rows.then(&format!("*, ({}) % {PRIME} AS g", chain(&terms, " + ")), "");
        sum.then(&format!("*, g * g % {PRIME} * g % {PRIME} AS h"), "")
    }

    /// Fails if the rows are no longer those that were surveyed.
    pub(crate) fn fingerprint(&self, purpose: &str) -> Result<Fingerprint, Error> {
        let rows = self
            .hashed(&self.rows)
            .then(&format!("*, h % {BUCKETS} AS bucket"), "");
        // Fractions would add up differently in another order, and they are in the hash.
        let weight = if self.is_sampled {
            "count(*)"
        } else {
            "sum(w)"
        };
        let is_outside = |(x, span): &(String, Span)| {
            let [low, high] = [span.low, span.high].map(|it| exact(it, rows.dialect()));
            format!("{x} NOT BETWEEN {low} AND {high}")
        };
        let is_outside = chain(&Vec::from_iter(self.cells.iter().map(is_outside)), " OR ");
        let inside = format!("sum(CASE WHEN {is_outside} THEN 0 ELSE 1 END)");
        let checksum = format!("sum({})", self.checksum);
        let values = [
            "bucket",
            "count(*)",
            weight,
            "sum(h % 1009)",
            &inside,
            &checksum,
        ];
        let (mut buckets, mut found) = (vec![[0.0; 3]; BUCKETS], [0.0; 2]);
        for row in rows.select(&values, "GROUP BY bucket", purpose)?.iter() {
            // Only a cell outside its known range gives a negative hash.
            let bucket = row[0].index(BUCKETS).map_err(|_| changed())?;
            buckets[bucket] = [1, 2, 3].map(|at| row[at].number());
            found = [found[0] + row[4].number(), found[1] + row[5].number()];
        }
        let fingerprint = Fingerprint(buckets);
        let is_same = found == self.surveyed && fingerprint.rows() == found[0];
        is_same.then_some(fingerprint).ok_or_else(changed)
    }

    /// The rows to learn from, and about this `share` that are held out.
    pub(crate) fn at_random(&self, share: f64, fingerprint: &Fingerprint) -> [Part<'a>; 2] {
        let are_repeated = fingerprint.copies() > MANY_COPIES;
        if !are_repeated && (self.is_sampled || !self.is_weighted) {
            let first = ((1.0 - share) * PRIME as f64).round();
            return ["<", ">="].map(|sign| Part {
                rows: self.hashed(&self.rows),
                condition: Some(format!("h {sign} {first}")),
                ..self.all()
            });
        }
        // A row stands for `n` observations, each of which weighs `w`.
        let cells = Vec::from_iter(self.cells.iter().map(|(name, _)| name.as_str())).join(", ");
        let (count, weight) = match self.is_sampled {
            true => ("count(*)", " * w"),
            false if are_repeated => ("sum(w)", ""),
            false => ("w", ""),
        };
        let grouping = if are_repeated {
            format!("GROUP BY {cells}")
        } else {
            String::new()
        };
        let rows = self.rows.then(&format!("{cells}, {count} AS n"), &grouping);
        let dialect = rows.dialect();
        let [share, variance, prime, zero] =
            [share, 12.0 * share * (1.0 - share), PRIME as f64, 0.0].map(|it| exact(it, dialect));
        // This has the mean and variance of a binomial draw, and is one for a single observation.
        let scatter = format!("(h % 4096 - 2047.5e0) / 4096 * sqrt((n - 1) * {variance})");
        let draw = dialect.greatest(&[format!("n * {share} + h / {prime} + {scatter}"), zero]);
        let held = format!("*, {} AS held", dialect.least("n", &whole(&draw, dialect)));
        let rows = self.hashed(&rows).then(&held, "");
        let cells = match self.is_sampled {
            true => format!("{cells} AS u"),
            false => cells,
        };
        ["(n - held)", "held"].map(|count| {
            let weight = format!("CAST({count} AS {}){weight}", dialect.double());
            Part {
                rows: rows.then(&format!("{cells}, {weight} AS w"), ""),
                condition: Some("w > 0".to_owned()),
                weight_of_one: self.is_sampled.then_some("u"),
            }
        })
    }

    /// The earlier rows, and the latest `share` of them, as near as equal times allow.
    pub(crate) fn by_time(
        &self,
        share: f64,
        (at, time): &(usize, Column),
        counting: &Counting<'_>,
        notes: &mut Vec<Note>,
    ) -> Result<[Part<'a>; 2], Error> {
        const BINS: f64 = 4_096.0;
        let name = time.field.name();
        if time.span.width() == 0.0 {
            let message = "testing on later rows needs at least 2 distinct times";
            return Err(Error::new(ErrorKind::Data, message).in_column(name));
        }
        // The span that holds the turning point, with the weight before it and in it.
        let (mut span, mut before, mut within, mut wanted) = (time.span, 0.0, 0.0, None);
        while span.width() > 0.0 {
            let probe = Probe {
                column: Some(*at),
                span,
                step: Some(span.width() / BINS)
                    .filter(|it| it.is_normal())
                    .unwrap_or(0.0),
                ..Probe::whole(0, 0.0)
            };
            let histogram = counting.count(&[], &[probe])?.pop().unwrap_or_default();
            let weights = histogram.bins.iter().map(|bin| bin.totals.weight());
            if let Some(gaps) = histogram.gaps.as_ref().filter(|_| wanted.is_none()) {
                notes.push(Note::warning(format!(
                    "`{name}` is missing in {} rows, so the holdout neither learns from those nor tests on them",
                    Item::count(gaps.rows)
                )));
            }
            let wanted = *wanted.get_or_insert((1.0 - share) * weights.sum::<f64>());
            let (last, earlier) = histogram.bins.split_last().ok_or_else(changed)?;
            let mut earlier = earlier.iter();
            let bin = earlier.find(|bin| {
                let reaches = before + bin.totals.weight() >= wanted;
                before += f64::from(!reaches) * bin.totals.weight();
                reaches
            });
            let bin = bin.unwrap_or(last);
            (span, within) = (bin.span, bin.totals.weight());
        }
        let wanted = wanted.unwrap_or_default();
        let is_nearer = wanted - before < before + within - wanted;
        let is_held = span.low > time.span.low && (is_nearer || span.high == time.span.high);
        let turn = exact(span.low, self.rows.dialect());
        Ok(
            if is_held { ["<", ">="] } else { ["<=", ">"] }.map(|sign| Part {
                condition: Some(format!("x{at} {sign} {turn}")),
                ..self.all()
            }),
        )
    }
}

impl Fingerprint {
    fn rows(&self) -> f64 {
        self.0.iter().map(|bucket| bucket[0]).sum()
    }

    /// How many copies a row has on average: equal rows share a bucket, and so spread the buckets'
    /// sizes that many times as far as chance would.
    fn copies(&self) -> f64 {
        let even = self.rows() / BUCKETS as f64;
        let squares = self.0.iter().map(|bucket| (bucket[0] - even).powi(2));
        squares.sum::<f64>() / self.rows()
    }
}

//! A first look at the rows: each column's range or levels, and which are identifiers.

use clearcut_dataset::{Finding, Kind};
use clearcut_export::Dialect;
use clearcut_export::parts::whole;
use clearcut_model::{Error, ErrorKind, Note};
use clearcut_tree_engine::counted::Span;

use crate::levels::{self, MOST_LEVELS};
use crate::view::{Overview, View};

/// Keeps weighted sums of fourth powers finite.
const LARGEST: f64 = 1e60;
/// Distinct values are counted among about this many cells, so that an engine need not hold more.
const MOST_CELLS_TOLD_APART: f64 = 500_000.0;

/// One column's known cells.
pub(crate) struct Cells {
    count: f64,
    /// For numbers, the largest fraction; for levels, the weight.
    other: f64,
}

impl View<'_> {
    /// Learns the classes, levels and ranges. Leaves out the columns that look like identifiers,
    /// but for the `kept`, with a note for each.
    pub(crate) fn survey(
        &mut self,
        kept: &[&str],
        notes: &mut Vec<Note>,
    ) -> Result<Overview, Error> {
        self.check_spelled()?;
        if self.target.has_levels() {
            let spellings = levels::of_target(self)?;
            self.target.learn_levels(&spellings, &self.conventions)?;
        }
        let overview = self.overview()?;
        let cells = self.measure()?;
        for finding in self.identifiers(&cells, overview, kept)? {
            notes.push(finding.note_on_leaving_out());
            self.columns
                .retain(|it| it.1.field.name() != finding.column());
        }
        (0..)
            .zip(&mut self.columns)
            .for_each(|(at, column)| column.0 = at);
        let spellings = levels::of_columns(self)?;
        let with_levels = self.columns.iter_mut().filter(|it| it.1.has_levels());
        for ((_, column), spellings) in with_levels.zip(spellings) {
            column.learn_levels(&spellings, &self.conventions)?;
        }
        Ok(overview)
    }

    /// Finds and checks the range of each column of numbers, the target too.
    pub(crate) fn measure(&mut self) -> Result<Vec<Cells>, Error> {
        let (dialect, mut values) = (self.dialect(), Vec::new());
        let measured = self.columns.len() + usize::from(!self.target.has_levels());
        for (x, column) in self.named().take(measured) {
            let fraction = format!("abs({x}) - {}", whole(&format!("abs({x})"), dialect));
            values.extend(match column.has_levels() {
                true => [
                    format!("count(nullif({x}, ''))"),
                    format!("sum(CASE WHEN {x} <> '' THEN w END)"),
                    "min(0)".to_owned(),
                    "max(0)".to_owned(),
                ],
                false => [
                    format!("count({x})"),
                    format!(
                        "max(CASE WHEN abs({x}) < 1e15 THEN {fraction} WHEN {x} <> 0 THEN 1 END)"
                    ),
                    format!("min({x})"),
                    format!("max({x})"),
                ],
            });
        }
        let found = self.rows()?.aggregate(&values, "measuring the columns")?;
        let columns = self.columns.iter_mut().map(|it| &mut it.1);
        let mut all = Vec::new();
        for (column, &[count, other, low, high]) in
            columns.chain([&mut self.target]).zip(found.as_chunks().0)
        {
            if let Some(extreme) = [low, high].into_iter().find(|it| it.abs() > LARGEST) {
                let message = format!(
                    "it holds {extreme:e}, and inside an engine numbers must be from -1e60 to 1e60"
                );
                return Err(Error::new(ErrorKind::Data, message).in_column(column.field.name()));
            }
            if count > 0.0 {
                column.span = Span { low, high };
            }
            all.push(Cells { count, other });
        }
        Ok(all)
    }

    fn identifiers(
        &self,
        cells: &[Cells],
        overview: Overview,
        kept: &[&str],
    ) -> Result<Vec<Finding>, Error> {
        let (mut suspects, mut values) = (Vec::new(), Vec::new());
        for ((x, column), cells) in self.named().zip(cells).take(self.columns.len()) {
            let name = column.field.name();
            let suspicion = match column.field.kind() {
                Kind::Nominal => Finding::of_texts(name, cells.count, cells.other),
                _ if column.holds_codes() => Finding::of_texts(name, cells.count, cells.count),
                Kind::Numeric if cells.other == 0.0 && overview.weights.high <= 1.0 => {
                    let could_differ = cells.count <= column.span.width() + 1.0;
                    Finding::of_integers(name, cells.count, column.span.width())
                        .filter(|_| could_differ)
                }
                _ => None,
            };
            if let Some(suspicion) = suspicion.filter(|_| !kept.contains(&name)) {
                let (sample, every) = sample(&x, cells.count, self.dialect());
                values.extend([
                    format!("count({sample})"),
                    format!("count(DISTINCT {sample})"),
                ]);
                suspects.push((column, cells, suspicion, every));
            }
        }
        let found = self.rows()?.aggregate(&values, "looking for identifiers")?;
        let mut findings = Vec::new();
        for ((column, cells, suspicion, every), &[count, distinct]) in
            suspects.into_iter().zip(found.as_chunks().0)
        {
            let filled = cells.other.max(cells.count);
            let finding = match column.has_levels() || column.holds_codes() {
                true => Finding::of_texts(column.field.name(), distinct * every, filled),
                false => Some(suspicion)
                    .filter(|_| count == distinct && count * every > cells.count / 2.0),
            };
            if finding.is_none() && column.has_levels() && distinct > MOST_LEVELS as f64 {
                return Err(levels::too_many(column));
            }
            findings.extend(finding);
        }
        Ok(findings)
    }
}

/// The cells that hold one in every so many of a column's values, and that number.
fn sample(x: &str, cells: f64, dialect: Dialect) -> (String, f64) {
    let every = (cells / MOST_CELLS_TOLD_APART).ceil();
    let hash = match dialect {
        _ if every <= 1.0 => return (x.to_owned(), 1.0),
        Dialect::Postgres => format!("hashtext(CAST({x} AS TEXT))"),
        Dialect::DuckDb => format!("hash({x})"),
        Dialect::Spark => format!("xxhash64({x})"),
        // SQLite has no hash, and counts on disk.
        _ => return (x.to_owned(), 1.0),
    };
    (
        format!("CASE WHEN {hash} % {every} = 0 THEN {x} END"),
        every,
    )
}

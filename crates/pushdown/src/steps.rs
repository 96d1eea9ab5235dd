//! A query as a chain of steps, each of which reads the one before.

use clearcut_export::Dialect;
use clearcut_model::Error;

use crate::engine::{Connection, Rows, malformed};

/// Few enough for any engine to give as the columns of one `SELECT`.
const MOST_AGGREGATES: usize = 1_500;
/// A look-up among more constants than this halves them first.
pub(crate) const FEW_ARMS: usize = 8;

#[derive(Clone)]
pub(crate) struct Steps<'a> {
    connection: &'a Connection<'a>,
    definitions: Vec<String>,
    /// The name of the last step.
    pub(crate) last: String,
}

impl<'a> Steps<'a> {
    /// Starts from a table's name or a bracketed query.
    pub(crate) fn new(connection: &'a Connection<'a>, from: &str) -> Self {
        Self {
            connection,
            definitions: Vec::new(),
            last: from.to_owned(),
        }
    }

    pub(crate) fn dialect(&self) -> Dialect {
        self.connection.dialect
    }

    /// Adds `SELECT values FROM last AS t rest`.
    pub(crate) fn then(&self, values: &str, rest: &str) -> Self {
        self.with(&format!("SELECT {values} FROM {} AS t {rest}", self.last))
    }

    /// Adds a whole `SELECT` as a step.
    pub(crate) fn with(&self, select: &str) -> Self {
        let (mut steps, fence) = (self.clone(), self.dialect().fence());
        steps.last = format!("clearcut_{}", self.definitions.len() + 1);
        let definition = format!("{} AS ({}{fence})", steps.last, select.trim_end());
        steps.definitions.push(definition);
        steps
    }

    /// Adds a step that pairs each row `t` with the rows `c` of some constants that meet `on`.
    pub(crate) fn joined(&self, values: &str, names: &str, rows: &[String], on: &str) -> Self {
        let (mut steps, name) = (self.clone(), format!("{}_constants", self.last));
        let definition = format!("{name}({names}) AS (VALUES ({}))", rows.join("), ("));
        steps.definitions.push(definition);
        // Only this word keeps SQLite from storing the rows to index them.
        let join = match self.dialect() {
            Dialect::Sqlite => "CROSS JOIN",
            _ => "JOIN",
        };
        steps.then(values, &format!("{join} {name} AS c ON {on}"))
    }

    /// Adds a step that pairs each row with each number `c.k` below `count`.
    pub(crate) fn repeated(&self, values: &str, count: usize) -> Self {
        let numbers = Vec::from_iter((0..count).map(|it| it.to_string()));
        self.joined(values, "k", &numbers, "1 = 1")
    }

    /// Runs `SELECT values FROM last AS t rest`.
    pub(crate) fn select(
        &self,
        values: &[impl AsRef<str>],
        rest: &str,
        purpose: &str,
    ) -> Result<Rows, Error> {
        let named = values.iter().zip(1..);
        let named = Vec::from_iter(named.map(|(it, at)| format!("{} AS a{at}", it.as_ref())));
        let with = match &self.definitions[..] {
            [] => String::new(),
            definitions => format!("WITH {}\n", definitions.join(",\n")),
        };
        let (named, last) = (named.join(", "), &self.last);
        let sql = format!("{with}SELECT {named} FROM {last} AS t {rest}");
        let rows = self.connection.query(sql.trim_end(), purpose)?;
        let fits = rows.names.len() == values.len() || rows.iter().len() == 0;
        fits.then_some(rows).ok_or_else(malformed)
    }

    /// The value of each aggregate, or NaN for NULL.
    pub(crate) fn aggregate(&self, values: &[String], purpose: &str) -> Result<Vec<f64>, Error> {
        let mut numbers = Vec::new();
        for values in values.chunks(MOST_AGGREGATES) {
            let rows = self.select(values, "", purpose)?;
            let row = rows.iter().next().ok_or_else(malformed)?;
            numbers.extend(row.iter().map(|cell| cell.number()));
        }
        Ok(numbers)
    }
}

/// A constant that the engine reads as exactly this number.
pub(crate) fn exact(number: f64, dialect: Dialect) -> String {
    match dialect {
        // Older SQLite can misread the shortest decimal.
        Dialect::Sqlite if number.fract() != 0.0 || number.abs() > 1e15 => format!("{number:.17e}"),
        _ => dialect.number(number),
    }
}

/// The result for whichever of the ascending constants `key` equals, or `otherwise`.
pub(crate) fn look_up(key: &str, arms: &[(String, String)], otherwise: &str) -> String {
    if arms.len() <= FEW_ARMS {
        let arm =
            |(constant, result): &(String, String)| (format!("{key} = {constant}"), result.clone());
        return clearcut_export::parts::case(arms.iter().map(arm), otherwise);
    }
    let (lower, upper) = arms.split_at(arms.len() / 2);
    let [below, above] = [lower, upper].map(|arms| look_up(key, arms, otherwise));
    format!(
        "CASE WHEN {key} < {} THEN {below} ELSE {above} END",
        upper[0].0
    )
}

/// The value `{prefix}{k}`, for whichever of these ascending numbers `c.k` is.
pub(crate) fn pick(prefix: &str, numbers: impl Iterator<Item = usize>, otherwise: &str) -> String {
    let arms = Vec::from_iter(numbers.map(|k| (k.to_string(), format!("t.{prefix}{k}"))));
    look_up("c.k", &arms, otherwise)
}

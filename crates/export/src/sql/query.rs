//! A chain of steps, and the frame that each engine needs to run it beside the table's own columns.

use std::collections::{BTreeSet, HashMap};

use clearcut_model::Error;

use super::Dialect;
use super::syntax::{comment, indent};

/// A step may hand on this many values that nothing needs, for the sake of a plain `*`.
const SPARE_VALUES: usize = 32;

/// SQLite's functions take at most 127 arguments.
const RESULTS_IN_AN_ARRAY: usize = 100;

/// Spark fuses steps into one Java method, which takes about a byte for each character of SQL, and
/// Java leaves a method of over 8,000 bytes to its interpreter. So a step that passes this length
const MOST_FUSED: usize = 4_000;
/// holds this, which Spark cannot fuse. It then gives that step many small methods.
const UNFUSING: &str = "zip_with(array(true), array(true), (a, b) -> a)[0]";

/// A named expression over the values of earlier steps.
pub(super) struct Value {
    name: String,
    expression: String,
    /// The names of the values that the expression reads.
    reads: BTreeSet<String>,
    remark: Option<String>,
}

impl Value {
    /// `name` is unique in the query, and needs no quotes.
    pub(super) fn new(
        name: impl Into<String>,
        expression: impl Into<String>,
        reads: impl IntoIterator<Item: Into<String>>,
    ) -> Self {
        Self {
            name: name.into(),
            expression: expression.into(),
            reads: reads.into_iter().map(Into::into).collect(),
            remark: None,
        }
    }

    pub(super) fn with_remark(self, remark: String) -> Self {
        Self {
            remark: Some(remark),
            ..self
        }
    }

    fn write(&self) -> String {
        let remark = self.remark.as_deref().map(|text| comment(text) + "\n");
        format!(
            "{}{} AS {}",
            remark.unwrap_or_default(),
            self.expression,
            self.name
        )
    }
}

struct Step {
    about: &'static str,
    values: Vec<Value>,
}

/// The steps so far. The first reads the table's row as `t`.
pub(super) struct Query {
    dialect: Dialect,
    steps: Vec<Step>,
    /// The length of the expressions since the last step that Spark keeps apart.
    fused: usize,
}

impl Query {
    pub(super) fn new(dialect: Dialect) -> Self {
        Self {
            dialect,
            steps: Vec::new(),
            fused: 0,
        }
    }

    /// Adds a step, unless it has no values.
    pub(super) fn step(&mut self, about: &'static str, values: impl IntoIterator<Item = Value>) {
        let mut values: Vec<Value> = values.into_iter().collect();
        self.fused += values.iter().map(|it| it.expression.len()).sum::<usize>();
        if let (Dialect::Spark, MOST_FUSED.., Some(last)) =
            (self.dialect, self.fused, values.last_mut())
        {
            let remark = comment("always true; it lets Spark compile this step in small pieces");
            last.expression = format!(
                "CASE WHEN {UNFUSING}  {remark}\nTHEN {} END",
                last.expression
            );
            self.fused = 0;
        }
        if !values.is_empty() {
            self.steps.push(Step { about, values });
        }
    }

    /// The whole statement, which gives the values named `results` the quoted names `outputs`.
    pub(super) fn finish(
        &self,
        table: &str,
        results: &[String],
        outputs: &[String],
    ) -> Result<String, Error> {
        let most = self.most_steps();
        if self.steps.len() > most {
            let reason = format!(
                "it would take {} steps, and the limit is {most}",
                self.steps.len()
            );
            let advice = "train a smaller model, for example with the option max-depth";
            return Err(self.dialect.refusal(reason).with_advice(advice));
        }
        // A step must not hide the table.
        let prefix = if table.to_lowercase().contains("step_") {
            "stage"
        } else {
            "step"
        };
        let steps = self.write_steps(table, prefix, results)?;
        let last = format!("{prefix}_{}", self.steps.len());
        let renamed = |values: &[String]| {
            let pairs = values.iter().zip(outputs);
            let renamed = pairs.map(|(value, output)| format!("{value} AS {output}"));
            renamed.collect::<Vec<_>>().join(",\n  ")
        };
        Ok(match self.dialect {
            Dialect::Sqlite if results.len() == 1 => {
                let (result, output) = (&results[0], &outputs[0]);
                let inner = indent(&format!("{steps}\nSELECT {result} FROM {last}"));
                format!("SELECT t.*, (\n{inner}\n) AS {output}\nFROM {table} AS t\n")
            }
            // SQLite has no LATERAL, but a table-valued function sees the row, and JSON carries
            // several results out of one subquery.
            Dialect::Sqlite => {
                let (packed, unpacked) = through_json(results);
                let inner = indent(&format!("{steps}\nSELECT json_array({packed}) FROM {last}"));
                let outputs = renamed(&unpacked);
                format!(
                    "SELECT t.*,\n  {outputs}\nFROM {table} AS t, json_each((  -- runs the steps on each row\n{inner}\n)) AS answer\n"
                )
            }
            Dialect::Postgres => {
                let inner = indent(&format!(
                    "{steps}\nSELECT\n  {}\nFROM {last}",
                    renamed(results)
                ));
                format!(
                    "SELECT t.*, answer.*\nFROM {table} AS t CROSS JOIN LATERAL (\n{inner}\n) AS answer\n"
                )
            }
            // A list of one row keeps a caller's filter from being copied into every step.
            Dialect::DuckDb => {
                let unnested: Vec<_> = results
                    .iter()
                    .map(|name| format!("unnest([{name}])"))
                    .collect();
                format!(
                    "{steps}\nSELECT original.*,\n  {}\nFROM {last}\n",
                    renamed(&unnested)
                )
            }
            Dialect::Spark => {
                let outputs = renamed(results);
                format!(
                    "{steps}\nSELECT original.*, inline(array(struct(\n  {outputs})))\nFROM {last}\n"
                )
            }
        })
    }

    fn write_steps(&self, table: &str, prefix: &str, results: &[String]) -> Result<String, Error> {
        let original = match self.dialect {
            Dialect::Sqlite | Dialect::Postgres => None,
            Dialect::DuckDb => Some("struct_pack(*COLUMNS(*)) AS original"),
            Dialect::Spark => Some("struct(t.*) AS original"),
        };
        let last_readers = self.last_readers(results);
        let mut carried: Vec<&str> = original.iter().map(|_| "original").collect();
        let mut written = Vec::new();
        for (index, step) in self.steps.iter().enumerate() {
            let (kept, from) = if index == 0 {
                (original.map(str::to_owned), self.first_source(table))
            } else {
                let is_needed =
                    |name: &str| last_readers.get(name).is_some_and(|&last| last > index);
                let kept = self.carry(&mut carried, is_needed, step.values.len());
                (kept, format!("FROM {prefix}_{index}"))
            };
            carried.extend(step.values.iter().map(|value| value.name.as_str()));
            self.dialect.check_columns("a step", carried.len())?;
            let values = step
                .values
                .iter()
                .map(Value::write)
                .collect::<Vec<_>>()
                .join(",\n");
            let kept = kept.map(|kept| format!(" {kept},")).unwrap_or_default();
            let ending = from + self.dialect.fence();
            let body = indent(&format!(
                "SELECT{kept}\n{}\n{}",
                indent(&values),
                ending.trim_start()
            ));
            written.push(format!(
                "{prefix}_{} AS (  {}\n{body}\n)",
                index + 1,
                comment(step.about)
            ));
        }
        Ok(format!("WITH {}", written.join(", ")))
    }

    fn first_source(&self, table: &str) -> String {
        match self.dialect {
            Dialect::Sqlite => String::new(),
            // Each mention of an outer column counts towards its limit on columns.
            Dialect::Postgres => "FROM (SELECT t.* OFFSET 0) AS t".to_owned(),
            Dialect::DuckDb | Dialect::Spark => format!("FROM {table} AS t"),
        }
    }

    /// What a step hands on from the one before. It lists what is still needed only when that
    /// sheds at least as many, so that all the lists together are no longer than the values.
    fn carry(
        &self,
        carried: &mut Vec<&str>,
        is_needed: impl Fn(&str) -> bool,
        added: usize,
    ) -> Option<String> {
        let needed = carried.iter().filter(|name| is_needed(name)).count();
        let spare = carried.len() - needed;
        if spare <= needed.max(SPARE_VALUES) && carried.len() + added <= self.dialect.most_columns()
        {
            return Some("*".to_owned());
        }
        carried.retain(|name| is_needed(name));
        (needed > 0).then(|| carried.join(", "))
    }

    /// For each value, the index of the last step that reads it.
    fn last_readers<'a>(&'a self, results: &'a [String]) -> HashMap<&'a str, usize> {
        let mut last = HashMap::new();
        for (index, step) in self.steps.iter().enumerate() {
            let reads = step.values.iter().flat_map(|value| &value.reads);
            last.extend(reads.map(|name| (name.as_str(), index)));
        }
        let ending = results.iter().map(String::as_str).chain(["original"]);
        last.extend(ending.map(|name| (name, self.steps.len())));
        last
    }

    /// Spark's analyser stops after 100 passes, and takes two a step. The others only grow slow.
    fn most_steps(&self) -> usize {
        if self.dialect == Dialect::Spark {
            45
        } else {
            100
        }
    }
}

/// An expression that packs `results` as JSON, and one for each that unpacks it.
fn through_json(results: &[String]) -> (String, Vec<String>) {
    if results.len() <= RESULTS_IN_AN_ARRAY {
        let unpack = |index| format!("json_extract(answer.value, '$[{index}]')");
        let packed = format!("json_array({})", results.join(", "));
        return (packed, (0..results.len()).map(unpack).collect());
    }
    let arrays = results.chunks(RESULTS_IN_AN_ARRAY);
    let arrays: Vec<_> = arrays
        .map(|array| format!("json_array({})", array.join(", ")))
        .collect();
    let unpack = |index: usize| {
        let (array, place) = (index / RESULTS_IN_AN_ARRAY, index % RESULTS_IN_AN_ARRAY);
        format!("json_extract(answer.value, '$[{array}][{place}]')")
    };
    let packed = format!("json_array({})", arrays.join(", "));
    (packed, (0..results.len()).map(unpack).collect())
}

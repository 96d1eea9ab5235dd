//! The table as a model sees it: columns `x0`, `x1` and so on of numbers, a target `y`, and
//! weights `w`.

use clearcut_dataset::{Conventions, Field, Value};
use clearcut_export::{Dialect, parts};
use clearcut_model::{Advice, Error, ErrorKind};
use clearcut_tree_engine::counted::Span;

use crate::steps::{Steps, look_up};
use crate::types::{Type, no_rows};

/// The most that a weight can be.
const HEAVIEST: f64 = 1e15;

#[derive(Clone)]
pub(crate) struct Column {
    /// As the engine has it.
    name: String,
    pub(crate) held: Type,
    pub(crate) field: Field,
    /// Each spelling that is a level, in the engine's order, with its index. Until these are
    /// known, the cells are text.
    pub(crate) codes: Option<Vec<(String, usize)>>,
    /// Of its cells,
    pub(crate) span: Span,
    /// and the sum over its rows of one more than their level's index.
    pub(crate) checksum: f64,
}

impl Column {
    pub(crate) fn new(name: &str, held: Type, field: Field) -> Self {
        Self {
            name: name.to_owned(),
            held,
            field,
            codes: None,
            span: Span::default(),
            checksum: 0.0,
        }
    }

    pub(crate) fn taken_as(self, field: Field) -> Self {
        Self { field, ..self }
    }

    pub(crate) fn has_levels(&self) -> bool {
        self.field.kind().has_levels()
    }

    /// Whether its integers are too long for a double, as hashed identifiers are.
    pub(crate) fn holds_codes(&self) -> bool {
        self.held == Type::Integer && self.span.high.max(-self.span.low) >= (1_u64 << 53) as f64
    }

    /// What one of its texts stands for.
    pub(crate) fn value<'a>(&self, text: &'a str) -> Value<'a> {
        let number = text
            .parse::<f64>()
            .ok()
            .filter(|_| self.held == Type::Fraction);
        number.map_or(text.into(), Value::from)
    }

    /// Its text, which is compared byte by byte whatever its collation.
    fn text(&self, dialect: Dialect) -> Result<String, Error> {
        let text = match (dialect, &self.held) {
            (Dialect::Postgres, Type::Boolean) => {
                format!("CAST({} AS TEXT)", parts::column(&self.name, dialect)?)
            }
            _ => parts::text(&self.name, dialect)?,
        };
        Ok(match dialect {
            Dialect::Sqlite => format!("{text} COLLATE BINARY"),
            Dialect::Spark => format!("CAST(CAST({text} AS BINARY) AS STRING)"),
            _ => format!("{text} COLLATE \"C\""),
        })
    }

    /// The codes of a column of integers, ascending. Comparing them as text would be slower.
    fn integers(&self) -> Option<Vec<(i64, usize)>> {
        let codes = self.codes.iter().flatten();
        let codes = codes.map(|(text, level)| Some((text.parse().ok()?, *level)));
        let mut codes: Vec<_> = codes.collect::<Option<_>>()?;
        codes.sort_unstable();
        (self.held == Type::Integer && !codes.is_empty()).then_some(codes)
    }

    fn read(&self, conventions: &Conventions, dialect: Dialect) -> Result<String, Error> {
        match self.has_levels() {
            true if self.integers().is_some() => parts::column(&self.name, dialect),
            true => self.text(dialect),
            false => parts::quantity(&self.name, &self.field, conventions, dialect),
        }
    }

    /// The cell, from what was read as `name`.
    fn coded(&self, name: &str, dialect: Dialect) -> String {
        let Some(codes) = &self.codes else {
            return name.to_owned();
        };
        let (constants, levels): (Vec<_>, Vec<usize>) = match self.integers() {
            Some(codes) => codes.iter().map(|it| (it.0.to_string(), it.1)).unzip(),
            None => codes.iter().map(|it| (dialect.text(&it.0), it.1)).unzip(),
        };
        let levels = levels.iter().map(usize::to_string);
        let code = look_up(
            name,
            &Vec::from_iter(constants.into_iter().zip(levels)),
            "NULL",
        );
        format!("CAST({code} AS {})", dialect.double())
    }
}

pub(crate) struct View<'a> {
    pub(crate) table: Steps<'a>,
    pub(crate) conventions: Conventions,
    /// Each with the number in its name.
    pub(crate) columns: Vec<(usize, Column)>,
    pub(crate) target: Column,
    pub(crate) weight: Option<Column>,
}

/// What is known of the rows as a whole.
#[derive(Clone, Copy)]
pub(crate) struct Overview {
    /// Those that have a target and a weight.
    pub(crate) rows: f64,
    pub(crate) unlabelled: usize,
    pub(crate) weights: Span,
    pub(crate) has_fractions: bool,
}

impl<'a> View<'a> {
    pub(crate) fn dialect(&self) -> Dialect {
        self.table.dialect()
    }

    /// The columns that are read, each with its name in the view.
    pub(crate) fn named(&self) -> impl Iterator<Item = (String, &Column)> {
        let columns = self.columns.iter().map(|(at, it)| (format!("x{at}"), it));
        let weight = self.weight.iter().map(|it| ("w".to_owned(), it));
        columns
            .chain([("y".to_owned(), &self.target)])
            .chain(weight)
    }

    /// Every row, whatever its target and weight.
    fn all_rows(&self) -> Result<Steps<'a>, Error> {
        let (dialect, mut read, mut coded) = (self.dialect(), Vec::new(), Vec::new());
        for (name, column) in self.named() {
            read.push(format!(
                "{} AS {name}",
                column.read(&self.conventions, dialect)?
            ));
            coded.push(format!("{} AS {name}", column.coded(&name, dialect)));
        }
        let ones = format!("{} AS w", dialect.number(1.0));
        coded.extend(self.weight.is_none().then_some(ones));
        Ok((self.table.then(&read.join(", "), "")).then(&coded.join(", "), ""))
    }

    /// The rows that have a target and a weight.
    pub(crate) fn rows(&self) -> Result<Steps<'a>, Error> {
        Ok(self.all_rows()?.then("*", "WHERE y IS NOT NULL AND w > 0"))
    }

    /// Counts the rows, and checks their weights.
    pub(crate) fn overview(&self) -> Result<Overview, Error> {
        let fraction = format!(
            "w - {}",
            parts::whole(&self.dialect().least("abs(w)", "1e15"), self.dialect())
        );
        let values = [
            "count(*)",
            "count(y)",
            "count(CASE WHEN w > 0 THEN y END)",
            "count(w)",
            "min(w)",
            "max(w)",
            &format!("max({fraction})"),
        ];
        let found = self
            .all_rows()?
            .aggregate(&values.map(str::to_owned), "counting the rows")?;
        let &[all, labelled, rows, weighed, low, high, fraction] = &found[..] else {
            return Err(crate::engine::malformed());
        };
        if all == 0.0 {
            return Err(no_rows());
        }
        if let Some(column) = self
            .weight
            .as_ref()
            .filter(|_| weighed < all || low < 0.0 || high > HEAVIEST)
        {
            let fault = match weighed < all {
                true => "no weight".to_owned(),
                false => format!("the weight {}", if low < 0.0 { low } else { high }),
            };
            let message = format!("a row has {fault}, and each needs a number from 0 to 1e15");
            return Err(Error::new(ErrorKind::Data, message).in_column(column.field.name()));
        }
        if rows == 0.0 {
            let message = match labelled == 0.0 {
                true => "no row has a value to learn or to judge by",
                false => "no row has both a value and a weight above 0",
            };
            return Err(Error::new(ErrorKind::Data, message).in_column(self.target.field.name()));
        }
        Ok(Overview {
            rows,
            unlabelled: (all - labelled) as usize,
            weights: Span { low, high },
            has_fractions: fraction > 0.0,
        })
    }

    /// Fails if a column of another type is taken as numbers or dates, and the engine finds none in a cell
    /// that is not missing.
    pub(crate) fn check_spelled(&self) -> Result<(), Error> {
        const MOST_MARKS: usize = 100;
        let (dialect, conventions) = (self.dialect(), &self.conventions);
        for (_, column) in self.named().filter(|(_, it)| !it.has_levels()) {
            let is_typed = !matches!(column.held, Type::Spelled(_));
            if is_typed && column.held.kind() == column.field.kind() {
                continue;
            }
            let (text, value) = (column.text(dialect)?, column.read(conventions, dialect)?);
            let cells = self.table.then(&format!("{text} AS x, {value} AS y"), "");
            let rest = format!("WHERE y IS NULL GROUP BY x LIMIT {MOST_MARKS}");
            for row in cells.select(&["x"], &rest, "checking text")?.iter() {
                let (field, text) = (&column.field, row[0].text());
                if !conventions
                    .encode(field, text.into())
                    .is_ok_and(|it| it.is_some_and(f64::is_nan))
                {
                    let what = if field.kind() == clearcut_dataset::Kind::Numeric {
                        "number"
                    } else {
                        "date or time"
                    };
                    let message = format!(
                        "`{}` is not a plain {what}",
                        clearcut_model::text::visible(text)
                    );
                    let advice = Advice::from("give {} or {}, or a query that mends it");
                    let advice = advice
                        .setting_to("missing", text)
                        .setting_to("nominal", field.name());
                    return Err(Error::new(ErrorKind::Data, message)
                        .in_column(field.name())
                        .with_advice(advice));
                }
            }
        }
        Ok(())
    }
}

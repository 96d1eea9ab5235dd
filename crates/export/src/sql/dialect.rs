//! How each engine spells names, constants and functions.

use std::fmt;
use std::str::FromStr;

use clearcut_model::dataset::Conventions;
use clearcut_model::text::visible;
use clearcut_model::{Error, ErrorKind};

use super::syntax::in_groups;

/// Stands for a line break within a quoted name until the query is laid out, since indenting would
/// change the name. No name, constant or comment can hold it.
pub(super) const LINE_BREAK: &str = "\u{1}";

/// An SQL engine. Its name, for `parse` and `Display`, is in lower case.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Dialect {
    /// SQLite, with its JSON functions, and its mathematical ones for a model that adds logarithms.
    Sqlite,
    /// PostgreSQL.
    Postgres,
    /// DuckDB.
    DuckDb,
    /// Spark SQL.
    Spark,
}

impl Dialect {
    /// Every dialect.
    pub const ALL: &[Self] = &[Self::Sqlite, Self::Postgres, Self::DuckDb, Self::Spark];

    pub(super) fn engine(self) -> &'static str {
        match self {
            Self::Sqlite => "SQLite",
            Self::Postgres => "PostgreSQL",
            Self::DuckDb => "DuckDB",
            Self::Spark => "Spark SQL",
        }
    }

    pub(super) fn refusal(self, reason: impl fmt::Display) -> Error {
        let message = format!("there can be no query for {}: {reason}", self.engine());
        Error::new(ErrorKind::Limit, message)
    }

    /// The most columns that one `SELECT` can give.
    pub(super) fn most_columns(self) -> usize {
        match self {
            Self::Sqlite => 2000,
            Self::Postgres => 1664,
            Self::DuckDb | Self::Spark => usize::MAX,
        }
    }

    pub(super) fn check_columns(self, what: &str, columns: usize) -> Result<(), Error> {
        let most = self.most_columns();
        let reason = format!("{what} would need {columns} columns, and the limit is {most}");
        (columns <= most)
            .then_some(())
            .ok_or_else(|| self.refusal(reason))
    }

    /// A column's name, or the names down to it if it was a struct's field and the engine has them.
    pub(super) fn path<'a>(self, column: &'a str, conventions: &'a Conventions) -> Vec<&'a str> {
        match (self, conventions.path(column)) {
            (Self::DuckDb | Self::Spark, Some(path)) => path.iter().map(String::as_str).collect(),
            _ => vec![column],
        }
    }

    /// A constant in double precision.
    #[doc(hidden)]
    pub fn number(self, number: f64) -> String {
        let digits = format!("{number:?}");
        match self {
            Self::Sqlite if number.is_infinite() => digits.replace("inf", "9e999"),
            _ if number.is_infinite() => {
                format!(
                    "CAST('{}' AS {})",
                    digits.replace("inf", "Infinity"),
                    self.double()
                )
            }
            Self::Sqlite => digits,
            Self::Postgres => digits + "::float8",
            // Without an exponent it would be a decimal.
            Self::DuckDb | Self::Spark if digits.contains('e') => digits,
            Self::DuckDb | Self::Spark => format!("{number}e0"),
        }
    }

    /// `value` multiplied by a constant.
    pub(super) fn times(self, value: &str, factor: f64) -> String {
        match factor {
            1.0 => value.to_owned(),
            _ => format!("{value} * {}", self.number(factor)),
        }
    }

    #[doc(hidden)]
    pub fn double(self) -> &'static str {
        match self {
            Self::Sqlite => "REAL",
            Self::Postgres => "DOUBLE PRECISION",
            Self::DuckDb | Self::Spark => "DOUBLE",
        }
    }

    #[doc(hidden)]
    pub fn string(self) -> &'static str {
        if self == Self::Spark {
            "STRING"
        } else {
            "TEXT"
        }
    }

    pub(super) fn timestamp(self) -> &'static str {
        match self {
            Self::Spark => "TIMESTAMP_NTZ",
            _ => "TIMESTAMP",
        }
    }

    /// A text constant, on one line whatever it holds. A NUL is left in, to be refused.
    #[doc(hidden)]
    pub fn text(self, text: &str) -> String {
        let mut quoted = String::from('\'');
        for character in text.chars() {
            let code = u32::from(character);
            let is_hidden = code != 0 && is_hidden(character);
            match (self, character) {
                (Self::Spark, '\'' | '\\') | (Self::Postgres, '\\') => {
                    quoted.extend(['\\', character])
                }
                (_, '\'') => quoted += "''",
                // Spark substitutes `${name}` before it parses.
                (Self::Spark, '$') => quoted += "\\u0024",
                (Self::Spark | Self::Postgres, _) if is_hidden => {
                    quoted += &format!("\\u{code:04x}")
                }
                (Self::Sqlite, _) if is_hidden => quoted += &format!("' || char({code}) || '"),
                (Self::DuckDb, _) if is_hidden => quoted += &format!("' || chr({code}) || '"),
                _ => quoted.push(character),
            }
        }
        let has_escapes = self == Self::Postgres && quoted.contains('\\');
        format!("{}{quoted}'", if has_escapes { "E" } else { "" })
    }

    /// A quoted name.
    pub(super) fn identifier(self, name: &str) -> Result<String, Error> {
        const POSTGRES_NAME_BYTES: usize = 63;
        let quote = |mark: &str| {
            let name = name
                .replace(mark, &mark.repeat(2))
                .replace('\n', LINE_BREAK);
            Ok(format!("{mark}{name}{mark}"))
        };
        let fault = match self {
            _ if name.is_empty() => "is empty",
            _ if name.contains(|c| is_hidden(c) && !matches!(c, '\n' | '\r' | '\t')) => {
                "holds a control character"
            }
            Self::Postgres if name.len() > POSTGRES_NAME_BYTES => "would be cut to 63 bytes",
            Self::Spark if name.contains("${") => "holds `${`, which Spark would substitute",
            Self::Spark => return quote("`"),
            _ => return quote("\""),
        };
        Err(self.refusal(format!("the name `{}` {fault}", visible(name))))
    }

    /// The largest of `values`, none of which is NULL.
    #[doc(hidden)]
    pub fn greatest(self, values: &[String]) -> String {
        let function = if self == Self::Sqlite {
            "max"
        } else {
            "greatest"
        };
        in_groups(values, |group| format!("{function}({})", group.join(", ")))
    }

    /// The smaller of two values, neither of which is NULL.
    #[doc(hidden)]
    pub fn least(self, a: &str, b: &str) -> String {
        format!(
            "{}({a}, {b})",
            if self == Self::Sqlite { "min" } else { "least" }
        )
    }

    /// `value`, which is not negative, rounded down to the `integer` type.
    pub(super) fn floor(self, value: &str, integer: &str) -> String {
        match self {
            Self::Sqlite | Self::Spark => format!("CAST({value} AS {integer})"),
            Self::Postgres | Self::DuckDb => format!("CAST(floor({value}) AS {integer})"),
        }
    }

    /// The ending of a subquery that keeps the engine from copying each value's expression into
    /// all of its uses.
    #[doc(hidden)]
    pub fn fence(self) -> &'static str {
        match self {
            Self::Sqlite => " LIMIT -1 OFFSET 0",
            Self::Postgres => " OFFSET 0",
            Self::DuckDb | Self::Spark => "",
        }
    }

    /// The item of `values` at `index`, an integer from 0.
    pub(super) fn item(self, values: &[f64], index: &str) -> String {
        let list = |write: &dyn Fn(f64) -> String| {
            values
                .iter()
                .map(|&value| write(value))
                .collect::<Vec<_>>()
                .join(",")
        };
        let plain = || list(&|value| format!("{value:?}"));
        let typed = || list(&|value| self.number(value));
        match self {
            Self::Sqlite => format!("json_extract('[{}]', '$[' || {index} || ']')", plain()),
            Self::Postgres => format!("('{{{}}}'::float8[])[{index} + 1]", plain()),
            Self::DuckDb => format!("[{}][{index} + 1]", typed()),
            Self::Spark => format!("array({})[{index}]", typed()),
        }
    }
}

impl fmt::Display for Dialect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Sqlite => "sqlite",
            Self::Postgres => "postgres",
            Self::DuckDb => "duckdb",
            Self::Spark => "spark",
        })
    }
}

impl FromStr for Dialect {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let found = Self::ALL.iter().find(|dialect| dialect.to_string() == name);
        let names = Self::ALL.iter().map(Self::to_string);
        found
            .copied()
            .ok_or_else(|| Error::unknown("dialect", name, names))
    }
}

fn is_hidden(character: char) -> bool {
    visible(character.encode_utf8(&mut [0; 4])).len() != character.len_utf8()
}

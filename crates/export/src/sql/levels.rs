//! Reading a column of text as the model's levels, the way that `Conventions::encode` does.

use std::collections::{BTreeMap, BTreeSet};

use clearcut_model::dataset::{Conventions, Field};

use super::Dialect;
use super::syntax::{case, is_among};

/// How far a cell is tidied before it is compared.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Tidying {
    None,
    Trimmed,
    Folded,
}

/// The spellings of one column's levels.
pub(super) struct Levels {
    /// What stands for each level once a cell is read: its text, in lower case where that is enough.
    tokens: Vec<String>,
    /// The level, if any, that each spelling means.
    meanings: BTreeMap<(Tidying, String), Option<usize>>,
}

impl Levels {
    pub(super) fn new(field: &Field, conventions: &Conventions, dialect: Dialect) -> Self {
        let meaning = |text: &str| {
            let cell = conventions.encode(field, text.into()).ok().flatten();
            cell.filter(|cell| field.kind().has_levels() && !cell.is_nan())
                .map(|cell| cell as usize)
        };
        let spellings = spellings(field, conventions);
        let mut alike: BTreeMap<String, BTreeSet<&str>> = BTreeMap::new();
        for spelling in &spellings {
            let folded = spelling.trim_matches(' ').to_lowercase();
            alike.entry(folded).or_default().insert(spelling);
        }
        let (mut tokens, mut meanings) = (field.levels().to_vec(), BTreeMap::new());
        for (folded, spellings) in alike {
            let in_any_case = meaning(&other_case(&folded, &spellings));
            for &spelling in &spellings {
                let meant = meaning(spelling);
                // Engines differ in what `lower` does beyond ASCII.
                if meant != in_any_case || !spelling.is_ascii() {
                    let is_padded = spelling.trim_matches(' ') != spelling;
                    let tidying = if is_padded {
                        Tidying::None
                    } else {
                        Tidying::Trimmed
                    };
                    if meant.is_some() || in_any_case.is_some() {
                        meanings.insert((tidying, spelling.to_owned()), meant);
                    }
                } else if let Some(level) = meant
                    && tokens[level] == spelling
                    && field.level(&folded).is_none()
                {
                    tokens[level].clone_from(&folded);
                }
                if in_any_case.is_some() && dialect == Dialect::Sqlite {
                    let folded = spelling.trim_matches(' ').to_ascii_lowercase();
                    meanings.insert((Tidying::Folded, folded), in_any_case);
                }
            }
            if in_any_case.is_some() {
                meanings.insert((Tidying::Folded, folded), in_any_case);
            }
        }
        let tokens = tokens.iter().map(|token| dialect.text(token)).collect();
        Self { tokens, meanings }
    }

    /// The constant that stands for each level.
    pub(super) fn tokens(&self) -> &[String] {
        &self.tokens
    }

    /// The token of the level that `text` spells, or NULL.
    pub(super) fn read(&self, text: &str, dialect: Dialect) -> String {
        let mut arms = Vec::new();
        for (tidying, tidy) in [
            (Tidying::None, text.to_owned()),
            (Tidying::Trimmed, format!("trim({text})")),
            (Tidying::Folded, format!("lower(trim({text}))")),
        ] {
            let mut by_result: BTreeMap<&str, Vec<String>> = BTreeMap::new();
            for ((_, spelling), level) in self.meanings.iter().filter(|((t, _), _)| *t == tidying) {
                let spelling = dialect.text(spelling);
                let token = level.map_or("NULL", |level| &self.tokens[level]);
                let result = if token == spelling { &tidy } else { token };
                by_result.entry(result).or_default().push(spelling);
            }
            let arm = |(result, spellings): (&str, Vec<_>)| {
                (is_among(&tidy, &spellings), result.to_owned())
            };
            arms.extend(by_result.into_iter().map(arm));
        }
        if arms.is_empty() {
            return format!("CAST(NULL AS {})", dialect.string());
        }
        case(arms, "NULL")
    }
}

/// Every text that has a meaning of its own in this column, and those that are numbers also as an
/// engine writes an integer and a float.
fn spellings(field: &Field, conventions: &Conventions) -> Vec<String> {
    let recoded = conventions.recodes(field.name()).map(|(from, _)| from);
    let levels = field.levels().iter().map(String::as_str);
    let spellings = |text: &str| {
        let number = text
            .parse::<f64>()
            .into_iter()
            .filter(|number| number.abs() < 1e15);
        let as_number = number.flat_map(|number| [number.to_string(), format!("{number:?}")]);
        as_number.chain([text.to_owned()]).collect::<Vec<_>>()
    };
    levels
        .chain(recoded)
        .chain(conventions.missing())
        .flat_map(spellings)
        .collect()
}

/// `folded` in a letter case that is none of the `known` spellings, if there is one.
fn other_case(folded: &str, known: &BTreeSet<&str>) -> String {
    let with_one_capital = folded.char_indices().map(|(at, letter)| {
        let (before, after) = (&folded[..at], &folded[at + letter.len_utf8()..]);
        format!("{before}{}{after}", letter.to_uppercase())
    });
    let mut variants = [folded.to_owned(), folded.to_uppercase()]
        .into_iter()
        .chain(with_one_capital);
    let is_new =
        |variant: &String| !known.contains(variant.as_str()) && variant.to_lowercase() == folded;
    variants.find(is_new).unwrap_or_else(|| folded.to_owned())
}

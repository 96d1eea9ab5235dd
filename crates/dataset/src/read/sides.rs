//! Settling the decimal mark, or the order of day and month.

use super::plan::Plan;
use super::tally::{Example, Tally, Votes};
use crate::cell::notation::Side;
use crate::{Error, ErrorKind, Note};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Question {
    Decimal,
    DateOrder,
}

impl Question {
    pub(super) fn votes(self, tally: &Tally) -> &Votes {
        match self {
            Self::Decimal => &tally.numbers,
            Self::DateOrder => &tally.moments,
        }
    }

    pub(super) fn flag(self, plan: &Plan) -> Option<Side> {
        match self {
            Self::Decimal => plan.reader.decimal.map(Side::from),
            Self::DateOrder => plan.reader.date_order.map(Side::from),
        }
    }

    /// The answer for most of the model's training file.
    pub(super) fn usual(self, plan: &Plan) -> Option<Side> {
        match self {
            Self::Decimal => plan.conventions.decimal,
            Self::DateOrder => plan.conventions.date_order,
        }
    }

    /// The answer for a column of that file, if it was another.
    pub(super) fn own(self, plan: &Plan, column: &str) -> Option<Side> {
        match self {
            Self::Decimal => plan.conventions.spelling(column).decimal,
            Self::DateOrder => plan.conventions.spelling(column).date_order,
        }
    }

    fn saved(self, plan: &Plan, column: &str) -> Option<Side> {
        self.own(plan, column).or(self.usual(plan))
    }

    pub(super) fn describe(self, side: Side) -> &'static str {
        match (self, side) {
            (Self::Decimal, Side::First) => "a decimal point",
            (Self::Decimal, Side::Second) => "a decimal comma",
            (Self::DateOrder, Side::First) => "the day first",
            (Self::DateOrder, Side::Second) => "the month first",
        }
    }

    pub(super) fn advice(self) -> &'static str {
        match self {
            Self::Decimal => "say which with --decimal point or --decimal comma",
            Self::DateOrder => "say which with --date-order dmy or --date-order mdy",
        }
    }

    /// One column's side, if anything bears on it: a flag, then its own cells, then what other
    /// columns prove (`in_file`), then the model, then the delimiter.
    pub(super) fn settle(
        self,
        plan: &Plan,
        column: &str,
        votes: &Votes,
        in_file: Option<Side>,
    ) -> Result<Answer, Error> {
        let flag = self.flag(plan);
        if let Some(side) = flag.or(votes.proven()) {
            let Some(contrary) = &votes.only[side.other() as usize].first else {
                return Ok(Answer::plain(Some(side)));
            };
            let why = if flag.is_some() {
                "that was asked for"
            } else {
                "of the column's other cells"
            };
            let fault = format!("cannot be read with {}, the way {why}", self.describe(side));
            let advice = format!(
                "mend the cell, or read the column as text with --nominal {}",
                crate::text::argument(column)
            );
            return Err(contrary
                .error(ErrorKind::Format, &fault)
                .with_advice(advice));
        }
        let saved = self.saved(plan, column);
        // A file like the model's own keeps its columns that stood apart.
        let in_file =
            in_file.filter(|_| self.own(plan, column).is_none() || in_file != self.usual(plan));
        let Some((mark, example)) = votes.doubt() else {
            return Ok(Answer::plain(None));
        };
        match self {
            Self::Decimal => decimal_in_doubt(plan, column, (mark, example), in_file),
            Self::DateOrder => in_file.or(saved).map(|side| Answer::plain(Some(side))),
        }
        .ok_or_else(|| {
            let [first, second] = [Side::First, Side::Second].map(|side| self.describe(side));
            let fault = format!(
                "can be read with {first} or with {second}, and nothing in the file tells which"
            );
            example
                .error(ErrorKind::Format, &fault)
                .with_advice(self.advice())
        })
    }
}

pub(super) struct Answer {
    pub(super) side: Option<Side>,
    pub(super) warning: Option<Note>,
}

impl Answer {
    fn plain(side: Option<Side>) -> Self {
        Self {
            side,
            warning: None,
        }
    }
}

/// Settles a number such as 1,234 or 1.234, where `mark` takes its mark as the decimal mark.
fn decimal_in_doubt(
    plan: &Plan,
    column: &str,
    (mark, example): (Side, &Example),
    in_file: Option<Side>,
) -> Option<Answer> {
    let delimiter = plan.heading.delimiter;
    // A model's word that the mark groups thousands holds only for a file like its own.
    let is_alike = plan.conventions.delimiter == delimiter
        || (plan.conventions.spelling(column).grouped && !matches!(delimiter, Some(',' | ';')));
    let saved = Question::Decimal
        .saved(plan, column)
        .filter(|&saved| saved == mark || is_alike);
    let side = match (in_file, saved, delimiter, mark) {
        // Between commas, one column of `1,2` is too little to make 1.234 a thousand times larger.
        (Some(Side::Second), _, Some(','), Side::First) => return None,
        (Some(side), ..) | (_, Some(side), ..) => side,
        (_, _, Some(';'), _) => return None,
        (.., Side::First) => Side::First,
        (_, _, Some(','), Side::Second) => {
            let message = format!(
                "column `{column}`: took the comma in `{}` to group thousands",
                example.text
            );
            let warning = Note::warning(message)
                .with_advice("if it is the decimal mark, give --decimal comma");
            return Some(Answer {
                side: Some(Side::First),
                warning: Some(warning),
            });
        }
        _ => return None,
    };
    Some(Answer::plain(Some(side)))
}

//! From the tallies, each column's kind and the file's conventions.

use super::piece::Way;
use super::plan::{Plan, Want};
use super::remarks;
use super::sides::Question;
use super::tally::{Example, Sightings, Tally};
use crate::cell::notation::Side;
use crate::conventions::Spelling;
use crate::text::{argument, excerpt};
use crate::{Conventions, Error, ErrorKind, Kind, Note};

/// What the rows so far call for. Later rows may clear its `fault`, so it has ways even then.
pub(super) struct Verdict {
    pub(super) kinds: Vec<Kind>,
    pub(super) ways: Vec<Way>,
    pub(super) conventions: Conventions,
    pub(super) notes: Vec<Note>,
    pub(super) fault: Option<Error>,
}

impl Verdict {
    pub(super) fn new(plan: &Plan, tallies: &[Tally]) -> Self {
        let columns = || plan.columns.iter().zip(tallies);
        let mut verdict = Self {
            kinds: columns()
                .map(|(column, tally)| kind(&column.want, tally))
                .collect(),
            ways: Vec::new(),
            conventions: plan.conventions.clone(),
            notes: Vec::new(),
            fault: None,
        };
        let in_file = [Question::Decimal, Question::DateOrder]
            .map(|question| verdict.proven(plan, tallies, question));
        let conventions = &mut verdict.conventions;
        conventions.decimal = Question::Decimal
            .flag(plan)
            .or(in_file[0])
            .or(conventions.decimal);
        conventions.date_order = Question::DateOrder
            .flag(plan)
            .or(in_file[1])
            .or(conventions.date_order);
        conventions.delimiter = plan.heading.delimiter;
        conventions.unnamed_columns = plan
            .heading
            .has_no_header
            .then_some(plan.heading.names.len());
        for (at, (column, tally)) in columns().enumerate() {
            let (name, want) = (&column.name, &column.want);
            let way = match question(verdict.kinds[at]) {
                None => {
                    verdict.notes.extend(remarks::on_text(name, tally));
                    verdict.notes.extend(remarks::on_recodes(plan, name, tally));
                    Way::Text
                }
                Some(question) => {
                    let settled = verdict.settle(
                        plan,
                        (name, want, tally),
                        question,
                        in_file[question as usize],
                    );
                    let side = settled.unwrap_or_else(|error| {
                        verdict.fault.get_or_insert(error.in_column(name));
                        question.votes(tally).proven().unwrap_or_default()
                    });
                    if question == Question::Decimal {
                        Way::Numbers(side)
                    } else {
                        Way::Moments(side)
                    }
                }
            };
            verdict.ways.push(way);
        }
        verdict
            .conventions
            .columns
            .retain(|_, spelling| *spelling != Spelling::default());
        verdict.remark_on_file(plan, in_file);
        verdict
    }

    /// The side that the columns' own cells prove, if they agree. One that stood apart in the
    /// model's training file, and still does, tells nothing of the others.
    fn proven(&self, plan: &Plan, tallies: &[Tally], asked: Question) -> Option<Side> {
        let columns = plan.columns.iter().zip(tallies).zip(&self.kinds);
        let mut sides = columns
            .filter(|(_, kind)| question(**kind) == Some(asked))
            .filter_map(|((column, tally), _)| {
                asked
                    .votes(tally)
                    .proven()
                    .filter(|&side| Some(side) != asked.own(plan, &column.name))
            });
        sides
            .next()
            .filter(|&first| sides.all(|side| side == first))
    }

    /// Checks a column of numbers or dates, and records how it is written.
    fn settle(
        &mut self,
        plan: &Plan,
        (name, want, tally): (&str, &Want, &Tally),
        question: Question,
        in_file: Option<Side>,
    ) -> Result<Side, Error> {
        if let Some(example) = &tally.bad_weights.first {
            let advice = format!(
                "mend it, or leave its row out with --skip-line {}",
                example.place.line
            );
            let fault = "is no weight, which is a number from 0 to 1e15";
            return Err(example.error(ErrorKind::Data, fault).with_advice(advice));
        }
        let saved_unit = plan.conventions.spelling(name).unit.as_deref();
        let unit = if plan.reader.model.is_some() {
            // A percentage cannot be held against numbers that may have been fractions.
            saved_unit.or(tally
                .usual_unit()
                .filter(|unit| !matches!(*unit, "%" | "‰")))
        } else {
            tally.usual_unit()
        };
        if let Some((count, example)) = strays(tally, question, unit) {
            return Err(stray(name, want, question, count, example));
        }
        let votes = question.votes(tally);
        let answer = question.settle(plan, name, votes, in_file)?;
        self.notes.extend(answer.warning);
        self.notes
            .extend(remarks::on_numbers(plan, name, tally, unit));
        self.notes.extend(remarks::on_dates(name, tally));
        if tally.filled() > 0 {
            self.conventions.missing.extend(tally.marks.iter().cloned());
        }
        let side = answer.side.unwrap_or_default();
        let (decimal, date_order) = (self.conventions.decimal, self.conventions.date_order);
        let spelling = self.conventions.columns.entry(name.to_owned()).or_default();
        let unless_usual = |usual: Option<Side>| answer.side.filter(|&side| Some(side) != usual);
        if question == Question::Decimal {
            spelling.decimal = unless_usual(decimal);
            spelling.grouped |=
                tally.has_thousands || votes.ambiguous[side.other() as usize].count > 0;
            spelling.unit = unit.map(str::to_owned);
        } else {
            spelling.date_order = unless_usual(date_order);
        }
        // Where it makes no difference, a change of side must not cause a second reading.
        Ok(if votes.neutral.count == votes.count() {
            Side::First
        } else {
            side
        })
    }

    fn remark_on_file(&mut self, plan: &Plan, [decimal, date_order]: [Option<Side>; 2]) {
        let is_new = |question: Question, side: &Side| {
            question.flag(plan).is_none() && question.usual(plan) != Some(*side)
        };
        if decimal.filter(|side| is_new(Question::Decimal, side)) == Some(Side::Second) {
            self.notes
                .push(Note::new("read numbers with a decimal comma"));
        }
        if let Some(side) = date_order.filter(|side| is_new(Question::DateOrder, side)) {
            self.notes.push(Note::new(format!(
                "read dates with {}",
                Question::DateOrder.describe(side)
            )));
        }
    }
}

fn question(kind: Kind) -> Option<Question> {
    match kind {
        Kind::Numeric => Some(Question::Decimal),
        Kind::Date | Kind::Timestamp => Some(Question::DateOrder),
        Kind::Nominal | Kind::Ordered => None,
    }
}

fn kind(want: &Want, tally: &Tally) -> Kind {
    match want {
        Want::Guess => guess(tally),
        Want::Numbers | Want::Weights => Kind::Numeric,
        Want::Moments(kind) => *kind,
        Want::Text | Want::Verbatim => Kind::Nominal,
        Want::Declared(field) | Want::Known(field) => field.kind(),
    }
}

fn guess(tally: &Tally) -> Kind {
    let filled = tally.filled();
    let is_nearly_all =
        |count: u64| count * 20 >= filled * 19 || (filled >= 10 && count + 1 == filled);
    if filled == 0 {
        if tally.marks.is_empty() {
            Kind::Numeric
        } else {
            Kind::Nominal
        }
    } else if is_nearly_all(numbers(tally)) && !holds_codes(tally) {
        Kind::Numeric
    } else if !is_nearly_all(tally.moments.count()) {
        Kind::Nominal
    } else if tally.has_times {
        Kind::Timestamp
    } else {
        Kind::Date
    }
}

/// How many numbers have the column's usual unit or none.
pub(super) fn numbers(tally: &Tally) -> u64 {
    let foreign: u64 = tally
        .foreign(tally.usual_unit())
        .map(|sightings| sightings.count)
        .sum();
    tally.numbers.count() - foreign
}

/// Whether there are leading zeros, and no fractions to show that they are mere padding.
pub(super) fn holds_codes(tally: &Tally) -> bool {
    tally.codes.count > 0 && tally.numbers.neutral.count == tally.numbers.count()
}

/// How many cells do not fit the column's kind, and the first.
pub(super) fn strays<'a>(
    tally: &'a Tally,
    question: Question,
    unit: Option<&'a str>,
) -> Option<(u64, &'a Example)> {
    let mut misfits: Vec<&Sightings> = vec![&tally.words];
    match question {
        Question::Decimal => misfits.extend(tally.moments.all().chain(tally.foreign(unit))),
        Question::DateOrder => misfits.extend(tally.numbers.all()),
    }
    let examples = misfits
        .iter()
        .filter_map(|sightings| sightings.first.as_deref());
    let first = examples.min_by_key(|example| (&example.place.part, example.place.line))?;
    Some((misfits.iter().map(|sightings| sightings.count).sum(), first))
}

fn stray(column: &str, want: &Want, question: Question, count: u64, example: &Example) -> Error {
    let sort = if question == Question::Decimal {
        "number"
    } else {
        "date"
    };
    let mut fault = format!("is not a {sort}");
    let (mark, line) = (argument(&excerpt(&example.text)), example.place.line);
    let mut advice = format!(
        "mend it, read it as missing with --missing {mark}, or leave its row out with --skip-line {line}"
    );
    if matches!(want, Want::Guess) {
        fault += &match count {
            1 => ", as the column's other cells are".to_owned(),
            _ => format!(", as all but {count} of the column's cells are"),
        };
        advice += &format!("; --nominal {} reads the column as text", argument(column));
    }
    example.error(ErrorKind::Data, &fault).with_advice(advice)
}

//! Notes on how a column was read.

use super::plan::Plan;
use super::sides::Question;
use super::tally::Tally;
use super::verdict::{holds_codes, numbers, strays};
use crate::Note;
use crate::text::{argument, counted, excerpt};

pub(super) fn on_numbers(
    plan: &Plan,
    column: &str,
    tally: &Tally,
    unit: Option<&str>,
) -> Option<Note> {
    let as_text = format!("--nominal {} reads it as text", argument(column));
    if let Some(huge) = &tally.huge.first {
        let (text, line) = (excerpt(&huge.text), huge.place.line);
        let message = format!(
            "column `{column}`: whole numbers as large as {text} (line {line}) are rounded, so different ones may become equal"
        );
        return Some(Note::warning(message).with_advice(as_text));
    }
    let unit = unit?;
    let with_units: u64 = tally
        .units
        .iter()
        .map(|(_, sightings)| sightings.count)
        .sum();
    // A spreadsheet shows 0.12 as 12%.
    if unit == "%" && with_units < tally.numbers.count() {
        return Some(Note::warning(format!(
            "column `{column}`: numbers with no `%` are read as percentages too, so 12 is 12% and 0.12 is not"
        )));
    }
    let message = format!("column `{column}`: read as numbers, without their `{unit}`");
    match (&plan.reader.model, &plan.conventions.spelling(column).unit) {
        (None, _) => Some(Note::new(message).with_advice(as_text)),
        (Some(_), None) => Some(Note::warning(
            message + ", which the training table's lacked",
        )),
        (Some(_), Some(_)) => None,
    }
}

pub(super) fn on_dates(column: &str, tally: &Tally) -> Option<Note> {
    let has_century = |text: &str| {
        text.split(|c: char| !c.is_ascii_digit())
            .any(|part| part.len() == 4)
    };
    let mut examples = tally
        .moments
        .all()
        .filter_map(|sightings| sightings.first.as_ref());
    examples
        .any(|example| !has_century(&example.text))
        .then(|| {
            Note::new(format!(
                "column `{column}`: years of two digits are taken as 1969 to 2068"
            ))
        })
}

pub(super) fn on_text(column: &str, tally: &Tally) -> Option<Note> {
    let filled = tally.filled();
    if let Some(code) = &tally.codes.first
        && holds_codes(tally)
        && numbers(tally) * 2 > filled
    {
        let code = excerpt(&code.text);
        let message = format!(
            "column `{column}`: read as text, since codes such as `{code}` have leading zeros"
        );
        return Some(Note::new(message).with_advice(format!(
            "--numeric {} reads it as numbers",
            argument(column)
        )));
    }
    // A few whole numbers beside a word, as in 2, 3, 4, more, are ordinary levels.
    let has_fractions = tally.numbers.neutral.count < tally.numbers.count();
    let (question, sort) = if tally.moments.count() * 2 > filled {
        (Question::DateOrder, "date")
    } else if tally.has_varied_numbers || (has_fractions && tally.numbers.count() * 2 > filled) {
        (Question::Decimal, "number")
    } else {
        return None;
    };
    let (_, example) = strays(tally, question, tally.usual_unit())?;
    let (text, line) = (excerpt(&example.text), example.place.line);
    let message = format!(
        "column `{column}`: read as text, because of cells such as `{text}` (line {line}) among {}",
        counted(question.votes(tally).count(), sort)
    );
    let advice = format!(
        "mend them, or read them as missing with --missing {}",
        argument(&text)
    );
    Some(Note::warning(message).with_advice(advice))
}

/// A recode that changes no cell is probably mistyped.
pub(super) fn on_recodes(plan: &Plan, column: &str, tally: &Tally) -> Option<Note> {
    let mut recodes = plan.conventions.recodes(column).map(|(from, _)| from);
    let idle = recodes.find(|&from| plan.is_for_learning() && !tally.recoded.contains(from))?;
    Some(Note::warning(format!(
        "column `{column}`: no cell is `{}`, so none was recoded",
        excerpt(idle)
    )))
}

//! The notes of a command, and the digest of them that a person reads.

use std::collections::HashMap;

use clearcut_model::Note;
use clearcut_model::dataset::{Advice, Finding, FindingKind};

/// More notes of one kind than this are a flood.
const FEW: usize = 3;

/// How many of a flood's other subjects are named.
const MOST_NAMED: usize = 10;

#[derive(Debug, Default)]
pub(super) struct Notes {
    pub(super) all: Vec<Note>,
    /// Those that make every score worthless, such as a leak.
    grave: Vec<Note>,
}

impl From<Vec<Note>> for Notes {
    fn from(all: Vec<Note>) -> Self {
        Self {
            all,
            grave: Vec::new(),
        }
    }
}

impl Notes {
    pub(super) fn add(&mut self, notes: &[Note]) {
        self.all.extend_from_slice(notes);
    }

    pub(super) fn add_grave(&mut self, note: Note) {
        self.grave.push(note.clone());
        self.all.push(note);
    }

    /// Adds the findings, and gives the columns that they leave out.
    pub(super) fn weigh<'a>(&mut self, findings: &'a [Finding]) -> Vec<&'a str> {
        let mut left_out = Vec::new();
        for finding in findings {
            let (column, note) = (finding.column(), finding.note());
            if matches!(
                finding.kind(),
                FindingKind::GivesClassAway | FindingKind::GivesTargetAway
            ) {
                self.grave.push(note.clone());
            }
            if finding.kind() != FindingKind::Identifier {
                self.all.push(note.clone());
            } else if finding.is_left_out() {
                left_out.push(column);
                self.all.push(finding.note_on_leaving_out());
            }
        }
        left_out
    }

    /// The grave, then other warnings, then the rest; and of a flood only the first, with a count.
    pub(super) fn digest(&self) -> Vec<Note> {
        let (mut kinds, mut places): (Vec<Vec<&Note>>, _) = (Vec::new(), HashMap::new());
        for note in &self.all {
            let place = *places.entry(kind_of(note)).or_insert(kinds.len());
            kinds.resize(kinds.len().max(place + 1), Vec::new());
            kinds[place].push(note);
        }
        kinds.sort_by_key(|kind| (!self.grave.contains(kind[0]), !kind[0].is_warning()));
        let shown = |kind: Vec<&Note>| match kind.len() {
            ..=FEW => kind.into_iter().cloned().collect(),
            _ => vec![folded(kind[0], &kind[1..])],
        };
        kinds.into_iter().flat_map(shown).collect()
    }
}

/// A note of the same gravity, in other words.
pub(super) fn reworded(note: &Note, message: String, advice: Option<Advice>) -> Note {
    let note = if note.is_warning() {
        Note::warning(message)
    } else {
        Note::new(message)
    };
    advice.into_iter().fold(note, Note::with_advice)
}

/// A note's words without their names, numbers and plurals, which any library's notes of one kind share.
fn kind_of(note: &Note) -> String {
    let words: String = note.to_string().split('`').step_by(2).collect();
    words.replace(|c: char| !c.is_alphabetic() || c == 's', "")
}

fn folded(first: &Note, others: &[&Note]) -> Note {
    let subject = |note: &Note| Some(note.to_string().split('`').nth(1)?.to_owned());
    let mut subjects: Vec<String> = others.iter().filter_map(|note| subject(note)).collect();
    subjects.dedup();
    let about = match subjects.len() {
        0 => String::new(),
        1..=MOST_NAMED => format!(", about `{}`", subjects.join("`, `")),
        _ => format!(
            ", about `{}` and others",
            subjects[..MOST_NAMED].join("`, `")
        ),
    };
    let message = format!("{first}. There are {} more like this{about}", others.len());
    reworded(first, message, first.typed_advice().cloned())
}

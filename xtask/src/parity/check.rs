//! From a folder of tables to the outcome of every case.

use std::collections::hash_map::{Entry, HashMap};
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result};
use clearcut_dataset::Table;
use rayon::prelude::*;

use super::agreement::{Hidden, Outcome};
use super::answer::Answer;
use super::case::{Case, Variant};
use super::sample::Sample;
use super::{compare, ours, settings};
use crate::tables;

/// Gives the reference's answer to each case.
pub(super) type Reference<'a> = dyn FnMut(&[Case]) -> Result<Vec<Answer>> + 'a;

/// Every setting on every CSV and ARFF file of a folder, but those that leave a table no rows.
pub(super) fn cases(folder: &Path) -> Result<Vec<Case>> {
    let mut cases = Vec::new();
    for path in tables::in_folder(folder)? {
        cases.extend(cases_of(&path).with_context(|| path.display().to_string())?);
    }
    Ok(cases)
}

fn cases_of(path: &Path) -> Result<Vec<Case>> {
    let table = Table::read(path)?;
    let name = path.file_name().unwrap_or_default().display().to_string();
    let mut samples = HashMap::new();
    let mut cases = Vec::new();
    for setting in settings::all() {
        let key = (setting.rows, setting.program.columns());
        if let Entry::Vacant(entry) = samples.entry(key) {
            entry.insert(Sample::new(&table, key.0, key.1)?.map(Arc::new));
        }
        if let Some(sample) = samples[&key].clone() {
            cases.push(Case {
                table: name.clone(),
                setting,
                sample,
                variant: Variant::AsSet,
            });
        }
    }
    Ok(cases)
}

/// Compares every case. One that fails is tried again in the light of its follow-ups, which must
/// all pass.
pub(super) fn outcomes(cases: &[Case], reference: &mut Reference<'_>) -> Result<Vec<Outcome>> {
    let answers = reference(cases)?;
    let mut outcomes = compare_all(cases, &answers);

    let (mut follow_ups, mut failed) = (Vec::new(), Vec::new());
    for (index, case) in cases.iter().enumerate() {
        if matches!(outcomes[index], Outcome::Mismatch(_)) {
            let start = follow_ups.len();
            follow_ups.extend(case.follow_ups()?);
            failed.push((index, start..follow_ups.len()));
        }
    }
    let findings = compare_all(&follow_ups, &reference(&follow_ups)?);
    for (index, span) in failed {
        match hidden(&follow_ups[span.clone()], &findings[span]) {
            Ok(hidden) => outcomes[index] = compare_one(&cases[index], &answers[index], &hidden),
            Err(further) => {
                if let Outcome::Mismatch(what) = &mut outcomes[index] {
                    what.push_str(&further);
                }
            }
        }
    }
    Ok(outcomes)
}

fn compare_all(cases: &[Case], answers: &[Answer]) -> Vec<Outcome> {
    let pairs = cases.par_iter().zip(answers);
    pairs
        .map(|(case, theirs)| compare_one(case, theirs, &Hidden::default()))
        .collect()
}

fn compare_one(case: &Case, theirs: &Answer, hidden: &Hidden) -> Outcome {
    match ours::answer(case) {
        Ok(ours) => compare::outcome(case, theirs, &ours, hidden),
        Err(error) => Outcome::Mismatch(format!("clearcut failed: {error:#}")),
    }
}

/// Where the follow-ups' trees part, or else the first of their own mismatches.
fn hidden(follow_ups: &[Case], outcomes: &[Outcome]) -> Result<Hidden, String> {
    let mut hidden = Hidden::default();
    for (case, outcome) in follow_ups.iter().zip(outcomes) {
        match outcome {
            Outcome::Agreed(agreement) if case.variant == Variant::Unpruned => {
                hidden.in_unpruned_tree.extend_from_slice(&agreement.stops);
            }
            Outcome::Agreed(agreement) => {
                hidden.in_folds.extend_from_slice(&agreement.stops);
                hidden.in_folds.extend_from_slice(&agreement.detours);
            }
            Outcome::NoAnswer(_) => {}
            Outcome::Mismatch(what) => return Err(format!("\n  and in {case}: {what}")),
        }
    }
    Ok(hidden)
}

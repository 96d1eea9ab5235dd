//! Holding our answer to a case against the reference's.

use std::collections::BTreeSet;
use std::ops::Range;

use anyhow::{Result, bail, ensure};
use clearcut_dataset::Dataset;

use super::agreement::{Agreement, Difference, Hidden, Outcome, Parting};
use super::answer::{Answer, all_close, close};
use super::case::{Case, Variant};
use super::trees;

/// rpart's default `cp`.
const DEFAULT_CP: f64 = 0.01;

pub(super) fn outcome(case: &Case, theirs: &Answer, ours: &Answer, hidden: &Hidden) -> Outcome {
    if let Some(reason) = &theirs.refusal {
        return Outcome::NoAnswer(reason.clone());
    }
    if theirs.probabilities.iter().flatten().all(Option::is_none) {
        return Outcome::NoAnswer("every row's probabilities are NaN".to_owned());
    }
    match agreement(case, theirs, ours, hidden) {
        Ok(agreement) => Outcome::Agreed(agreement),
        Err(error) => Outcome::Mismatch(format!("{error:#}")),
    }
}

fn agreement(case: &Case, theirs: &Answer, ours: &Answer, hidden: &Hidden) -> Result<Agreement> {
    let mut agreement = Agreement::default();
    if !theirs.nodes.is_empty() {
        agreement = compare_trees(case, theirs, ours, hidden)?;
    }
    if let (Some(a), Some(b)) = (&theirs.rule, &ours.rule) {
        ensure!(
            a.column == b.column && all_close(&a.cuts, &b.cuts),
            "their rule is {a:?}, ours {b:?}"
        );
        let unseen = rows_without_precedent(case, a.column).into_iter();
        agreement
            .set_aside
            .extend(unseen.map(|row| (row, Difference::NoRows)));
    }
    agreement.set_aside.extend(
        theirs
            .noisy_rows
            .iter()
            .map(|&row| (row, Difference::KernelGap)),
    );
    compare_probabilities(case, theirs, ours, &mut agreement)?;
    Ok(agreement)
}

fn compare_trees(
    case: &Case,
    theirs: &Answer,
    ours: &Answer,
    hidden: &Hidden,
) -> Result<Agreement> {
    // A node whose risk is within cp is never split, so what it would have done changes nothing.
    let cp = case.argument("cp").as_f64().unwrap_or(DEFAULT_CP);
    let matters = |stop: &&Parting| stop.risk > cp;
    let unpruned: Vec<&Parting> = hidden.in_unpruned_tree.iter().filter(matters).collect();
    let tables = compare_cp_tables(theirs, ours);
    let moved_table = match &tables {
        Err(Part::Growth) if !unpruned.is_empty() => Some(Difference::PrunedAway),
        Err(Part::CrossValidation) if hidden.in_folds.iter().any(|stop| matters(&stop)) => {
            Some(Difference::InAFold)
        }
        _ => None,
    };
    let leeway = |path: &[usize]| {
        let on_the_way = unpruned.iter().any(|stop| stop.path.starts_with(path));
        let chosen_from_table = moved_table.filter(|_| !case.argument("standard_errors").is_null());
        on_the_way
            .then_some(Difference::PrunedAway)
            .or(chosen_from_table)
    };
    let mut agreement = trees::compare(case, &theirs.nodes, &ours.nodes, &leeway)?;
    if !agreement.stops.is_empty() {
        return Ok(agreement);
    }
    let pruned_by_cp = case.variant == Variant::AsSet && cp >= 0.0;
    if pruned_by_cp && tables.is_err() {
        ensure!(
            moved_table.is_some(),
            "their cp table is {:?}, ours {:?}",
            theirs.cp_table,
            ours.cp_table
        );
        agreement.differences.extend(moved_table);
    }
    if !theirs.importance.is_empty()
        && !agreement
            .differences
            .contains(&Difference::NominalSurrogate)
    {
        ensure!(
            all_close(&theirs.importance, &ours.importance),
            "their importances are {:?}, ours {:?}",
            theirs.importance,
            ours.importance
        );
    }
    if let Some(deviance) = theirs.deviance {
        ensure!(
            ours.deviance.is_some_and(|ours| close(ours, deviance)),
            "their residual deviance is {deviance}, ours {:?}",
            ours.deviance
        );
    }
    Ok(agreement)
}

/// The columns of a cp table.
enum Part {
    Growth,
    CrossValidation,
}

fn compare_cp_tables(theirs: &Answer, ours: &Answer) -> Result<(), Part> {
    // Rounding can make rpart list one complexity twice.
    let mut table = theirs.cp_table.clone();
    table.dedup_by(|a, b| a[0].zip(b[0]).is_some_and(|(a, b)| close(a, b)));
    let same = |columns: Range<usize>| {
        let same_row = |(theirs, ours): (&Vec<Option<f64>>, &Vec<Option<f64>>)| {
            let same_cell = |column: usize| match theirs.get(column).copied().flatten() {
                Some(figure) => ours[column].is_some_and(|ours| close(ours, figure)),
                None => true,
            };
            columns.clone().all(same_cell)
        };
        table.len() == ours.cp_table.len() && table.iter().zip(&ours.cp_table).all(same_row)
    };
    // rpart leaves zeros where it tried no split, and so did not cross-validate.
    let validated = !matches!(&table[..], [root] if root.get(3) == Some(&Some(0.0)));
    match (same(0..3), !validated || same(3..5)) {
        (false, _) => Err(Part::Growth),
        (_, false) => Err(Part::CrossValidation),
        _ => Ok(()),
    }
}

/// The scored rows whose level, or lack of a value, no training row has in this column.
fn rows_without_precedent(case: &Case, column: usize) -> Vec<usize> {
    let kinds = |data: &Dataset| -> Vec<Option<u32>> {
        let column = &data.predictors().columns()[column];
        let has_levels = column.field().kind().has_levels();
        let kind =
            |&cell: &f64| (!cell.is_nan()).then_some(if has_levels { cell as u32 } else { 0 });
        column.cells().iter().map(kind).collect()
    };
    let (seen, scored) = (
        BTreeSet::from_iter(kinds(&case.sample.training)),
        kinds(&case.sample.scored),
    );
    (0..scored.len())
        .filter(|&row| !seen.contains(&scored[row]))
        .collect()
}

fn compare_probabilities(
    case: &Case,
    theirs: &Answer,
    ours: &Answer,
    agreement: &mut Agreement,
) -> Result<()> {
    let rows = (0..ours.probabilities.len()).step_by(theirs.rows_skipped + 1);
    ensure!(
        rows.len() == theirs.probabilities.len(),
        "the programs scored different numbers of rows"
    );
    for (row, their_row) in rows.zip(&theirs.probabilities) {
        let our_row = &ours.probabilities[row];
        ensure!(
            our_row
                .iter()
                .all(|share| share.is_some_and(f64::is_finite)),
            "for scored row {row}, ours are {our_row:?}"
        );
        // e1071 gives NaN for an impossible class alone, so the rest of such a row still counts.
        let gaps = their_row
            .iter()
            .zip(our_row)
            .filter_map(|(a, b)| Some(((*a)? - (*b)?).abs()));
        let why = match gaps.reduce(f64::max) {
            None => Some(Difference::NotANumber),
            Some(gap) if gap > case.setting.program.tolerance() => {
                agreement.set_aside.get(&row).copied()
            }
            Some(gap) => {
                agreement.rows += 1;
                agreement.largest_gap = agreement.largest_gap.max(gap);
                continue;
            }
        };
        let Some(why) = why else {
            bail!("for scored row {row}, their probabilities are {their_row:?}, ours {our_row:?}");
        };
        agreement.differences.insert(why);
    }
    Ok(())
}

//! The other splits that rpart keeps at a node: runners-up and surrogates.

use anyhow::{Result, ensure};
use clearcut_dataset::Table;

use super::agreement::Difference;
use super::answer::{Node, Test, close};
use super::settings::Program;

/// Checks the improvements of the split and its runners-up. Equally good ones may come in any order.
pub(super) fn compare_runners_up(theirs: &Node, ours: &Node) -> Result<()> {
    let ranked = |node: &Node| -> Vec<(usize, f64)> {
        let tests = node.test.iter().chain(&node.runners_up);
        tests
            .filter_map(|test| Some((test.column, test.score?)))
            .collect()
    };
    let (theirs, ours) = (ranked(theirs), ranked(ours));
    let same_scores =
        theirs.len() == ours.len() && theirs.iter().zip(&ours).all(|(a, b)| close(a.1, b.1));
    let listed = |&(column, score): &(usize, f64)| {
        let ties_with_last = theirs.last().is_some_and(|last| close(score, last.1));
        ties_with_last
            || ours
                .iter()
                .any(|ours| ours.0 == column && close(ours.1, score))
    };
    ensure!(
        same_scores && theirs.iter().all(listed),
        "their best columns and improvements are {theirs:?}, ours {ours:?}"
    );
    Ok(())
}

/// Checks the surrogates, and says why they differ, if they do.
pub(super) fn compare_surrogates(
    theirs: &Node,
    ours: &Node,
    table: &Table,
    rows: &[usize],
) -> Result<Option<Difference>> {
    let kept = ours
        .surrogates
        .iter()
        .filter(|surrogate| !rpart_drops(surrogate, ours, table, rows));
    let kept: Vec<&Test> = kept.collect();
    let same = |(a, b): (&Test, &&Test)| {
        a.matches(b, Program::Rpart.cut_tolerance())
            && a.score.zip(b.score).is_some_and(|(a, b)| close(a, b))
    };
    // Each one that rpart drops leaves it room for another.
    let possible_lengths = kept.len()..=ours.surrogates.len();
    ensure!(
        possible_lengths.contains(&theirs.surrogates.len())
            && theirs.surrogates.iter().zip(&kept).all(same),
        "their surrogates are {:?}, ours {:?}",
        theirs.surrogates,
        ours.surrogates
    );
    Ok((kept.len() < ours.surrogates.len()).then_some(Difference::NominalSurrogate))
}

/// rpart drops a nominal surrogate unless two rows agree with the split and two disagree.
fn rpart_drops(surrogate: &Test, node: &Node, table: &Table, rows: &[usize]) -> bool {
    let agrees = |&row: &usize| {
        Some(node.test.as_ref()?.branch(table, row)? == surrogate.branch(table, row)?)
    };
    let count = |wanted: bool| {
        rows.iter()
            .filter_map(agrees)
            .filter(|&agrees| agrees == wanted)
            .count()
    };
    surrogate.cut.is_none() && (count(true) < 2 || count(false) < 2)
}

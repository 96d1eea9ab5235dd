//! Training on what Spark counted must give the model of the raw rows.

use std::fs;
use std::path::Path;

use anyhow::{Result, ensure};
use clearcut_dataset::{Dataset, Table};
use clearcut_model::{Classifier, ClassifierExt};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::learners::CATALOG;

const ROWS: usize = 5000;

/// Writes a table of numbers, levels and gaps, in which most rows repeat.
pub(super) fn write_raw_rows(folder: &Path) -> Result<()> {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let mut text = "visits,calls,plan,class\n".to_owned();
    for _ in 0..ROWS {
        let [visits, calls, plan, noise] = [12, 5, 4, 9].map(|end| random.random_range(0..end));
        let class = ["stays", "pauses", "leaves"][(visits + 2 * calls + 3 * plan + noise) / 13];
        let plan = ["basic", "plus", "family", ""][plan];
        text += &format!("{visits},{calls},{plan},{class}\n");
    }
    Ok(fs::write(folder.join("raw.csv"), text)?)
}

/// Prints how each learner did, and returns the number whose two models differ.
pub(super) fn judge(folder: &Path) -> Result<usize> {
    let raw = Table::read(folder.join("raw.csv"))?;
    let counted = Table::read(folder.join("counted-csv"))?.weighted_by("n")?;
    ensure!(counted.len() < raw.len() / 2, "Spark counted nothing");
    let mut faults = 0;
    for entry in CATALOG.entries() {
        let fit = |table: &Table| {
            CATALOG
                .learner(entry.name())?
                .fit(&Dataset::classification(table, "class")?)
        };
        if !are_alike(&fit(&raw)?, &fit(&counted)?, &raw)? {
            faults += 1;
            println!(
                "  FAILED {}: the counted rows give another model",
                entry.name()
            );
        }
    }
    let (groups, learners) = (counted.len(), CATALOG.entries().len());
    println!(
        "  {ROWS} rows counted into {groups}: {} of {learners} learners give the same model",
        learners - faults
    );
    Ok(faults)
}

fn are_alike(a: &dyn Classifier, b: &dyn Classifier, rows: &Table) -> Result<bool> {
    let (first, second) = (a.probabilities(rows)?, b.probabilities(rows)?);
    let mut pairs = first.as_slice().iter().zip(second.as_slice());
    Ok(a.size() == b.size() && pairs.all(|(a, b)| (a - b).abs() <= 1e-9))
}

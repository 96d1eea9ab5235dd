//! A query gives the model's own answers.

use crate::trials::{self, Fallible, Trial};
use crate::{CATALOG, sqlite};

fn agree(trials: &[Trial]) -> Fallible {
    trials
        .iter()
        .try_for_each(|trial| trial.judge(&sqlite::run(trial)?))
}

#[test]
fn every_learner_on_random_tables() -> Fallible {
    (0..24).try_for_each(|seed| agree(&trials::random(CATALOG, seed)?))
}

#[test]
fn awkward_text_stays_text() -> Fallible {
    agree(&trials::awkward_text(CATALOG)?)
}

#[test]
fn large_models_fit() -> Fallible {
    let trials = trials::large(CATALOG)?;
    assert!(trials[0].model.size().leaves() > Some(1200));
    agree(&trials)
}

#[test]
fn a_wrong_answer_is_caught() -> Fallible {
    let trial = &trials::random(CATALOG, 0)?[0];
    let mut answers = sqlite::run(trial)?;
    answers[7].1[0] += 1e-8;
    assert!(trial.judge(&answers).is_err());
    Ok(())
}

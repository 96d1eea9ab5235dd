use clearcut_model::prelude::*;

use crate::stump::fit;

#[test]
fn the_nearest_change_is_a_round_number_just_past_the_cut() -> Result<(), Error> {
    let model = fit(&Training::new())?;
    for (age, to, predicted) in [
        ("25", "41", "good"),
        ("40", "41", "good"),
        ("25.5", "40.1", "good"),
        ("70", "40", "bad"),
        ("?", "40", "bad"),
    ] {
        let explanation = model.explain([("age", age), ("town", "York")])?;
        let [change] = explanation.changes() else {
            panic!("only the age matters")
        };
        assert_eq!(
            (change.column(), change.to(), change.predicted()),
            ("age", to, predicted)
        );
    }
    Ok(())
}

#[test]
fn an_answer_that_nothing_changes_has_no_changes() -> Result<(), Error> {
    let model = fit(&Training::new().with_threshold("bad", 0.0))?;
    assert!(
        model
            .explain([("age", "25"), ("town", "York")])?
            .changes()
            .is_empty()
    );
    Ok(())
}

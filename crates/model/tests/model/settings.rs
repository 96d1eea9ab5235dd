use clearcut_model::prelude::*;
use clearcut_model::{Catalog, Entry};

use crate::stump::{Stump, loans};

const CATALOG: Catalog<'_> = Catalog::new(&[Entry::of::<Stump>()]);

#[test]
fn a_learner_is_set_up_from_text_and_its_model_loads_again() -> Result<(), Error> {
    let model = CATALOG.learner("stump:cut=40")?.fit(&loans())?;
    let loaded = CATALOG.model_from_json(&model.to_json()?)?;
    assert_eq!(
        loaded.predict(loans().predictors())?,
        ["bad", "bad", "good", "good"]
    );
    Ok(())
}

#[test]
fn a_mistyped_description_gets_a_suggestion() {
    for (description, message) in [
        (
            "stupm",
            "there is no learner `stupm`; did you mean `stump`?",
        ),
        (
            "stump:cot=1",
            "there is no stump option `cot`; did you mean `cut`?",
        ),
        ("stump:cut=low", "stump's `cut` must be a number, not `low`"),
        (
            "stump:cut",
            "stump's option `cut` has no value: write key=value",
        ),
    ] {
        assert_eq!(
            CATALOG.learner(description).err().unwrap().to_string(),
            message
        );
    }
}

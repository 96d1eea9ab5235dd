//! What every learner must keep to.

use clearcut_decision_tree::model::{ErrorKind, contract};
use clearcut_decision_tree::prelude::*;

use crate::support::{Outcome, dataset, fit, random_data};

#[test]
fn id3_keeps_the_contract() -> Outcome {
    contract::check(&Id3::new())?;
    contract::check(&Id3::new().criterion(Id3Criterion::GainRatio).max_depth(3))
}

#[test]
fn c45_keeps_the_contract() -> Outcome {
    contract::check(&C45::new())
}

#[test]
fn cart_keeps_the_contract() -> Outcome {
    contract::check(&Cart::new())?;
    contract::check(
        &Cart::new()
            .min_split(6)
            .cp(0.0)
            .prune(CartPruning::LeastError)
            .max_leaves(7),
    )
}

#[test]
fn the_deviance_tree_keeps_the_contract() -> Outcome {
    contract::check(&DevianceTree::new())
}

/// The contract's own table is too small for threads to share.
#[test]
fn a_large_tree_has_the_same_bytes_on_any_number_of_threads() -> Outcome {
    let data = random_data(7, 20_000)?;
    for learner in ["c45:max-depth=3", "cart:max-depth=4,cp=0,folds=2"] {
        let on = |threads: usize| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
            pool.expect("threads start")
                .install(|| fit(learner, &data)?.to_json())
        };
        assert!(on(1)? == on(4)?, "{learner}");
    }
    Ok(())
}

#[test]
fn a_setting_out_of_range_is_named() -> Outcome {
    let data = dataset("weather")?;
    for (learner, option) in [
        ("c45:confidence=0", "confidence"),
        ("c45:confidence=1", "confidence"),
        ("c45:min-leaf=0", "min-leaf"),
        ("cart:cp=-1", "cp"),
        ("cart:folds=1", "folds"),
        ("cart:prune=1se,folds=0", "folds"),
        ("cart:max-leaves=0", "max-leaves"),
        ("id3:max-depth=deep", "max-depth"),
        ("deviance-tree:min-deviance=-1", "min-deviance"),
    ] {
        let error = fit(learner, &data).expect_err(learner);
        assert_eq!(error.kind(), ErrorKind::Setting);
        assert!(error.to_string().contains(option), "{error}");
    }
    Ok(())
}

#[test]
fn the_largest_settings_do_not_overflow() -> Outcome {
    let (data, most) = (dataset("iris")?, usize::MAX);
    for learner in [
        "c45:min-leaf",
        "cart:min-leaf",
        "cart:min-split",
        "deviance-tree:min-leaf",
    ] {
        assert!(fit(&format!("{learner}={most}"), &data)?.root().is_leaf());
    }
    let generous = Cart::new()
        .surrogates(most)
        .max_leaves(most - 1)
        .max_depth(most);
    assert_eq!(generous.fit(&data)?.depth(), 2);
    Ok(())
}

//! Model files that no learner could have written, though their checksums might be right.

use clearcut_decision_tree::model::{ErrorKind, Saved};
use clearcut_decision_tree::prelude::*;
use serde_json::{Value as Json, json};

use crate::support::{Outcome, dataset, fit};

#[test]
fn an_unsound_tree_is_refused() -> Outcome {
    // Its root splits outlook into two groups; column 1 holds numbers.
    let tree = fit("cart:min-split=2", &dataset("weather-numeric")?)?;
    let sound: Json = tree.encode()?.content()?;
    let load = |content: &Json| Tree::decode(tree.schema().clone(), &Saved::new::<Tree>(content)?);
    load(&sound)?;
    let nodes = sound["nodes"].as_array().cloned().unwrap_or_default();
    let leaf = json!({"counts": [1, 1]});
    for (pointer, value) in [
        ("/learner", json!("oak")),
        ("/nodes", json!([])),
        ("/nodes", json!(nodes[..nodes.len() - 1])),
        ("/nodes", json!([leaf, leaf])),
        ("/nodes/0/counts", json!([14])),
        ("/nodes/1/counts", json!([0, 400])),
        ("/nodes/0/split/last_resort", json!(2)),
        ("/nodes/0/split/question/0", json!(9)),
        ("/nodes/0/split/question/0", json!(1)),
        ("/nodes/0/split/question/1", json!({"below": 1})),
        (
            "/nodes/0/split/question/1",
            json!({"groups": [[0, 0], [1, 2]]}),
        ),
        (
            "/nodes/0/split/question/1",
            json!({"groups": [[1, 0], [0, 1]]}),
        ),
        ("/nodes/0/split/question/1", json!({"some_levels": [7]})),
        ("/nodes/0/split/runners_up/0/0", json!([1, "each_level"])),
        ("/cp_table/0/leaves", json!(0)),
    ] {
        let mut content = sound.clone();
        *content.pointer_mut(pointer).expect(pointer) = value;
        assert_eq!(load(&content).expect_err(pointer).kind(), ErrorKind::Model);
    }
    Ok(())
}

//! The `rules` learner.

use clearcut_rule_extraction::model::contract;
use clearcut_rule_extraction::prelude::*;

#[test]
fn keeps_the_contract() -> Result<(), Error> {
    contract::check(&Rules::new())?;
    contract::check(&Rules::new().size(RulesSize::Compact).max_rules(3))
}

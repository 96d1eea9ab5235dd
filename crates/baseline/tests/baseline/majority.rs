use clearcut_baseline::prelude::*;

fn two_late_in_five() -> Result<Dataset, Error> {
    let arrivals = ["late", "on time", "on time", "late", "on time"];
    let table = Table::builder().nominal("arrival", arrivals).build()?;
    Dataset::classification(&table, "arrival")
}

#[test]
fn keeps_the_contract() -> Result<(), Error> {
    clearcut_model::contract::check(&Majority::new())
}

#[test]
fn answers_the_most_common_class_with_its_share() -> Result<(), Error> {
    let model = Majority::new().fit(&two_late_in_five()?)?;
    let prediction = model.score([("anything", 1.0)])?;
    assert_eq!(prediction.label(), "on time");
    assert_eq!(prediction.probabilities(), [0.4, 0.6]);
    Ok(())
}

#[test]
fn answers_the_class_of_least_expected_cost() -> Result<(), Error> {
    // Answering "on time" costs 0.4 * 2; answering "late" costs 0.6 * 1.
    let training = Training::new().with_costs(Costs::new().set("late", "on time", 2.0));
    let model = Majority::new().fit_with(&two_late_in_five()?, &training)?;
    assert_eq!(model.score([("anything", 1.0)])?.label(), "late");
    Ok(())
}

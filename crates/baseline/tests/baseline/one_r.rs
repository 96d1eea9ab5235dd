use clearcut_baseline::prelude::*;

/// One column `x`, from runs of (value, class, rows).
fn runs(runs: &[(f64, &str, u8)]) -> Result<Dataset, Error> {
    let table = Table::builder()
        .numeric("x", runs.iter().map(|run| run.0))
        .nominal("class", runs.iter().map(|run| run.1))
        .build()?;
    let weights = runs.iter().map(|run| f64::from(run.2));
    Dataset::classification(&table.with_weights(weights)?, "class")
}

fn rules(model: &OneRModel) -> Vec<String> {
    let rules = model.rules().expect("1R has rules");
    rules.iter().map(|rule| rule.to_string()).collect()
}

#[test]
fn keeps_the_contract() -> Result<(), Error> {
    clearcut_model::contract::check(&OneR::new())
}

/// Witten and Frank, Data Mining, section 4.1: outlook and humidity both make 4 errors in 14.
#[test]
fn chooses_the_first_column_with_the_fewest_errors() -> Result<(), Error> {
    let column = |letters: &'static str| letters.split(' ');
    let table = Table::builder()
        .nominal("windy", column("f t f f f t t f f f t t f t"))
        .nominal("outlook", column("s s o r r r o s s r s o o r"))
        .nominal("humidity", column("h h h h n n n h n n n h n h"))
        .nominal("play", column("n n y y y n y n y y y y y n"))
        .build()?;
    let (data, mut steps) = (Dataset::classification(&table, "play")?, Steps::new());
    let model = OneR::new().learn(&data, &Training::new(), &mut steps)?;
    let expected = [
        "if outlook = o then y",
        "if outlook = r then y",
        "if outlook = s then n",
        "otherwise y",
    ];
    assert_eq!(rules(&model), expected);

    let steps = steps.working().to_string();
    let totals: Vec<&str> = steps
        .lines()
        .filter_map(|line| line.trim().strip_prefix("Errors in all: "))
        .collect();
    assert_eq!(totals, ["5/14", "4/14", "4/14"]);
    Ok(())
}

#[test]
fn an_interval_needs_six_rows_of_one_class() -> Result<(), Error> {
    let fit = |first: u8| {
        OneR::new().fit(&runs(&[
            (0.1, "a", first),
            (0.2, "b", 9),
            (0.3, "b", 1),
            (0.5, "a", 1),
        ])?)
    };
    assert_eq!(fit(5)?.landmarks(0), [0.4]);
    let model = fit(6)?;
    assert_eq!(model.landmarks(0), [0.15, 0.4]);
    assert_eq!(model.score([("x", 0.15)])?.label(), "b");
    Ok(())
}

#[test]
fn missing_is_a_value_of_its_own() -> Result<(), Error> {
    let model = OneR::new().fit(&runs(&[
        (1.0, "a", 9),
        (f64::NAN, "a", 1),
        (f64::NAN, "b", 3),
    ])?)?;
    assert_eq!(
        model.score([("x", f64::NAN)])?.probabilities(),
        [0.25, 0.75]
    );
    assert_eq!(model.score([("x", 7.0)])?.probabilities(), [1.0, 0.0]);
    Ok(())
}

#[test]
fn adjacent_floats_are_told_apart() -> Result<(), Error> {
    let data = runs(&[(1.0, "a", 6), (1f64.next_up(), "b", 6)])?;
    assert_eq!(
        OneR::new().fit(&data)?.predict(data.predictors())?,
        ["a", "b"]
    );
    Ok(())
}

#[test]
fn looking_up_agrees_with_trying_each_rule() -> Result<(), Error> {
    let case = |row: u8| {
        (
            f64::from(row / 2),
            ["a", "b", "c"][usize::from(row).pow(2) % 17 % 3],
            row % 4 + 1,
        )
    };
    let model = OneR::new().fit(&runs(&(0..200).map(case).collect::<Vec<_>>())?)?;
    let cells = (-2..210)
        .map(|half| f64::from(half) / 2.0)
        .chain([f64::NAN]);
    let rows = Table::builder().numeric("x", cells).build()?;
    let list = model.rules().expect("1R has rules");
    assert!(list.iter().len() > 5);
    assert_eq!(model.fired_rules(&rows)?, list.fired_rules(&rows)?);
    Ok(())
}

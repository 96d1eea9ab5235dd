//! The learner, through its public interface.

use clearcut_prism::prelude::*;

#[test]
fn keeps_the_contract() -> Result<(), Error> {
    clearcut_model::contract::check(&Prism::new())
}

fn texts(rules: &RuleList) -> Vec<String> {
    rules.iter().map(|rule| rule.to_string()).collect()
}

/// Cendrowska's contact-lens table (1987), which has every combination of its four columns.
fn contact_lenses() -> Result<Dataset, Error> {
    let column = |levels: &'static [&str], run: usize| {
        (0..24).map(move |row| levels[row / run % levels.len()])
    };
    let lenses = "none soft none hard none soft none hard none soft none hard \
                  none soft none none none none none hard none soft none none";
    let table = Table::builder()
        .nominal("age", column(&["young", "pre-presbyopic", "presbyopic"], 8))
        .nominal("prescription", column(&["myope", "hypermetrope"], 4))
        .nominal("astigmatism", column(&["no", "yes"], 2))
        .nominal("tears", column(&["reduced", "normal"], 1))
        .nominal("lenses", lenses.split_whitespace())
        .build()?;
    Dataset::classification(&table, "lenses")
}

/// Witten and Frank, Data Mining, section 4.4, derives the two rules for hard lenses.
#[test]
fn grows_the_textbooks_rules_for_hard_lenses() -> Result<(), Error> {
    let mut steps = Steps::new();
    let rules = Prism::new().learn(&contact_lenses()?, &Training::new(), &mut steps)?;
    assert_eq!(
        texts(&rules)[..2],
        [
            "if astigmatism = yes and tears = normal and prescription = myope then hard",
            "if age = young and astigmatism = yes and tears = normal then hard",
        ]
    );
    let steps = steps.working().to_string();
    let accuracies: Vec<&str> = steps
        .split_whitespace()
        .filter(|word| word.contains('/'))
        .collect();
    assert_eq!(accuracies[..3], ["4/12", "4/6", "3/3"]);
    Ok(())
}

/// These are the rules of Weka 3.6's Prism, which adds to `presbyopic myope no` a condition that
/// shuts no row out.
#[test]
fn nine_rules_cover_the_contact_lenses() -> Result<(), Error> {
    let data = contact_lenses()?;
    let rules = Prism::new().fit(&data)?;
    let mut found: Vec<String> = rules
        .iter()
        .map(|rule| {
            let mut conditions = rule.conditions().to_vec();
            conditions.sort_by_key(|condition| condition.column());
            let edges: Vec<String> = conditions
                .iter()
                .map(|it| it.edge().replace("= ", ""))
                .collect();
            format!("{}: {}", rule.label(), edges.join(" "))
        })
        .collect();
    assert_eq!(found.pop().as_deref(), Some("none: "));
    found.sort();
    let expected = [
        "hard: myope yes normal",
        "hard: young yes normal",
        "none: pre-presbyopic hypermetrope yes",
        "none: presbyopic hypermetrope yes",
        "none: presbyopic myope no",
        "none: reduced",
        "soft: hypermetrope no normal",
        "soft: pre-presbyopic no normal",
        "soft: young no normal",
    ];
    assert!(rules.iter().all(|rule| rule.correct() == rule.rows()));
    assert_eq!(found, expected);
    Ok(())
}

#[test]
fn numbers_are_cut_into_fifths_and_missing_is_a_value() -> Result<(), Error> {
    let class = |x: u8| if (3..=4).contains(&x) { "in" } else { "out" };
    let table = Table::builder()
        .numeric("x", (1..=10).map(f64::from).chain([f64::NAN]))
        .nominal("class", (1..=10).map(class).chain(["in"]))
        .build()?;
    let rules = Prism::new().fit(&Dataset::classification(&table, "class")?)?;
    assert_eq!(rules.landmarks(0), [2.5, 4.5, 6.5, 8.5]);
    assert_eq!(
        texts(&rules)[..2],
        ["if 2.5 < x <= 4.5 then in", "if x is missing then in"]
    );
    Ok(())
}

#[test]
fn rows_that_contradict_each_other_share_a_rule() -> Result<(), Error> {
    let table = Table::builder()
        .nominal("x", ["u", "u", "u", "u", "v"])
        .nominal("class", ["a", "b", "b", "b", "a"])
        .build()?;
    let rules = Prism::new().fit(&Dataset::classification(&table, "class")?)?;
    assert_eq!(
        texts(&rules),
        ["if x = v then a", "if x = u then b", "otherwise b"]
    );
    assert_eq!(rules.score([("x", "u")])?.probabilities(), [0.25, 0.75]);
    Ok(())
}

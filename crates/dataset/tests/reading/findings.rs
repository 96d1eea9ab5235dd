use clearcut_dataset::{FindingKind, Profile};

use super::*;

/// The kinds of finding for a column beside two alternating classes.
fn kinds(rows: usize, cell: impl Fn(usize) -> String) -> Vec<FindingKind> {
    let rows: String = (0..rows)
        .map(|row| format!("{},{}\n", cell(row), ["a", "b"][row % 2]))
        .collect();
    let findings = read(&format!("x,class\n{rows}"))
        .findings(Some("class"))
        .unwrap();
    findings.iter().map(|finding| finding.kind()).collect()
}

#[test]
fn look_alikes() {
    let pair =
        |common: &str, rare: &str| kinds(20, |row| if row == 7 { rare } else { common }.to_owned());
    for (common, rare) in [
        ("sunny", "runny"),
        ("no checking", "no chekcing"),
        ("yes", "Yes"),
        ("yes", "yes."),
        ("yes", "ｙｅｓ"),
        ("woolworth", "woolwrth"),
    ] {
        assert_eq!(pair(common, rare), [FindingKind::LookAlike], "{rare}");
    }
    for (common, rare) in [
        ("cat", "car"),
        ("grade 1", "grade 2"),
        ("room 12", "room 21"),
        ("sunny", "rainy"),
    ] {
        assert_eq!(pair(common, rare), [], "{rare}");
    }
}

#[test]
fn an_identifier_is_left_out_unless_it_is_kept() {
    let rows: String = (0..60)
        .map(|row| format!("{row},r{row},{}\n", row % 2))
        .collect();
    let (text, reader) = (format!("n,name,class\n{rows}"), Reader::new().keep("N"));
    let whole = read_with(reader.clone(), &text)
        .findings(Some("class"))
        .unwrap();
    let left_out = whole.iter().map(|it| (it.column(), it.is_left_out()));
    assert_eq!(Vec::from_iter(left_out), [("n", false), ("name", true)]);
    let held = reader.read_table(&read(&text)).unwrap();
    assert_eq!(held.findings(Some("class")).unwrap(), whole);
    let survey = reader.survey_from(text.as_bytes(), None).unwrap();
    assert_eq!(survey.findings(), whole);
    assert_eq!(survey.fields().len(), 2);
}

#[test]
fn identifiers_start_at_fifty_rows() {
    assert_eq!(
        kinds(50, |row| format!("{}", 1000 + row)),
        [FindingKind::Identifier]
    );
    assert_eq!(
        kinds(50, |row| format!("name{row}")),
        [FindingKind::Identifier]
    );
    assert_eq!(kinds(49, |row| format!("{row}")), []);
    assert_eq!(kinds(50, |row| format!("{}", row * 3)), []);
}

#[test]
fn leaks_and_tiny_classes() {
    assert_eq!(
        kinds(40, |row| ["p", "q"][row % 2].to_owned()),
        [FindingKind::GivesClassAway]
    );
    assert_eq!(
        kinds(40, |row| format!("{}.5", row % 2 * 100 + row)),
        [FindingKind::GivesClassAway]
    );
    assert_eq!(kinds(9, |_| "k".to_owned()), [FindingKind::TinyClass]);
}

#[test]
fn summaries() {
    let profile = Profile::new(&read("x,y\n3,b\n,a\n1,b\n3,b\n"), None).unwrap();
    let [x, y] = profile.columns() else { panic!() };
    assert_eq!(
        (x.missing(), x.distinct(), x.range()),
        (1, 2, Some((1.0, 3.0)))
    );
    assert_eq!(
        y.top_levels(),
        [("b".to_owned(), 3.0), ("a".to_owned(), 1.0)]
    );
}

use clearcut_dataset::{Dataset, Finding, FindingKind, Kind};

use super::*;

const ROWS: usize = 60_000;

/// Several batches of rows, each with a long identifier, and then `last`.
fn long_file(last: &str) -> String {
    let row = |row: usize| format!("row{row:080};{};1,{:03};{}\n", row % 7, row % 1000, row % 2);
    format!(
        "id;size;amount;class\n{}{last}\n",
        (0..ROWS).map(row).collect::<String>()
    )
}

#[test]
fn the_last_row_can_overrule_the_first() {
    let table = read_with(Reader::new().drop("id"), &long_file("z;007;0,5;1"));
    assert_eq!(table.columns()[0].field().kind(), Kind::Nominal);
    assert_eq!(table.columns()[1].cell(169), 1.169);
}

/// Holds a survey to what the whole table gives, and counts its parts.
fn survey_as_whole(reader: &Reader, text: &str, left_out: &[&str]) -> usize {
    let table = read_with(reader.clone(), text);
    let whole = Dataset::classification(&table.without(left_out).unwrap(), "class").unwrap();
    let survey = reader.survey_from(text.as_bytes(), None).unwrap();
    let found = |findings: &[Finding]| -> Vec<_> {
        findings
            .iter()
            .map(|it| (it.kind(), it.column().to_owned()))
            .collect()
    };
    assert_eq!(
        found(survey.findings()),
        found(&table.findings(Some("class")).unwrap())
    );
    assert_eq!(survey.notes(), table.notes());
    assert_eq!(survey.unlabelled(), whole.unlabelled());

    let parts: Vec<Dataset> = survey.datasets().unwrap().map(Result::unwrap).collect();
    let mut start = 0;
    for part in &parts {
        let rows: Vec<usize> = (start..start + part.len()).collect();
        let expected = whole.take(&rows).unwrap();
        assert_eq!(
            (part.target(), part.labels()),
            (expected.target(), expected.labels())
        );
        assert_eq!(part.class_counts(), expected.class_counts());
        let (own, expected) = (part.predictors(), expected.predictors());
        assert_eq!(own.conventions(), expected.conventions());
        assert_eq!(own.columns().len(), expected.columns().len());
        for (own, expected) in own.columns().iter().zip(expected.columns()) {
            assert_eq!(own.field(), expected.field());
            assert!((0..rows.len()).all(|row| own.value(row) == expected.value(row)));
        }
        start += part.len();
    }
    assert_eq!(start, whole.len());
    parts.len()
}

#[test]
fn a_survey_settles_what_a_whole_read_would() {
    assert!(survey_as_whole(&Reader::new(), &long_file("z;007;0,5;1.0"), &["id"]) > 1);
}

#[test]
fn a_survey_forgets_rows_with_no_class_or_no_weight() {
    let rows = "1,red,p,a,2\nNA,blue,q,b,3\n".repeat(5);
    let text = format!("x,colour,leak,class,n\n{rows}3,green,p,NA,1\n4,grey,q,c,0\n5,pink,q,,1\n");
    let reader = Reader::new().weight("n");
    survey_as_whole(&reader, &text, &[]);
    let survey = reader.survey_from(text.as_bytes(), None).unwrap();
    let data = survey.datasets().unwrap().next().unwrap().unwrap();
    assert_eq!(data.class_counts(), [10.0, 15.0]);
    assert_eq!(
        data.predictors().columns()[1].field().levels(),
        ["blue", "red"]
    );
    assert_eq!(survey.unlabelled(), 2);
    assert_eq!(survey.findings()[0].kind(), FindingKind::GivesClassAway);
}

#[test]
fn a_survey_passes_over_batches_with_no_class() {
    let unlabelled = format!("{},\n", "t".repeat(1_000)).repeat(5_000);
    let text = format!("x,class\n{unlabelled}u,$5\nv,$7\n");
    assert_eq!(survey_as_whole(&Reader::new(), &text, &[]), 1);
}

#[test]
fn a_survey_keeps_an_identifier_if_asked() {
    let text = ",class\n1,a\n2,b\n";
    survey_as_whole(&Reader::new(), text, &["column1"]);
    survey_as_whole(&Reader::new().keep("column1"), text, &[]);
}

#[test]
fn batches_stop_at_a_late_fault() {
    let model = read("amount\n0,5\n");
    let reader = Reader::new().scoring(&[model.columns()[0].field().clone()], model.conventions());
    for (last, line) in [("z;1;lots;1", ROWS as u64 + 2), ("z;1;0.5;1", 2)] {
        let batches: Vec<_> = reader
            .batches_from(std::io::Cursor::new(long_file(last)))
            .unwrap()
            .collect();
        assert!(batches[0].is_ok());
        assert_eq!(
            batches.last().unwrap().as_ref().unwrap_err().line(),
            Some(line)
        );
    }
}

#[test]
fn a_file_with_no_rows_is_one_empty_batch() {
    let batches = Reader::new().batches_from(&b"a,b\n"[..]).unwrap();
    assert_eq!(
        batches
            .map(|batch| batch.unwrap().len())
            .collect::<Vec<_>>(),
        [0]
    );
}

use clearcut_dataset::{Dataset, FindingKind, Kind};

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

#[test]
fn a_survey_settles_what_a_whole_read_would() {
    let text = long_file("z;007;0,5;1.0");
    let whole = read(&text);
    let survey = Reader::new().survey_from(text.as_bytes(), None).unwrap();
    assert_eq!(survey.conventions(), whole.conventions());
    assert_eq!(survey.notes(), whole.notes());
    assert_eq!(
        survey.target(),
        Dataset::classification(&whole, "class").unwrap().target()
    );
    assert_eq!(
        (survey.findings()[0].kind(), survey.findings()[0].column()),
        (FindingKind::Identifier, "id")
    );
    let batches: Vec<Table> = survey.batches().unwrap().map(Result::unwrap).collect();
    assert!(batches.len() > 1);
    for (at, name) in ["size", "amount", "class"].into_iter().enumerate() {
        assert!(
            batches
                .iter()
                .all(|batch| batch.columns()[at].field() == &survey.fields()[at])
        );
        let cells: Vec<f64> = batches
            .iter()
            .flat_map(|batch| batch.columns()[at].cells().to_vec())
            .collect();
        assert!(cells == *whole.column(name).unwrap().cells(), "{name}");
    }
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

//! The fixtures were written by openpyxl, pyarrow and pandas.

use std::io::Write;

use super::*;

const LOANS: [&str; 4] = [
    "amount Numeric: 1.169|?|-20",
    "due Date: 2024-01-31|2023-12-01|?",
    "paid Nominal: true|false|true",
    "region Nominal: north|?|south",
];
const RECORDS: [&str; 3] = [
    r#"{"amount": 1.169, "due": "2024-01-31", "paid": true, "region": "north"}"#,
    r#"{"paid": false, "due": "2023-12-01", "amount": null}"#,
    r#"{"amount": -20, "paid": true, "region": "\u0073outh"}"#,
];

#[test]
fn json_as_an_array_as_lines_and_gzipped() {
    assert_eq!(
        show(&read(&format!("[\n{}\n]", RECORDS.join(",\n")))),
        LOANS
    );
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    gzip.write_all(RECORDS.join("\n").as_bytes()).unwrap();
    let bytes = gzip.finish().unwrap();
    assert_eq!(show(&Reader::new().read_from(&bytes[..]).unwrap()), LOANS);
    assert!(Reader::new().read_from(&bytes[..bytes.len() - 9]).is_err());
}

#[test]
fn damaged_json_is_refused() {
    assert_eq!(refusal("{\"a\": 1}\n{\"a\": }\n").line(), Some(2));
    assert_eq!(refusal("{\"a\": 1}\n{\"a\": 2").line(), Some(2));
    assert!(refusal("[{\"a\": 1},").to_string().contains("cut short"));
    assert!(
        refusal("{\"rows\": [{\"a\": 1}]}")
            .to_string()
            .contains("`rows`")
    );
}

#[test]
fn serde_records() {
    #[derive(serde::Serialize)]
    struct Loan {
        amount: Option<f64>,
        region: &'static str,
    }
    let loans =
        [(Some(0.1), "north"), (None, "south")].map(|(amount, region)| Loan { amount, region });
    assert_eq!(
        show(&Table::from_records(&loans).unwrap()),
        ["amount Numeric: 0.1|?", "region Nominal: north|south"]
    );
    assert!(Table::from_records([1, 2]).is_err());
}

#[test]
fn a_folder_of_parts_is_one_table() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, text: &str| std::fs::write(folder.path().join(name), text).unwrap();
    write("part-1.csv", "x,y\n2,b\n");
    write("part-0.csv", "x,y\n1,a\n");
    write("part-2.csv", "");
    write("_SUCCESS", "{}");
    write(".part-0.csv.crc", "crc");
    assert_eq!(
        show(&Table::read(folder.path()).unwrap()),
        ["x Numeric: 1|2", "y Nominal: a|b"]
    );
    write("part-3.csv", "x,z\n3,c\n");
    assert!(
        Table::read(folder.path())
            .unwrap_err()
            .to_string()
            .contains("part-3.csv")
    );
    (0..3).for_each(|part| write(&format!("part-{part}.csv"), RECORDS[part]));
    write("part-3.csv", "");
    assert_eq!(show(&Table::read(folder.path()).unwrap()), LOANS);
}

#[test]
fn arff_quoting() {
    let table = read(
        "% note\n@RELATION r\n@attribute t { 'x, y', '?', z } % was {p,q}\n@data\n'x, y'\n'?'\n?\nz\n",
    );
    assert_eq!(table.columns()[0].field().levels(), ["x, y", "?", "z"]);
    assert_eq!(*table.columns()[0].codes().unwrap(), [0, 1, u32::MAX, 2]);
}

#[test]
fn arff_sparse_rows_and_weights() {
    let head = "@relation r\n@attribute n numeric\n@attribute c {off,on}\n@data\n";
    let table = read(&format!(
        "{head}{{1 on}}\n{{ }}\n{{0 ?}}, {{2}}\n3,on,{{0.5}}\n"
    ));
    assert_eq!(
        show(&table),
        ["n Numeric: 0|0|?|3", "c Nominal: on|off|off|on"]
    );
    assert_eq!(table.weights().unwrap(), [1.0, 1.0, 2.0, 0.5]);
    for row in [
        "{2 on}",
        "{1 on, 0 1}",
        "1",
        "1,maybe",
        "x,on",
        "1,on,{-1}",
        "1,'on",
    ] {
        assert_eq!(refusal(&format!("{head}{row}\n")).line(), Some(5), "{row}");
    }
}

#[test]
fn arff_dates_and_strings() {
    let table = read(
        "@relation r\n@attribute 'at' date\n@attribute on date 'dd/MM/yyyy'\n@attribute s string\n@data\n2024-01-31T09:30:00,01/02/2024,'it\\'s'\n",
    );
    assert_eq!(
        show(&table),
        [
            "at Timestamp: 2024-01-31 09:30:00",
            "on Date: 2024-02-01",
            "s Nominal: it's"
        ]
    );
}

#[cfg(feature = "xlsx")]
#[test]
fn a_workbook() {
    let path = "tests/fixtures/loans.xlsx";
    let table = Table::read(path).unwrap();
    assert_eq!(show(&table), LOANS);
    assert!(has_note(&table, "`Other`"));
    for sheet in ["other", "2"] {
        assert_eq!(
            show(&Reader::new().sheet(sheet).read(path).unwrap()),
            ["x Numeric: 7"]
        );
    }
}

#[cfg(feature = "parquet")]
#[test]
fn parquet_in_each_compression_and_type() {
    let fixture =
        |name: &str| show(&Table::read(format!("tests/fixtures/{name}.parquet")).unwrap());
    let at = "at Timestamp: 2024-01-31 09:30:00|?";
    assert_eq!(fixture("loans"), LOANS);
    assert_eq!(fixture("int96"), [at]);
    assert_eq!(
        fixture("types"),
        [
            "price Numeric: -12.5|0.1",
            at,
            "big Numeric: 1.8446744073709552e19|1",
            "point.x Numeric: 1|?"
        ]
    );
}

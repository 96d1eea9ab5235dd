//! Reading plain CSV, TSV and ARFF.
#![allow(dead_code)]

use std::io::Read;
use std::path::Path;

use crate::column::{Cells, NO_LEVEL};
use crate::{Column, Error, ErrorKind, Field, Kind, Reader, Table};

pub(crate) struct Input(String);

impl Input {
    pub(crate) fn at(path: &Path) -> Result<Self, Error> {
        Self::copy_of(std::fs::File::open(path)?)
    }

    pub(crate) fn copy_of(stream: impl Read) -> Result<Self, Error> {
        Ok(Self(std::io::read_to_string(stream)?))
    }
}

/// The rows of a file, as a run of tables.
#[derive(Debug)]
pub struct Batches(Option<Table>);

impl Batches {
    pub(crate) fn of_path(reader: &Reader, path: &Path) -> Result<Self, Error> {
        Ok(Self(Some(reader.read(path)?)))
    }

    pub(crate) fn of_stream(reader: &Reader, stream: Box<dyn Read>) -> Result<Self, Error> {
        Ok(Self(Some(reader.read_from(stream)?)))
    }
}

impl Iterator for Batches {
    type Item = Result<Table, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        self.0.take().map(Ok)
    }
}

fn split(line: &str, delimiter: char, quotes: &str) -> Vec<String> {
    let (mut cells, mut cell, mut open) = (Vec::new(), String::new(), None);
    for c in line.chars().chain([delimiter]) {
        match open {
            Some(quote) if c == quote => open = None,
            None if quotes.contains(c) => open = Some(c),
            None if c == delimiter => cells.push(std::mem::take(&mut cell).trim().to_owned()),
            _ => cell.push(c),
        }
    }
    cells
}

pub(crate) fn whole(_: &Reader, input: &Input) -> Result<Table, Error> {
    let mut lines = input
        .0
        .lines()
        .map(str::trim)
        .filter(|line| !line.is_empty() && !line.starts_with('%'));
    let first = lines.next().unwrap_or_default();
    let mut heads: Vec<(String, Option<Vec<String>>)> = Vec::new();
    let (delimiter, quotes) = if first.starts_with('@') {
        for line in lines
            .by_ref()
            .take_while(|line| !line.eq_ignore_ascii_case("@data"))
        {
            let name = split(
                &line
                    .get(10..)
                    .unwrap_or_default()
                    .trim()
                    .replace(['\t', '{'], " "),
                ' ',
                "'\"",
            )
            .remove(0);
            let levels = line
                .split_once('{')
                .map(|(_, rest)| split(rest.trim_end_matches('}'), ',', "'\""));
            heads.push((name, levels));
        }
        (',', "'\"")
    } else {
        let delimiter = ['\t', ';']
            .into_iter()
            .find(|&c| first.contains(c))
            .unwrap_or(',');
        heads.extend(
            split(first, delimiter, "\"")
                .into_iter()
                .map(|name| (name, None)),
        );
        (delimiter, "\"")
    };
    let rows: Vec<Vec<String>> = lines.map(|line| split(line, delimiter, quotes)).collect();
    if rows.iter().any(|row| row.len() != heads.len()) {
        return Err(Error::new(ErrorKind::Format, "a row is ragged"));
    }
    let mut columns = Vec::new();
    for (at, (name, levels)) in heads.into_iter().enumerate() {
        let cells = || {
            rows.iter()
                .map(|row| Some(row[at].as_str()).filter(|cell| !matches!(*cell, "" | "?")))
        };
        let numbers: Option<Vec<f64>> = cells()
            .map(|cell| cell.map_or(Some(f64::NAN), |cell| cell.replace(',', ".").parse().ok()))
            .collect();
        columns.push(match (levels, numbers) {
            (Some(levels), _) => {
                let field = Field::new(name, Kind::Nominal, levels);
                let codes = cells()
                    .map(|cell| {
                        cell.and_then(|cell| field.level(cell))
                            .map_or(NO_LEVEL, |code| code as u32)
                    })
                    .collect();
                Column::new(field, Cells::Codes(codes))
            }
            (None, Some(numbers)) => Column::new(
                Field::new(name, Kind::Numeric, Vec::new()),
                Cells::Numbers(numbers),
            ),
            (None, None) => Table::builder().nominal(&name, cells()).build()?.columns()[0].clone(),
        });
    }
    Table::new(columns)
}

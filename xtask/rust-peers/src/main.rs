//! Times linfa-trees or smartcore on a numeric table of two classes.
//! The protocol is in `xtask/src/bench/runner.rs`.

#[path = "../../src/bench/timing.rs"]
mod timing;

use std::error::Error;
use std::io::{BufRead, BufReader, Read};

use linfa::prelude::Fit;
use smartcore::linalg::basic::matrix::DenseMatrix;
use smartcore::tree::decision_tree_classifier::{
    DecisionTreeClassifier, DecisionTreeClassifierParameters,
};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

struct Table {
    /// Row after row.
    cells: Vec<f64>,
    classes: Vec<usize>,
}

impl Table {
    fn read(path: &str) -> Result<Self> {
        let (mut cells, mut classes) = (Vec::new(), Vec::new());
        for line in BufReader::new(std::fs::File::open(path)?).lines().skip(1) {
            let line = line?;
            let (numbers, class) = line.rsplit_once(',').ok_or("a row has no class")?;
            for number in numbers.split(',') {
                cells.push(number.parse()?);
            }
            classes.push(usize::from(class == "yes"));
        }
        Ok(Self { cells, classes })
    }

    fn shape(&self) -> (usize, usize) {
        (self.classes.len(), self.cells.len() / self.classes.len())
    }
}

fn linfa(table: Table, depth: u16) -> Result<String> {
    let cells = ndarray::Array2::from_shape_vec(table.shape(), table.cells)?;
    let data = linfa::Dataset::new(cells, ndarray::Array1::from(table.classes));
    let learner = linfa_trees::DecisionTree::params().max_depth(Some(depth.into()));
    let (seconds, tree) = timing::fastest(|| learner.fit(&data))?;
    let leaves = tree.num_leaves();
    Ok(format!(
        r#"{{"version":"0.8.1","figures":{{"fit":{seconds},"size":{leaves}}}}}"#
    ))
}

fn smartcore(table: Table, depth: u16) -> Result<String> {
    let (rows, columns) = table.shape();
    let cell = |index: usize| table.cells[index % rows * columns + index / rows];
    let by_column = DenseMatrix::new(rows, columns, (0..rows * columns).map(cell).collect(), true)?;
    let classes: Vec<u32> = table.classes.iter().map(|&class| class as u32).collect();
    drop(table);
    let settings = DecisionTreeClassifierParameters::default().with_max_depth(depth);
    let (seconds, _) =
        timing::fastest(|| DecisionTreeClassifier::fit(&by_column, &classes, settings.clone()))?;
    Ok(format!(
        r#"{{"version":"0.7.0","figures":{{"fit":{seconds}}}}}"#
    ))
}

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [package, _job, path, depth] = &arguments[..] else {
        return Err("usage: rust-peers linfa-trees|smartcore tree FILE DEPTH".into());
    };
    let time = if package == "smartcore" {
        smartcore
    } else {
        linfa
    };
    println!("{}", time(Table::read(path)?, depth.parse()?)?);
    std::io::stdin().read_to_end(&mut Vec::new())?;
    Ok(())
}

//! Bagging, written against the public API alone: a learner that wraps any other.
//!
//! `cargo run --release -p clearcut-decision-tree --example bagging -- TABLE TARGET`

use clearcut_decision_tree::model::dataset::{Classes, Folds};
use clearcut_decision_tree::model::{Observer, Row, Saved, Schema};
use clearcut_decision_tree::prelude::*;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

struct Bagging<L> {
    member: L,
    members: usize,
}

#[derive(Debug)]
struct Bag<M> {
    schema: Schema,
    members: Vec<M>,
}

impl<L: Learner<Target = Classes>> Learner for Bagging<L> {
    type Target = Classes;
    type Model = Bag<L::Model>;

    fn learn(
        &self,
        data: &Dataset,
        training: &Training,
        _: &mut dyn Observer,
    ) -> Result<Self::Model, Error> {
        let mut random = ChaCha8Rng::seed_from_u64(training.seed());
        let member = |_| {
            // A view keeps its table's columns and levels, so every member reads the same rows.
            let rows: Vec<usize> = (0..data.len())
                .map(|_| random.random_range(0..data.len()))
                .collect();
            self.member.fit_with(&data.take(&rows)?, training)
        };
        let members = (0..self.members).map(member).collect::<Result<_, _>>()?;
        Ok(Bag {
            schema: Schema::new(data, training)?,
            members,
        })
    }
}

impl<M: Classifier + Load> Classifier for Bag<M> {
    fn title(&self) -> &str {
        "Bagged models"
    }

    fn schema(&self) -> &Schema {
        &self.schema
    }

    fn score_row(&self, row: Row<'_>, probabilities: &mut [f64]) {
        let mut vote = vec![0.0; probabilities.len()];
        probabilities.fill(0.0);
        for member in &self.members {
            member.score_row(row, &mut vote);
            for (total, vote) in probabilities.iter_mut().zip(&vote) {
                *total += vote / self.members.len() as f64;
            }
        }
    }

    fn encode(&self) -> Result<Saved, Error> {
        let files: Result<Vec<String>, Error> = self.members.iter().map(M::to_json).collect();
        Saved::new::<Self>(&files?)
    }
}

impl<M: Classifier + Load> Load for Bag<M> {
    const KIND: &str = "bag";

    fn decode(schema: Schema, saved: &Saved) -> Result<Self, Error> {
        let files: Vec<String> = saved.content()?;
        let members = files
            .iter()
            .map(|file| M::from_json(file))
            .collect::<Result<Vec<_>, _>>()?;
        if members
            .iter()
            .any(|member| member.schema().classes() != schema.classes())
        {
            return Err(Saved::damaged("a member has other classes"));
        }
        Ok(Self { schema, members })
    }
}

fn accuracy(model: &dyn Classifier, test: &Dataset) -> Result<f64, Error> {
    let predictions = model.probabilities(test.predictors())?;
    let right = predictions
        .iter()
        .zip(test.labels())
        .filter(|&(ref row, &label)| row.class() == label as usize);
    Ok(right.count() as f64 / test.len() as f64)
}

fn main() -> Result<(), Error> {
    let mut arguments = std::env::args().skip(1);
    let table = Table::read(arguments.next().unwrap_or("datasets/credit-g.csv".into()))?;
    let data = Dataset::classification(&table, &arguments.next().unwrap_or("class".into()))?;
    let folds = Folds::stratified(&data, 3, 1)?;
    let (train, test) = (folds.training(0)?, folds.test(0)?);

    let bag = Bagging {
        member: C45::new(),
        members: 25,
    }
    .fit(&train)?;
    let bag = Bag::<Tree>::from_json(&bag.to_json()?)?;
    println!(
        "one tree: {:.3}",
        accuracy(&C45::new().fit(&train)?, &test)?
    );
    println!("25 trees: {:.3}", accuracy(&bag, &test)?);
    Ok(())
}

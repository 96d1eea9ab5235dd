//! A learner that cuts its first column at a given point, and that can be told to misbehave.

use clearcut_model::dataset::Classes;
use clearcut_model::prelude::*;
use clearcut_model::{Configure, Observer, OptionInfo, Row, Saved, Schema, Setting, Working};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) enum Fault {
    #[default]
    None,
    IgnoresWeights,
    SkipsFirstRow,
    DoublesProbabilities,
    TrustsItsFile,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Stump {
    pub(crate) cut: f64,
    pub(crate) fault: Fault,
}

#[derive(Debug)]
pub(crate) struct StumpModel {
    schema: Schema,
    content: Content,
}

#[derive(Debug, Serialize, Deserialize)]
struct Content {
    cut: f64,
    fault: Fault,
    /// Class counts at or below the cut, then above it or missing.
    sides: [Vec<f64>; 2],
}

impl Learner for Stump {
    type Target = Classes;
    type Model = StumpModel;

    fn learn(
        &self,
        data: &Dataset,
        training: &Training,
        _: &mut dyn Observer,
    ) -> Result<StumpModel, Error> {
        let Self { cut, fault } = *self;
        let mut sides = [(); 2].map(|()| vec![0.0; data.classes().len()]);
        for row in usize::from(fault == Fault::SkipsFirstRow)..data.len() {
            let low = data
                .predictors()
                .columns()
                .first()
                .is_some_and(|column| column.cell(row) <= cut);
            let weight = if fault == Fault::IgnoresWeights {
                1.0
            } else {
                data.weight(row)
            };
            sides[usize::from(!low)][data.labels()[row] as usize] += weight;
        }
        Ok(StumpModel {
            schema: Schema::new(data, training)?,
            content: Content { cut, fault, sides },
        })
    }
}

impl Configure for Stump {
    const NAME: &str = "stump";
    const ABOUT: &str = "one cut";
    const OPTIONS: &[OptionInfo] = &[OptionInfo::new("cut", "0", "where to cut")];

    fn set(self, setting: &Setting<'_>) -> Result<Self, Error> {
        Ok(Self {
            cut: setting.number()?,
            ..self
        })
    }
}

impl Classifier for StumpModel {
    fn title(&self) -> &str {
        "Stump"
    }

    fn schema(&self) -> &Schema {
        &self.schema
    }

    fn score_row(&self, row: Row<'_>, probabilities: &mut [f64]) {
        let low = row.cell(0) <= self.content.cut;
        probabilities.copy_from_slice(
            &self
                .schema
                .probabilities_of(&self.content.sides[usize::from(!low)]),
        );
        if self.content.fault == Fault::DoublesProbabilities {
            probabilities
                .iter_mut()
                .for_each(|probability| *probability *= 2.0);
        }
    }

    fn encode(&self) -> Result<Saved, Error> {
        Saved::new::<Self>(&self.content)
    }

    fn working(&self) -> Option<Working> {
        let first_counts = self.content.sides.each_ref().map(|side| side[0]);
        Some(Working::new().line([format!("{first_counts:?}")]).clone())
    }

    fn landmarks(&self, column: usize) -> Vec<f64> {
        Vec::from_iter((column == 0).then_some(self.content.cut))
    }
}

impl Load for StumpModel {
    const KIND: &str = "stump";

    fn decode(schema: Schema, saved: &Saved) -> Result<Self, Error> {
        let content: Content = saved.content()?;
        if content.fault != Fault::TrustsItsFile {
            content
                .sides
                .iter()
                .try_for_each(|side| schema.check_counts(side))?;
        }
        Ok(Self { schema, content })
    }
}

/// Up to age 40, three bad and one good; above it, one bad and five good.
pub(crate) fn loans() -> Dataset {
    let table = Table::builder()
        .numeric("age", [20.0, 30.0, 50.0, 60.0])
        .nominal("town", ["Leeds", "York", "Leeds", "York"])
        .nominal("risk", ["bad", "good", "bad", "good"])
        .build()
        .and_then(|table| table.with_weights([3.0, 1.0, 1.0, 5.0]));
    table
        .and_then(|table| Dataset::classification(&table, "risk"))
        .expect("the table is sound")
}

pub(crate) fn fit(training: &Training) -> Result<StumpModel, Error> {
    Stump {
        cut: 40.0,
        fault: Fault::None,
    }
    .fit_with(&loans(), training)
}

//! Scoring one row at a time.

use crate::binding::match_names;
use crate::dataset::Value;
use crate::prediction::fall_back_on_priors;
use crate::{Classifier, Error, ErrorKind, Prediction, Row, Surprises};

/// A model bound to a list of column names. It scores rows without allocating.
#[derive(Debug)]
pub struct Scorer<'a, C: ?Sized> {
    model: &'a C,
    /// For each column that the model uses, its index in the schema and among the names.
    sources: Vec<(usize, usize)>,
    names: usize,
    pub(crate) cells: Vec<f64>,
    probabilities: Vec<f64>,
    surprises: Surprises,
}

impl<'a, C: Classifier + ?Sized> Scorer<'a, C> {
    pub(crate) fn new(model: &'a C, names: &[&str]) -> Result<Self, Error> {
        Ok(Self {
            model,
            sources: match_names(model, names)?,
            names: names.len(),
            cells: vec![f64::NAN; model.schema().fields().len()],
            probabilities: vec![0.0; model.schema().classes().len()],
            surprises: Surprises::default(),
        })
    }

    /// A scorer that has scored the one row in `pairs`.
    pub(crate) fn once<'v>(
        model: &'a C,
        pairs: impl IntoIterator<Item = (impl AsRef<str>, impl Into<Value<'v>>)>,
    ) -> Result<Self, Error> {
        let (names, values): (Vec<_>, Vec<Value<'v>>) = pairs
            .into_iter()
            .map(|(name, value)| (name, value.into()))
            .unzip();
        let mut scorer = Self::new(model, &names.iter().map(AsRef::as_ref).collect::<Vec<_>>())?;
        scorer.score(&values)?;
        Ok(scorer)
    }

    /// Scores a row that has one value for each name, in the same order.
    pub fn score(&mut self, values: &[Value<'_>]) -> Result<Prediction<'_>, Error> {
        if values.len() != self.names {
            let message = format!(
                "there are {} values for {} columns",
                values.len(),
                self.names
            );
            return Err(Error::new(ErrorKind::Data, message));
        }
        let schema = self.model.schema();
        for &(index, position) in &self.sources {
            let (field, value) = (&schema.fields()[index], values[position]);
            self.cells[index] = schema
                .conventions()
                .encode(field, value)?
                .unwrap_or_else(|| {
                    self.surprises
                        .count_unseen(field.name(), || value.to_string(), 1);
                    f64::NAN
                });
        }
        self.model
            .score_row(Row::new(&self.cells), &mut self.probabilities);
        self.surprises.impossible +=
            usize::from(fall_back_on_priors(schema, &mut self.probabilities));
        Ok(Prediction::new(schema, &self.probabilities))
    }

    /// What the rows so far held that the model was not ready for.
    pub fn surprises(&self) -> &Surprises {
        &self.surprises
    }

    /// The last row's prediction, with the warnings so far.
    pub(crate) fn last(&self) -> Prediction<'a> {
        Prediction {
            schema: self.model.schema(),
            probabilities: self.probabilities.clone().into(),
            notes: self.surprises.notes(),
        }
    }
}

//! `clearcut show`

use clap::Args;
use clearcut_model::{Classifier, Error};
use clearcut_report::{Report, TargetChoice};
use serde_json::{Map, Value as Json, json};

use crate::args::Presenting;
use crate::input::Input;

/// Print a saved model
#[derive(Args)]
#[command(after_help = "Example:\n  clearcut show loans.json --full")]
pub(crate) struct Show {
    /// The model file
    model: Input,
    #[command(flatten)]
    presenting: Presenting,
}

impl Show {
    pub(super) fn run(&self) -> Result<(), Error> {
        let model = self.model.model()?;
        let report = Report::new(self.model.name())
            .data(model.schema(), 0, TargetChoice::Named)
            .model(&model);
        self.presenting
            .show(report, || model_json(&model), &model.notes())
    }
}

/// What `show` and `train` say of a model in JSON.
pub(super) fn model_json(model: &dyn Classifier) -> Json {
    let (schema, training) = (model.schema(), model.schema().training());
    let columns: Vec<&str> = schema.fields().iter().map(|field| field.name()).collect();
    let classes: Vec<&str> = schema.classes().iter().map(String::as_str).collect();
    let by_name = |names: &[&str], values: &[f64]| -> Map<String, Json> {
        names
            .iter()
            .zip(values)
            .map(|(&name, &value)| (name.to_owned(), value.into()))
            .collect()
    };
    let used: Vec<&str> = model
        .used_columns()
        .into_iter()
        .map(|column| columns[column])
        .collect();
    let break_even = training
        .costs()
        .break_even(schema.classes())
        .filter(|_| !training.costs().is_empty());
    let class_and_probability =
        |(class, probability)| json!({ "class": class, "probability": probability });
    json!({
        "title": model.title(),
        "target": schema.target().name(),
        "classes": classes,
        "class_counts": by_name(&classes, schema.class_counts()),
        "priors": by_name(&classes, schema.priors()),
        "costs": (!training.costs().is_empty()).then(|| training.costs().to_string()),
        "break_even": break_even.map(class_and_probability),
        "threshold": training.threshold().map(class_and_probability),
        "columns": columns,
        "used_columns": used,
        "size": model.size(),
        "importances": model.importances().map(|importances| by_name(&columns, &importances)),
        "diagram": model.diagram(),
        "working": model.working(),
    })
}

//! The top of the page: what a reader in a hurry should know.

use clearcut_model::text::visible;
use clearcut_model::{Classifier, Item};
use clearcut_validation::Evaluation;
use maud::{Markup, html};

use crate::Report;
use crate::content::{explanation, model, profile};
use crate::words::{counted, decimal, percent, range};

pub(super) fn summary(report: &Report<'_>) -> Markup {
    let warnings = report.notes.iter().filter(|note| note.is_warning()).count();
    html! {
        @for paragraph in paragraphs(report).iter().filter(|sentences| !sentences.is_empty()) {
            p.lead { (visible(&paragraph.join(" "))) }
        }
        @if warnings > 0 {
            p.lead {
                "Before relying on this, read "
                a href="#notes" { (counted(warnings as f64, "warning", "warnings")) } "."
            }
        }
        @if let Some(evaluation) = report.evaluation { (tiles(evaluation)) }
    }
}

fn paragraphs(report: &Report<'_>) -> Vec<Vec<String>> {
    let mut about = Vec::new();
    about.extend(report.explanation.map(explanation::answer));
    about.extend(report.explanation.and_then(explanation::nearest_change));
    about.extend(report.profile.map(|(table, _)| profile::size(table)));
    about.extend(report.model.map(introduction));
    about.extend(report.model.and_then(model::main_columns));
    if let Some(comparison) = report.comparison {
        about.extend_from_slice(comparison.verdicts());
    }
    if about.is_empty() && report.evaluation.is_none() {
        about.extend(report.data.map(|data| data.task()));
    }
    vec![about, report.evaluation.map(verdict).unwrap_or_default()]
}

fn introduction(fitted: &dyn Classifier) -> String {
    let schema = fitted.schema();
    format!(
        "{}, trained on {} to predict “{}”.",
        model::caption(fitted),
        counted(schema.class_counts().iter().sum(), "row", "rows"),
        schema.target().name(),
    )
}

/// Where mistakes have costs, they and not accuracy are what the answers are judged by.
fn verdict(evaluation: &Evaluation) -> Vec<String> {
    let (constant, method) = (evaluation.best_constant(), evaluation.method());
    let (accuracy, always) = (Item::share(evaluation.accuracy()), constant.label());
    let mut sentences = vec![match evaluation.cost() {
        None => format!(
            "Judged from {method}, {accuracy} of the answers are right, against {} for always \
             answering “{always}”.",
            Item::share(constant.accuracy()),
        ),
        cost => format!(
            "Judged from {method}, mistakes cost {} a row on average, against {} for always \
             answering “{always}”.",
            decimal(cost),
            decimal(constant.cost()),
        ),
    }];
    let positive = evaluation
        .positive()
        .and_then(|name| evaluation.class(name));
    if let Some((name, Some(recall))) = positive.map(|class| (class.name(), class.recall())) {
        sentences.push(format!(
            "Of the rows that are “{name}”, {} are found.",
            Item::share(recall)
        ));
    }
    sentences
}

fn tiles(evaluation: &Evaluation) -> Markup {
    let constant = evaluation.best_constant();
    let tile = |name: &str, value: Item, detail: String| {
        html! { div { dt { (name) } dd.value { (value) } dd { (visible(&detail)) } } }
    };
    let likely = |range: String| {
        if range.is_empty() {
            range
        } else {
            format!("95% interval {range}")
        }
    };
    let always = format!("always answering “{}”", constant.label());
    html! { dl.tiles {
        @if evaluation.cost().is_some() {
            (tile("Cost per row", decimal(evaluation.cost()), likely(range(evaluation.cost_interval(), decimal))))
            (tile("Cost to beat", decimal(constant.cost()), always.clone()))
        }
        (tile("Accuracy", Item::share(evaluation.accuracy()), likely(range(evaluation.accuracy_interval(), percent))))
        @if evaluation.cost().is_none() {
            (tile("Accuracy to beat", Item::share(constant.accuracy()), always))
            (tile("Balanced accuracy", percent(evaluation.balanced_accuracy()), "every class counts the same".into()))
        }
        @if evaluation.roc_auc().is_some() {
            (tile("ROC AUC", decimal(evaluation.roc_auc()), "1 is perfect, 0.5 is guessing".into()))
        }
    } }
}

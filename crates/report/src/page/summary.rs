//! The top of the page: what a reader in a hurry should know.

use clearcut_model::text::visible;
use maud::{Markup, html};

use crate::Report;
use crate::content::{explanation, model};
use crate::words::counted;

pub(super) fn summary(report: &Report<'_>) -> Markup {
    let warnings = report.notes.iter().filter(|note| note.is_warning()).count();
    html! {
        p.lead { (visible(&sentences(report).join(" "))) }
        @if warnings > 0 {
            p { a href="#notes" { (counted(warnings as f64, "warning", "warnings")) } " should be read before relying on this." }
        }
    }
}

fn sentences(report: &Report<'_>) -> Vec<String> {
    let mut sentences = Vec::new();
    sentences.extend(report.explanation.map(explanation::answer));
    if let Some(fitted) = report.model {
        sentences.push(format!("{}.", model::caption(fitted)));
        sentences.extend(model::main_columns(fitted));
    }
    sentences.extend(report.data.map(|data| data.task()));
    sentences
}

//! A rule list as a table that sorts by any column.

use clearcut_export::palette;
use clearcut_model::text::visible;
use clearcut_model::{Item, ListedRule, RuleList};
use maud::{Markup, html};

use super::chart::key;
use crate::rules::{FIGURES, FIGURES_EXPLAINED, figures};
use crate::words::largest;

/// Of a longer list, the page holds the rules that take the most rows.
const MOST_RULES: usize = 1000;

pub(super) fn rules(rules: &RuleList) -> Markup {
    let rows: Vec<f64> = rules.iter().map(|rule| rule.rows()).collect();
    let mut shown = largest(&rows, MOST_RULES);
    shown.sort_unstable();
    html! {
        p { (visible(&rules.introduction())) " " (rules.missing_values()) }
        p.hint {
            (FIGURES_EXPLAINED) span.interactive { " Click a heading to sort by it." }
            @if shown.len() < rows.len() {
                " These are the " (Item::count(shown.len() as f64)) " that take the most rows; "
                code { "clearcut rules --full" } " prints them all."
            }
        }
        .scroll.tall { table.sortable {
            thead { tr {
                th.number { button type="button" { "Rule" } }
                @for name in ["If", "Then"] { th { button type="button" { (name) } } }
                @for name in FIGURES { th.number { button type="button" { (name) } } }
            } }
            tbody { @for rule in shown.iter().filter_map(|&index| rules.get(index)) { (row(&rule)) } }
        } }
    }
}

fn row(rule: &ListedRule<'_>) -> Markup {
    let low = rule.confidence().map(|confidence| confidence.low());
    let sort_key = |figure: &Item| match *figure {
        Item::Count { value, .. } | Item::Number { value, .. } | Item::Share { value, .. } => {
            Some(value)
        }
        _ => low,
    };
    html! { tr {
        td.number data-value=(rule.number()) { (rule.number()) }
        td.conditions {
            @if rule.conditions().is_empty() { i { (rule.premise()) } }
            @for (index, condition) in rule.conditions().iter().enumerate() {
                @if index > 0 { " " i { "and" } " " }
                span { (visible(&condition.to_string())) }
            }
            @for caveat in rule.caveats() { .hint { (visible(&caveat)) } }
        }
        td.then { (key(rule.label(), &palette::color(rule.class()))) }
        @for figure in figures(rule) { td.number data-value=[sort_key(&figure)] { (figure) } }
    } }
}

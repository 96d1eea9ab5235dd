//! A rule list as a table for other documents: CSV and Markdown.

use clearcut_model::metrics::Interval;
use clearcut_model::text::visible;
use clearcut_model::{Item, ListedRule, RuleList, items};

use crate::Cells;
use crate::words::{percent, range};

const CSV_HEADER: [&str; 11] = [
    "rule",
    "if",
    "then",
    "rows",
    "correct",
    "coverage",
    "confidence",
    "confidence_low",
    "confidence_high",
    "lift",
    "when_missing",
];

/// The names of [`figures`].
const FIGURES: [&str; 6] = [
    "Rows",
    "Right",
    "Coverage",
    "Confidence",
    "95% interval",
    "Lift",
];

pub(crate) const FIGURES_EXPLAINED: &str = "The figures are of the training rows. Coverage is the \
    share of them that a rule takes, confidence the share of those that it gets right, and lift \
    how many times more common its class is there than overall.";

/// A header, and a record for each rule at full precision. An undefined figure is an empty cell.
pub fn rules_csv(rules: &RuleList, cells: Cells) -> String {
    const IN_MEMORY: &str = "records of one length can always be written to memory";
    let mut csv = csv::Writer::from_writer(Vec::new());
    csv.write_record(CSV_HEADER).expect(IN_MEMORY);
    for rule in rules.iter() {
        let confidence = |part: fn(&Interval) -> f64| rule.confidence().as_ref().map(part);
        let record = (
            rule.number(),
            cells.text(&rule.premise()).into_owned(),
            cells.text(rule.label()),
            (
                rule.rows().to_string(),
                rule.correct().to_string(),
                rule.coverage(),
            ),
            [Interval::estimate, Interval::low, Interval::high].map(confidence),
            rule.lift(),
            cells.text(&when_missing(&rule)).into_owned(),
        );
        csv.serialize(record).expect(IN_MEMORY);
    }
    String::from_utf8_lossy(&csv.into_inner().expect(IN_MEMORY)).into_owned()
}

/// A table with a row for each rule, between sentences that say how to read it.
pub fn rules_markdown(rules: &RuleList) -> String {
    let mut lines = vec![
        markdown(&rules.introduction()),
        String::new(),
        format!("| Rule | If | Then | {} |", FIGURES.join(" | ")),
        format!("|--:|---|---|{}", "--:|".repeat(FIGURES.len())),
    ];
    lines.extend(rules.iter().map(|rule| {
        let figures: Vec<String> = figures(&rule).iter().map(Item::to_string).collect();
        let (premise, label) = (markdown(&rule.premise()), markdown(rule.label()));
        format!(
            "| {} | {premise} | {label} | {} |",
            rule.number(),
            figures.join(" | ")
        )
    }));
    lines.push(format!("\n{FIGURES_EXPLAINED} {}", rules.missing_values()));
    for rule in rules.iter() {
        let caveat = |caveat: &String| format!("\nRule {}: {}", rule.number(), markdown(caveat));
        lines.extend(rule.caveats().iter().map(caveat));
    }
    lines.join("\n") + "\n"
}

/// A rule's figures, rounded for reading.
fn figures(rule: &ListedRule<'_>) -> Vec<Item> {
    items![
        Item::count(rule.rows()),
        Item::count(rule.correct()),
        Item::share(rule.coverage()),
        percent(rule.confidence().map(|confidence| confidence.estimate())),
        range(rule.confidence(), percent),
        lift(rule),
    ]
}

pub(crate) fn lift(rule: &ListedRule<'_>) -> String {
    rule.lift()
        .map_or_else(|| "undefined".to_owned(), |lift| format!("{lift:.2}"))
}

fn when_missing(rule: &ListedRule<'_>) -> String {
    let conditions = rule.conditions().iter();
    let each = conditions.map(|test| format!("{}: {}", test.field().name(), test.when_missing()));
    each.collect::<Vec<_>>().join("; ")
}

/// `text` with a backslash before whatever could start markup in the middle of a line.
fn markdown(text: &str) -> String {
    let mut escaped = String::new();
    for c in visible(text).chars() {
        if r"\`*_[]<|&~$".contains(c) {
            escaped.push('\\');
        }
        escaped.push(c);
    }
    escaped
}

//! A [`Diagram`] as DOT, Mermaid or SVG. What a node says is settled here, once for all three.

mod dot;
mod layout;
mod mermaid;
mod svg;

use clearcut_model::text::visible;
use clearcut_model::{Diagram, DiagramNode, Item};
use unicode_width::UnicodeWidthStr;

pub use dot::dot;
pub use mermaid::mermaid;
pub use svg::svg;

use crate::palette;

/// A node names the shares of at most this many classes.
const NAMED_CLASSES: usize = 3;

/// Shares that take more columns than this get a line each, which keeps nodes narrow.
const WIDEST_SHARES: usize = 22;

/// The words and colours of one node.
struct Label {
    /// The question, or a leaf's answer.
    heading: String,
    /// The class shares, the number of rows, and any note.
    details: Vec<String>,
    fill: String,
    stroke: String,
}

impl Label {
    fn new(diagram: &Diagram, node: &DiagramNode) -> Self {
        let shares = shares(node);
        let rows = Item::count(node.counts().iter().sum()).to_string();
        let mut details = largest_shares(diagram, &shares);
        details.push(format!("{rows} row{}", if rows == "1" { "" } else { "s" }));
        details.extend(node.note().map(|note| visible(note).into()));
        let certainty = shares.get(node.class()).copied().unwrap_or(0.0);
        let (heading, fill, stroke) = match node.question() {
            Some(question) => (visible(question).into(), "#ffffff".into(), "#6b7280".into()),
            None => (
                class_name(diagram, node.class()),
                palette::tint(node.class(), 0.04 + 0.2 * certainty),
                palette::color(node.class()),
            ),
        };
        Self {
            heading,
            details,
            fill,
            stroke,
        }
    }

    fn lines(&self) -> impl Iterator<Item = &str> {
        std::iter::once(&self.heading)
            .chain(&self.details)
            .map(String::as_str)
    }
}

fn class_name(diagram: &Diagram, class: usize) -> String {
    visible(diagram.classes().get(class).map_or("?", String::as_str)).into()
}

/// Each class's share of the node's rows; all zero if it has none.
fn shares(node: &DiagramNode) -> Vec<f64> {
    let total: f64 = node.counts().iter().sum();
    let share = |&count: &f64| if total > 0.0 { count / total } else { 0.0 };
    node.counts().iter().map(share).collect()
}

/// One line such as `yes 64%, no 36%`, or a line for each class if that would be too wide.
fn largest_shares(diagram: &Diagram, shares: &[f64]) -> Vec<String> {
    let mut present: Vec<usize> = (0..shares.len()).filter(|&c| shares[c] > 0.0).collect();
    present.sort_by(|&a, &b| shares[b].total_cmp(&shares[a]));
    let named = if present.len() > NAMED_CLASSES {
        NAMED_CLASSES - 1
    } else {
        present.len()
    };
    let (named, others) = present.split_at(named);
    let mut parts: Vec<String> = named
        .iter()
        .map(|&class| format!("{} {}", class_name(diagram, class), percent(shares[class])))
        .collect();
    if !others.is_empty() {
        let share = others.iter().map(|&class| shares[class]).sum();
        parts.push(format!("{} others {}", others.len(), percent(share)));
    }
    let line = parts.join(", ");
    if (1..=WIDEST_SHARES).contains(&line.width()) {
        vec![line]
    } else {
        parts
    }
}

/// A whole percentage that never rounds a mixed node to a pure one.
fn percent(share: f64) -> String {
    match (share * 100.0).round() {
        0.0 => "<1%".to_owned(),
        100.0 if share < 1.0 => ">99%".to_owned(),
        rounded => format!("{rounded}%"),
    }
}

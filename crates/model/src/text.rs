//! The neutral forms as plain text.

use std::fmt;

use crate::{Block, Classifier, Diagram, Item, Working};

impl fmt::Display for Item {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Text { text } => f.write_str(text),
            Self::Count { value } => write!(f, "{}", (value * 100.0).round() / 100.0),
            Self::Number { value } => write!(f, "{value:.4}"),
            Self::Share { value } => write!(f, "{:.1}%", value * 100.0),
            Self::Fraction {
                numerator,
                denominator,
            } => write!(
                f,
                "{}/{}",
                Self::count(*numerator),
                Self::count(*denominator)
            ),
        }
    }
}

impl fmt::Display for Working {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let joined = |items: &[Item], gap: &str| {
            items
                .iter()
                .map(Item::to_string)
                .collect::<Vec<_>>()
                .join(gap)
        };
        self.blocks().iter().try_for_each(|block| match block {
            Block::Heading { text } => writeln!(f, "\n{text}"),
            Block::Line { items } => writeln!(f, "{}", joined(items, "")),
            Block::Table { header, rows } => {
                writeln!(f, "{}", header.join("\t"))?;
                rows.iter()
                    .try_for_each(|row| writeln!(f, "{}", joined(row, "\t")))
            }
        })
    }
}

impl fmt::Display for Diagram {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let children = self.children();
        let mut pending = vec![(0, 0)];
        while let Some((index, depth)) = pending.pop() {
            let node = &self.nodes()[index];
            let question = node
                .parent()
                .and_then(|parent| self.nodes()[parent].question())
                .unwrap_or("all");
            let class = self.classes().get(node.class()).map_or("?", String::as_str);
            writeln!(
                f,
                "{}{question} {}: {class} {:?}",
                "  ".repeat(depth),
                node.edge(),
                node.counts()
            )?;
            pending.extend(
                children[index]
                    .iter()
                    .rev()
                    .map(|&child| (child, depth + 1)),
            );
        }
        Ok(())
    }
}

/// The model's diagram, or else its rules, and then its working. A concrete model's `Display`
/// is `(self as &dyn Classifier).fmt(f)`.
impl fmt::Display for dyn Classifier + '_ {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.diagram() {
            Some(diagram) => diagram.fmt(f)?,
            None => self.rules().map_or(Ok(()), |rules| rules.fmt(f))?,
        }
        self.working().map_or(Ok(()), |working| working.fmt(f))
    }
}

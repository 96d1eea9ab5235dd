//! Mermaid's flowchart language.

use clearcut_model::Diagram;
use clearcut_model::text::visible;

use super::Label;

/// The diagram as a Mermaid flowchart. Mermaid draws at most 500 edges unless configured for more.
pub fn mermaid(diagram: &Diagram) -> String {
    let mut text = "flowchart TD\n".to_owned();
    for (index, node) in diagram.nodes().iter().enumerate() {
        let label = Label::new(diagram, node);
        let lines = label.lines().map(escape).collect::<Vec<_>>().join("<br>");
        let link = match (node.parent(), escape(&visible(node.edge()))) {
            (None, _) => String::new(),
            (Some(parent), edge) if edge.trim().is_empty() => format!("n{parent} --> "),
            (Some(parent), edge) => format!("n{parent} -->|\"{edge}\"| "),
        };
        let Label { fill, stroke, .. } = label;
        text += &format!("  {link}n{index}(\"{lines}\")\n");
        text += &format!("  style n{index} fill:{fill},stroke:{stroke},color:#111827\n");
    }
    text
}

/// Labels are read as Markdown and then as HTML, so punctuation goes in as character codes, save
/// where it follows a word and can start nothing.
fn escape(text: &str) -> String {
    let mut escaped = String::new();
    let mut previous = ' ';
    for character in text.chars() {
        let is_plain = match character {
            ',' | '=' => true,
            '%' | '.' | '-' => previous.is_alphanumeric(),
            _ => !character.is_ascii_punctuation(),
        };
        if is_plain {
            escaped.push(character);
        } else {
            escaped += &format!("#{};", u32::from(character));
        }
        previous = character;
    }
    escaped
}

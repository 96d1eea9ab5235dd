//! A [`Working`] as headings, paragraphs and tables.

use clearcut_model::text::visible;
use clearcut_model::{Block, Item, Working};
use maud::{Markup, html};

/// A working of more lines than this has its sections folded.
const UNFOLDED_LINES: usize = 120;

/// No working puts more than about this many values on the page.
const MOST_VALUES: usize = 100_000;

/// A cell of at most this many bytes stays on one line.
const UNWRAPPED: usize = 30;

pub(super) fn working(working: &Working) -> Markup {
    let all = working.blocks();
    let mut values = 0;
    let fits = |block: &&Block| {
        values += size(block).1;
        values <= MOST_VALUES
    };
    let shown = &all[..all.iter().take_while(fits).count()];
    let is_long = shown.iter().map(|block| size(block).0).sum::<usize>() > UNFOLDED_LINES;
    html! {
        @for section in shown.chunk_by(|_, next| !matches!(next, Block::Heading { .. })) {
            @match section {
                [Block::Heading { text, .. }, body @ ..] if is_long && !body.is_empty() => {
                    details.folded { summary { (visible(text)) } (blocks(body)) }
                }
                _ => (blocks(section)),
            }
        }
        @if shown.len() < all.len() {
            p.hint { "The rest is too long for a page. " code { "--full" } " prints it all as text." }
        }
    }
}

/// How many lines a block takes, and how many values it holds.
fn size(block: &Block) -> (usize, usize) {
    match block {
        Block::Table { header, rows, .. } => (rows.len() + 1, header.len() * (rows.len() + 1)),
        _ => (1, 5),
    }
}

fn blocks(blocks: &[Block]) -> Markup {
    html! {
        @for block in blocks {
            @match block {
                Block::Heading { text, .. } => h3 { (visible(text)) },
                Block::Line { items, .. } => p { @for item in items { (item) } },
                Block::Table { header, rows, .. } => (table(header, rows)),
                other => p { (other) },
            }
        }
    }
}

fn table(header: &[String], rows: &[Vec<Item>]) -> Markup {
    // For each column that holds numbers, the most digits after a point.
    let longest = |column: usize| rows.iter().filter_map(|row| tail(row.get(column)?)).max();
    let tails: Vec<Option<usize>> = (0..header.len()).map(longest).collect();
    html! {
        .scroll { table {
            @if header.iter().any(|name| !name.is_empty()) {
                thead { tr {
                    @for (name, longest) in header.iter().zip(&tails) {
                        th.number[longest.is_some()] { (visible(name)) }
                    }
                } }
            }
            tbody { @for row in rows { tr {
                @for (item, longest) in row.iter().zip(&tails) {
                    @let text = item.to_string();
                    @let class = match longest {
                        Some(_) => "number",
                        None if text.len() > UNWRAPPED => "long",
                        None => "whole",
                    };
                    td class=(class) data-pad=[padding(item, *longest)] { (text) }
                }
            } } }
        } }
    }
}

/// How many digits follow a number's point; `None` for words.
fn tail(item: &Item) -> Option<usize> {
    match item {
        Item::Text { .. } => None,
        Item::Count { .. } | Item::Number { .. } => Some(
            item.to_string()
                .split_once('.')
                .map_or(0, |(_, digits)| digits.len()),
        ),
        _ => Some(0),
    }
}

/// Characters that take up room unseen after a number, so that the points of a column line up.
fn padding(item: &Item, longest: Option<usize>) -> Option<String> {
    let own = tail(item).filter(|_| matches!(item, Item::Count { .. } | Item::Number { .. }))?;
    let point = if own == 0 { "." } else { "" };
    let zeros = longest?.checked_sub(own).filter(|&zeros| zeros > 0)?;
    Some(format!("{point}{}", "0".repeat(zeros)))
}

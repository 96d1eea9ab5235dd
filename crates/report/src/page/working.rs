//! A [`Working`] as headings, paragraphs and tables.

use clearcut_model::text::visible;
use clearcut_model::{Block, Item, Working};
use maud::{Markup, html};

/// A working of more lines than this has its sections folded.
const UNFOLDED_LINES: usize = 120;

/// No working puts more than about this many values on the page.
const MOST_VALUES: usize = 100_000;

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
    let is_number = |item: &Item| !matches!(item, Item::Text { .. });
    let numeric: Vec<bool> = (0..header.len())
        .map(|column| rows.iter().filter_map(|row| row.get(column)).any(is_number))
        .collect();
    html! {
        .scroll { table {
            @if header.iter().any(|name| !name.is_empty()) {
                thead { tr {
                    @for (name, &numeric) in header.iter().zip(&numeric) {
                        th.number[numeric] { (visible(name)) }
                    }
                } }
            }
            tbody { @for row in rows { tr {
                @for (item, &numeric) in row.iter().zip(&numeric) { td.number[numeric] { (item) } }
            } } }
        } }
    }
}

//! `cargo xtask api`: compares the public API with its stored listing.
//!
//! The listing is read off rustdoc's pages, which every stable toolchain can make.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use anyhow::{Result, bail};
use xshell::{Shell, cmd};

use crate::workspace;

/// Auto traits that no caller names in a bound.
const UNLISTED: [&str; 5] = [
    " Freeze for ",
    " Unpin for ",
    "UnsafeUnpin for ",
    "UnwindSafe for ",
    " StructuralPartialEq for ",
];

pub(crate) fn run(arguments: &[String]) -> Result<()> {
    let update = match arguments {
        [] => false,
        [flag] if flag == "--update" => true,
        _ => bail!("usage: cargo xtask api [--update]"),
    };
    let metadata = workspace::metadata()?;
    let pages = metadata.target_directory.join("doc");
    let shell = Shell::new()?;
    shell.change_dir(workspace::root());
    shell.remove_path(&pages)?;
    let selection = ["--workspace", "--exclude", "xtask", "--exclude", "clearcut"];
    let cargo = env!("CARGO");
    cmd!(
        shell,
        "{cargo} doc --quiet --no-deps --all-features {selection...}"
    )
    .env("RUSTDOCFLAGS", "-D warnings")
    .run()?;

    let mut differences = Vec::new();
    for library in metadata.libraries() {
        let mut listing = BTreeSet::new();
        list_folder(
            &pages.join(library.name.replace('-', "_")),
            "",
            &mut listing,
        )?;
        let file = library.folder().join("public-api.txt");
        let stored = fs::read_to_string(&file).unwrap_or_default();
        let stored: BTreeSet<String> = stored.lines().map(str::to_owned).collect();
        differences.extend(
            stored
                .difference(&listing)
                .map(|line| format!("removed from {}: {line}", library.name)),
        );
        differences.extend(
            listing
                .difference(&stored)
                .map(|line| format!("added to {}: {line}", library.name)),
        );
        if update {
            fs::write(
                file,
                listing
                    .iter()
                    .map(|line| format!("{line}\n"))
                    .collect::<String>(),
            )?;
        }
    }
    differences
        .iter()
        .for_each(|difference| println!("{difference}"));
    if !update && !differences.is_empty() {
        bail!(
            "the public API changed. Nothing may be removed; record additions with `cargo xtask api --update`"
        );
    }
    println!("the public API matches its listing");
    Ok(())
}

fn list_folder(folder: &Path, module: &str, listing: &mut BTreeSet<String>) -> Result<()> {
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        let file = path.file_name().unwrap_or_default().to_string_lossy();
        if path.is_dir() {
            list_folder(&path, &format!("{module}{file}::"), listing)?;
            continue;
        }
        let item = match file.split('.').collect::<Vec<_>>()[..] {
            ["index", "html"] => format!("{module}self"),
            // A prelude's items are listed in full where they are defined.
            [_kind, name, "html"] if module == "prelude::" => {
                listing.insert(format!("{module}{name}"));
                continue;
            }
            [_kind, name, "html"] => format!("{module}{name}"),
            _ => continue,
        };
        listing.extend(
            signatures(&fs::read_to_string(&path)?)
                .into_iter()
                .map(|signature| format!("{item}: {signature}")),
        );
    }
    Ok(())
}

/// What one page declares: its re-exports, its item, its methods and the traits that it implements.
fn signatures(page: &str) -> Vec<String> {
    let before =
        |text: &'_ str, id: &str| text.find(&format!("<h2 id=\"{id}\"")).unwrap_or(text.len());
    let page = &page[..before(page, "blanket-implementations").min(before(page, "implementors"))];
    let own = &page[..before(page, "trait-implementations")
        .min(before(page, "synthetic-implementations"))
        .min(before(page, "foreign-impls"))];
    let is_trait = page.contains("<h1>Trait ");
    let declarations = between(own, "<pre class=\"rust item-decl\"", "</pre>").map(|declaration| {
        let marked = if declaration.starts_with("#[non_exhaustive]") || is_trait {
            " {"
        } else {
            "\0"
        };
        declaration
            .split(marked)
            .next()
            .unwrap_or_default()
            .to_owned()
    });
    let required = own
        .split("<h2 id=\"")
        .filter(|section| section.starts_with("required-"))
        .flat_map(|section| between(section, "<h4 class=\"code-header\"", "</h4>"));
    declarations
        .chain(required.map(|item| format!("required {item}")))
        .chain(between(own, "<dt id=\"reexport.", "</dt>"))
        .chain(between(own, "<dt><code", "</dt>"))
        .chain(between(own, "<h4 class=\"code-header\"", "</h4>"))
        .chain(between(page, "<h3 class=\"code-header\"", "</h3>"))
        .chain(between(own, "<div class=\"sub-variant-field\"", "</code>"))
        .filter(|signature| !UNLISTED.iter().any(|unlisted| signature.contains(unlisted)))
        .collect()
}

/// The text of each element whose opening tag starts with `open`.
fn between<'a>(html: &'a str, open: &'a str, close: &'a str) -> impl Iterator<Item = String> + 'a {
    html.split(open).skip(1).map(move |rest| {
        let element = rest
            .split(close)
            .next()
            .unwrap_or_default()
            .replace("<div", " <div");
        let text: String = element
            .split('<')
            .filter_map(|piece| Some(piece.split_once('>')?.1))
            .collect();
        let text = [
            ("&lt;", "<"),
            ("&gt;", ">"),
            ("&#39;", "'"),
            ("&amp;", "&"),
            ("ⓘ", ""),
            ("§", ""),
        ]
        .iter()
        .fold(text, |text, (entity, character)| {
            text.replace(entity, character)
        });
        text.split_whitespace()
            .collect::<Vec<_>>()
            .join(" ")
            .replace("( ", "(")
            .replace(", )", ")")
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_page_gives_its_own_methods_and_the_traits_it_implements() {
        let page = r#"<pre class="rust item-decl"><code>pub struct A;</code></pre>
            <h4 class="code-header">pub fn <a href="x">len</a>(&amp;self) -&gt; usize</h4>
            <h2 id="trait-implementations"></h2><h3 class="code-header">impl Clone for A</h3>
            <h4 class="code-header">fn clone(&amp;self)</h4>
            <h2 id="blanket-implementations"></h2><h3 class="code-header">impl Any for T</h3>"#;
        let expected = [
            "pub struct A;",
            "pub fn len(&self) -> usize",
            "impl Clone for A",
        ];
        assert_eq!(super::signatures(page), expected);
    }

    #[test]
    fn a_required_method_is_marked_wherever_its_section_comes() {
        let page = r#"<h2 id="provided-associated-consts"></h2><h4 class="code-header">const A: u8</h4>
            <h2 id="required-methods"></h2><h4 class="code-header">fn b()</h4>"#;
        let expected = ["required fn b()", "const A: u8", "fn b()"];
        assert_eq!(super::signatures(page), expected);
    }
}

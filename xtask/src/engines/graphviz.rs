//! Graphviz must draw a tree of awkward names with those very names.

use anyhow::{Context, Result, anyhow, ensure};
use clearcut_model::text::visible;
use xshell::{Shell, cmd};

use super::{install, trials};
use crate::learners::CATALOG;

pub(super) fn check() -> Result<()> {
    install("graphviz", "/usr/bin/dot")?;
    let shell = Shell::new()?;
    let trials = trials::awkward_text(CATALOG).map_err(|error| anyhow!(error))?;
    let diagram = trials[0]
        .model
        .diagram()
        .context("the first trial is a tree")?;
    let drawing = cmd!(shell, "dot -Tjson")
        .stdin(clearcut_export::dot(&diagram))
        .read()?;
    for node in diagram.nodes() {
        let heading = node.question().unwrap_or(&diagram.classes()[node.class()]);
        let edge = node.parent().map(|_| format!(" {}", node.edge()));
        for text in edge.as_deref().into_iter().chain([heading]) {
            let drawn = serde_json::to_string(&visible(text))?.replace('/', "\\/");
            ensure!(
                drawing.contains(&format!("\"text\": {drawn}")),
                "Graphviz did not draw {drawn}"
            );
        }
    }
    println!(
        "graphviz\n  {} nodes keep their names",
        diagram.nodes().len()
    );
    Ok(())
}

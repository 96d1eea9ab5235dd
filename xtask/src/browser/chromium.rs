//! Opens a local page in headless Chromium, in a frame beside the script that checks it.

use anyhow::{Context, Result};
use xshell::{Shell, cmd};

const CHECKS: &str = include_str!("checks.js");

const FLAGS: [&str; 10] = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    // Lets the checks reach into the frame, so that the page is tried exactly as it was written.
    "--allow-file-access-from-files",
    "--enable-logging=stderr",
    "--dump-dom",
];

/// What is wrong with `page`, a file in the shell's folder that should have the `expected` parts.
pub(super) fn complaints(shell: &Shell, page: &str, expected: &[&str]) -> Result<Vec<String>> {
    let expected = serde_json::to_string(expected)?;
    let harness = format!(
        "<!doctype html><meta charset=utf-8><script>{CHECKS}</script><pre></pre>\
         <iframe src='{page}' width=375 height=700 onload='report(this, {expected})'></iframe>"
    );
    shell.write_file("harness.html", harness)?;
    let profile = tempfile::tempdir()?;
    let folder = profile.path();
    // Chromium will not start as root with its sandbox on.
    let unsandboxed = (cmd!(shell, "id -u").read()? == "0").then_some("--no-sandbox");
    let harness = shell.current_dir().join("harness.html");
    let output = cmd!(
        shell,
        "chromium {FLAGS...} {unsandboxed...} --user-data-dir={folder} {harness}"
    )
    .output()
    .context("`chromium` is not on PATH, or did not start")?;
    let (dom, log) = (
        String::from_utf8_lossy(&output.stdout),
        String::from_utf8_lossy(&output.stderr),
    );
    let (_, rest) = dom
        .split_once("<pre>")
        .context("Chromium printed no page")?;
    let (report, _) = rest
        .split_once("</pre>")
        .context("Chromium printed half a page")?;
    let mut complaints: Vec<String> = serde_json::from_str(report)
        .with_context(|| format!("the checks did not finish:\n{log}"))?;
    let console = log.lines().filter(|line| line.contains(":CONSOLE"));
    complaints.extend(console.map(|line| format!("on the console: {line}")));
    Ok(complaints)
}

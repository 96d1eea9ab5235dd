//! Opens pages in one headless Chromium, each in a frame beside the script that checks it.

use anyhow::{Context, Result, ensure};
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

/// What is wrong with each page, given as its text and the parts that it should have.
pub(super) fn complaints(shell: &Shell, pages: &[(String, &[&str])]) -> Result<Vec<Vec<String>>> {
    let file = |number: usize| format!("page-{number}.html");
    let mut harness = format!(
        "<!doctype html><meta charset=utf-8><script>{CHECKS}</script><body onload=report()><pre></pre>"
    );
    for (number, (page, expected)) in pages.iter().enumerate() {
        let (file, expected) = (file(number), expected.join(","));
        shell.write_file(&file, page)?;
        harness += &format!("<iframe src={file} name='{expected}' width=375 height=700></iframe>");
    }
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
    let mut complaints: Vec<Vec<String>> = serde_json::from_str(report)
        .with_context(|| format!("the checks did not finish:\n{log}"))?;
    ensure!(complaints.len() == pages.len(), "some pages were not tried");
    // A message may run over several lines, and ends by naming its source.
    for message in log.split(":CONSOLE").skip(1) {
        let message = message.split("\n[").next().unwrap_or(message);
        let page = (0..pages.len()).find(|&number| message.contains(&file(number)));
        let page = page.with_context(|| format!("on the console: {message}"))?;
        complaints[page].push(format!("on the console: {message}"));
    }
    Ok(complaints)
}

//! Runs every `console` block of the README and the manual, and compares what it prints.
//!
//! A line that starts with `$ ` is a command. In its output, `...` stands for any lines, or at the
//! end of a line for the rest of it. A command with no output shown must succeed.

use std::fs;

use crate::sandbox::{Sandbox, workspace};

fn pages() -> Vec<(String, String)> {
    let manual = fs::read_dir(workspace().join("docs"))
        .expect("the manual")
        .flatten()
        .map(|entry| entry.path());
    let paths =
        manual.chain(["README.md", "crates/cli/README.md"].map(|name| workspace().join(name)));
    let pages = paths.filter(|path| path.extension().is_some_and(|extension| extension == "md"));
    pages
        .map(|path| {
            (
                path.display().to_string(),
                fs::read_to_string(path).expect("a page"),
            )
        })
        .collect()
}

/// Each command of a page, with the lines shown under it.
fn examples(page: &str) -> Vec<(&str, Vec<&str>)> {
    let blocks = page
        .split("```console\n")
        .skip(1)
        .filter_map(|rest| rest.split("```").next());
    let mut examples: Vec<(&str, Vec<&str>)> = Vec::new();
    for line in blocks.flat_map(str::lines) {
        match (line.strip_prefix("$ "), examples.last_mut()) {
            (Some(command), _) => examples.push((command, Vec::new())),
            (None, Some((_, shown))) => shown.push(line),
            (None, None) => panic!("`{line}` follows no command"),
        }
    }
    examples
}

fn matches(shown: &[&str], printed: &[&str]) -> bool {
    match (shown, printed) {
        (["...", rest @ ..], _) => {
            (0..=printed.len()).any(|skipped| matches(rest, &printed[skipped..]))
        }
        ([first, rest @ ..], [line, printed @ ..]) => {
            let starts_so = first
                .strip_suffix("...")
                .is_some_and(|start| line.starts_with(start));
            (starts_so || *first == line.trim_end()) && matches(rest, printed)
        }
        _ => shown.is_empty() && printed.is_empty(),
    }
}

#[test]
fn every_example_prints_what_is_shown() {
    let (mut count, mut faults) = (0, Vec::new());
    for (name, page) in pages() {
        let sandbox = Sandbox::new();
        for (command, shown) in examples(&page) {
            let run = sandbox.run(&format!("exec 2>&1; {command}"));
            let printed: Vec<&str> = run.stdout.lines().collect();
            if !(if shown.is_empty() {
                run.status == 0
            } else {
                matches(&shown, &printed)
            }) {
                faults.push(format!("{name}\n$ {command}\n{}", run.stdout));
            }
            count += 1;
        }
    }
    assert!(count > 0 && faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn a_wrong_line_does_not_match() {
    assert!(matches(&["a", "...", "d..."], &["a", "b", "c", "done"]));
    assert!(!matches(&["a", "...", "e"], &["a", "b", "c"]));
    assert!(!matches(&["a"], &["a", "b"]));
}

#[test]
fn the_reference_names_every_flag() {
    let reference = fs::read_to_string(workspace().join("docs/commands.md")).unwrap();
    let script = Sandbox::new().ok("clearcut completions fish").stdout;
    let flags: Vec<&str> = script
        .lines()
        .filter(|line| line.starts_with("complete"))
        .filter_map(|line| line.split_once(" -l ")?.1.split(' ').next())
        .collect();
    assert!(flags.contains(&"no-header"));
    for flag in flags {
        let is_named = [' ', '`']
            .iter()
            .any(|end| reference.contains(&format!("--{flag}{end}")));
        assert!(is_named, "docs/commands.md does not name --{flag}");
    }
}

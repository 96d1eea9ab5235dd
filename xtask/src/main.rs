//! `cargo xtask TASK`. A newcomer starts with `verify`, so it needs few crates. The other tasks
//! are in `chores.rs`, and are built when one is first asked for.

mod forward;
mod verify;

fn main() -> anyhow::Result<()> {
    match std::env::args().nth(1).as_deref() {
        Some("verify") => verify::run(),
        _ => forward::to_chores("test"),
    }
}

//! Running `boundary-lab`.

use std::process::Command;

pub use crate::finished::Run;

pub const LAB: &str = env!("CARGO_BIN_EXE_boundary-lab");

pub fn lab(arguments: &[&str]) -> Run {
    Run::of(Command::new(LAB).args(arguments))
}

/// The `--server` value for one of the lab's own servers.
pub fn own_server(flags: &str) -> String {
    format!("{} serve {flags}", shlex::try_quote(LAB).unwrap())
}

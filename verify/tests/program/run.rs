//! Running `failure-first`.

use std::process::Command;
use std::time::{Duration, Instant};

pub use crate::finished::Run;

pub const PROGRAM: &str = env!("CARGO_BIN_EXE_failure-first");

pub fn program(arguments: &[&str]) -> Run {
    Run::of(Command::new(PROGRAM).args(arguments))
}

#[track_caller]
pub fn wait_until(condition: impl Fn() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(60);
    while !condition() {
        assert!(Instant::now() < deadline, "the condition never held");
        std::thread::sleep(Duration::from_millis(20));
    }
}

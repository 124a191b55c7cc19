//! Running `boundary-lab`.

use std::process::Command;
use std::time::{Duration, Instant};

use serde_json::Value;

pub const LAB: &str = env!("CARGO_BIN_EXE_boundary-lab");

#[derive(Debug)]
pub struct Run {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        Self {
            code: output.status.code().unwrap(),
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr: String::from_utf8(output.stderr).unwrap(),
        }
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}: {self:#?}"))
    }

    #[track_caller]
    pub fn assert_failed(&self, code: i32, messages: &[&str]) {
        assert_eq!(self.code, code, "{self:#?}");
        for message in messages {
            assert!(self.stderr.contains(message), "no {message:?} in {self:#?}");
        }
    }
}

pub fn lab(arguments: &[&str]) -> Run {
    Run::of(Command::new(LAB).args(arguments))
}

/// The `--server` value for one of the lab's own servers.
pub fn own_server(flags: &str) -> String {
    format!("{} serve {flags}", shlex::try_quote(LAB).unwrap())
}

#[track_caller]
pub fn wait_until(condition: impl Fn() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(60);
    while !condition() {
        assert!(Instant::now() < deadline, "the condition never held");
        std::thread::sleep(Duration::from_millis(20));
    }
}

//! A program that has run to its end. The tests of `boundary-lab` use this file too.

use std::process::Command;

use serde_json::Value;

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

//! The server's side of the times: each tool body logs when it starts, and how it ends.

use std::time::{Instant, SystemTime};

use serde::Serialize;

const STARTED: &str = "work started";
const ENDED: &str = "work ended";

/// Times a tool body. One that is dropped before `finish` was stopped from outside.
pub struct Stopwatch {
    started: Instant,
    finished: bool,
}

impl Stopwatch {
    pub fn start() -> Self {
        tracing::info!(unix_ms = unix_ms(), "{STARTED}");
        Self { started: Instant::now(), finished: false }
    }

    pub fn finish(mut self) {
        self.finished = true;
    }
}

impl Drop for Stopwatch {
    fn drop(&mut self) {
        let elapsed_ms = self.started.elapsed().as_millis();
        tracing::info!(elapsed_ms, finished = self.finished, "{ENDED}");
    }
}

/// What a server's log says became of a tool body.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[serde(tag = "work", rename_all = "snake_case")]
pub enum Reading {
    NeverRan,
    Running { started_unix_ms: u64 },
    Finished { started_unix_ms: u64, elapsed_ms: u64 },
    Stopped { started_unix_ms: u64, elapsed_ms: u64 },
}

impl Reading {
    pub fn from_log(log: &[String]) -> Self {
        let Some(started_unix_ms) = field(log, STARTED, "unix_ms=") else {
            return Self::NeverRan;
        };
        match field(log, ENDED, "elapsed_ms=").zip(field(log, ENDED, "finished=")) {
            None => Self::Running { started_unix_ms },
            Some((elapsed_ms, true)) => Self::Finished { started_unix_ms, elapsed_ms },
            Some((elapsed_ms, false)) => Self::Stopped { started_unix_ms, elapsed_ms },
        }
    }
}

fn field<T: std::str::FromStr>(log: &[String], event: &str, key: &str) -> Option<T> {
    let (_, fields) = log.iter().find_map(|line| line.split_once(event))?;
    let value = fields.split(' ').find_map(|field| field.strip_prefix(key))?;
    value.parse().ok()
}

/// The wall clock, which client and server share.
pub fn unix_ms() -> u128 {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_millis()
}

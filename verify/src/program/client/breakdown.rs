//! The ways in which a server gives no usable answer.

use std::time::Duration;
use std::{fmt, io};

use super::process::{Process, ServerCommand};
use super::tap::Tap;
use crate::program::terminal::excerpt;

const LOG_LINES_SHOWN: usize = 10;

/// A class of breakdown.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Class {
    StartFailed,
    Unreachable,
    Timeout,
    Crashed,
    /// An HTTP status of 500 or more.
    ServerError,
    Disconnected,
    Protocol,
    /// The caller is not let in, or not now.
    Refused,
}

/// Why there is no answer, and what to do about it.
#[derive(Debug)]
pub struct Breakdown {
    pub(super) class: Class,
    message: String,
    log: Vec<String>,
}

impl Breakdown {
    pub(super) fn new(class: Class, message: String) -> Self {
        Self { class, message, log: Vec::new() }
    }

    pub fn exit_code(&self) -> u8 {
        match self.class {
            Class::StartFailed | Class::Unreachable => 3,
            Class::Timeout => 4,
            Class::Crashed | Class::ServerError => 5,
            Class::Disconnected => 6,
            Class::Protocol | Class::Refused => 7,
        }
    }

    /// Whether the caller was turned away, which says nothing about the call.
    pub(crate) fn is_refusal(&self) -> bool {
        self.class == Class::Refused
    }

    /// The class, cause and remedy, without the server's log.
    pub fn summary(&self) -> String {
        let code = match self.class {
            Class::StartFailed => "SERVER_START_FAILED",
            Class::Unreachable => "SERVER_UNREACHABLE",
            Class::Timeout => "CLIENT_TIMEOUT",
            Class::Crashed => "SERVER_CRASHED",
            Class::ServerError => "SERVER_ERROR",
            Class::Disconnected => "SERVER_DISCONNECTED",
            Class::Protocol => "PROTOCOL_ERROR",
            Class::Refused => "REQUEST_REFUSED",
        };
        format!("{code}: {}", self.message)
    }

    pub(super) fn start_failed(command: &ServerCommand, error: &io::Error) -> Self {
        let mut message = format!(
            "could not run {:?}: {error}. Check the path and its permissions. No shell is used: \
             for variables or pipes, write `env NAME=value CMD` or `sh -c '...'`.",
            command.program,
        );
        if command.program.to_string_lossy().contains(':') {
            message.push_str(" If it is a URL, start it with http:// or https://.");
        }
        Self::new(Class::StartFailed, message)
    }

    /// `given` is what the user named the server by: a command or a URL.
    pub(super) fn protocol(step: &str, cause: &str, given: &str) -> Self {
        let message = format!(
            "{step} failed: {}. Check that the {given} is an MCP server with tools.",
            excerpt(cause, 300),
        );
        Self::new(Class::Protocol, message)
    }

    pub(super) fn timed_out(step: &str, limit: Duration, log: Vec<String>, tap: &Tap) -> Self {
        let cause = format!("no answer to {step} within {} s", limit.as_secs_f64());
        Self::garbled(&cause, &log, tap).unwrap_or_else(|| Self {
            class: Class::Timeout,
            message: format!(
                "{cause}. Whether the work was done is unknown: check before you retry, \
                 and allow a longer timeout."
            ),
            log,
        })
    }

    /// Tells a crash from a disconnect, by how the process ends.
    pub(super) async fn hung_up(step: &str, process: &mut Process, tap: &Tap) -> Self {
        let status = process.wait_briefly().await;
        let cause = match status {
            Some(status) => format!("the server ended ({status}) before it answered {step}"),
            None => format!("the server closed the connection before it answered {step}"),
        };
        // Our own hanging up on an endless line can be what killed it.
        let crashed = status.is_some_and(|status| !status.success()) && !tap.overflowed();
        if !crashed && let Some(garbled) = Self::garbled(&cause, &process.log(), tap) {
            return garbled;
        }
        Self {
            class: if crashed { Class::Crashed } else { Class::Disconnected },
            message: format!(
                "{cause}. Check its arguments and its log, and what it did, before you retry."
            ),
            log: process.log(),
        }
    }

    /// Stray output explains a silence better than the silence does.
    fn garbled(cause: &str, log: &[String], tap: &Tap) -> Option<Self> {
        let stray = tap.stray_in_place_of_reply()?;
        Some(Self {
            class: Class::Protocol,
            message: format!(
                "{cause}, and {stray}. Check that the command serves MCP on stdio, \
                 and send logs to stderr."
            ),
            log: log.to_vec(),
        })
    }
}

impl fmt::Display for Breakdown {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.summary())?;
        if !self.log.is_empty() {
            f.write_str("\nThe server's log ends:")?;
        }
        let tail = &self.log[self.log.len().saturating_sub(LOG_LINES_SHOWN)..];
        tail.iter().try_for_each(|line| write!(f, "\n  {}", excerpt(line, 300)))
    }
}

impl std::error::Error for Breakdown {}

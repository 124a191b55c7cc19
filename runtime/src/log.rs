//! The library's `tracing` events. Without a subscriber, those that matter go to stderr.

use std::fmt::Arguments;
use std::time::Duration;

use tracing::subscriber::NoSubscriber;

use crate::reply::Reply;
use crate::wording::one_line;

/// With its prefix, a line fits one atomic write to a pipe.
const MAX_LINE: usize = 4_000;

#[cfg(any(feature = "stdio", feature = "http"))]
pub(crate) fn notice(message: Arguments<'_>) {
    tracing::info!(target: "failure_first", "{message}");
    fall_back(message);
}

pub(crate) fn error(message: Arguments<'_>) {
    tracing::error!(target: "failure_first", "{message}");
    fall_back(message);
}

pub(crate) fn incident(incident: &str, tool: &str, chain: &str) {
    let chain = one_line(chain, MAX_LINE);
    tracing::error!(target: "failure_first", incident, tool, "{chain}");
    fall_back(format_args!("incident {incident} in {tool}: {chain}"));
}

/// `event` is `call` for a reply, and `ended` for work that ends after its reply.
pub(crate) fn outcome(event: &'static str, tool: &str, reply: Option<&Reply>, duration: Duration) {
    let duration_ms = duration.as_micros() as f64 / 1000.0;
    let facts = reply.and_then(|reply| reply.fact("code").zip(reply.fact("stage")));
    let Some((code, stage)) = facts else {
        tracing::info!(target: "failure_first", tool, code = "OK", stage = "complete", duration_ms, "{event}");
        return;
    };
    tracing::warn!(target: "failure_first", tool, code, stage, duration_ms, "{event}");
    if stage != "validation" {
        fall_back(format_args!(
            "{event} tool={tool} code={code} stage={stage} duration_ms={duration_ms}"
        ));
    }
}

/// A call that a wrapped handler answered, or that named no tool. The name is the caller's text.
pub(crate) fn passed_on(tool: &str, code: &str, duration: Duration) {
    let (tool, duration_ms) = (&*one_line(tool, 128), duration.as_micros() as f64 / 1000.0);
    tracing::info!(target: "failure_first", tool, code, stage = "protocol", duration_ms, "call");
}

fn fall_back(message: Arguments<'_>) {
    if tracing::dispatcher::get_default(tracing::Dispatch::is::<NoSubscriber>) {
        write_stderr(&format!("failure-first: {}\n", one_line(&message.to_string(), MAX_LINE)));
    }
}

/// Drops the line if stderr is full: a client that does not read it must not stall its own calls.
#[cfg(unix)]
fn write_stderr(line: &str) {
    use rustix::event::{PollFd, PollFlags, Timespec, poll};
    static TURN: std::sync::Mutex<()> = std::sync::Mutex::new(());

    let (_turn, stderr) = (crate::lock(&TURN), std::io::stderr());
    if poll(&mut [PollFd::new(&stderr, PollFlags::OUT)], Some(&Timespec::default())) == Ok(1) {
        _ = rustix::io::write(&stderr, line.as_bytes());
    }
}

#[cfg(not(unix))]
fn write_stderr(line: &str) {
    _ = std::io::Write::write_all(&mut std::io::stderr(), line.as_bytes());
}

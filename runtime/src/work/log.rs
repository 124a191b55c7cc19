//! The library's `tracing` events. Without a subscriber, those that matter go to stderr.
//!
//! A subscriber most often writes to stderr too, and would block the server once that is full. So
//! while nobody reads it, events are dropped and counted.

use std::fmt::Arguments;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use tracing::Level;
use tracing::level_filters::LevelFilter;
use tracing::subscriber::NoSubscriber;

use super::stderr;
use crate::contract::text::one_line;
use crate::contract::{Code, Stage};

/// The longest line. With its prefix, it fits one atomic write to a pipe.
const MAX_LINE: usize = 4_000;

/// `tracing::event!` with our target, unless a subscriber might block on it.
macro_rules! event {
    ($level:ident $(in $parent:expr)?, $($fields:tt)*) => {
        if Level::$level > LevelFilter::current() || may_emit() {
            tracing::event!(target: "failure_first", $(parent: $parent,)? Level::$level, $($fields)*);
        }
    };
}

fn may_emit() -> bool {
    static DROPPED: AtomicU64 = AtomicU64::new(0);
    if !stderr::is_being_read() {
        DROPPED.fetch_add(1, Relaxed);
        return false;
    }
    if let dropped @ 1.. = DROPPED.swap(0, Relaxed) {
        tracing::warn!(target: "failure_first", dropped, "events were dropped while stderr was not read");
    }
    true
}

#[cfg(any(feature = "stdio", feature = "http"))]
pub(crate) fn notice(message: Arguments<'_>) {
    event!(INFO, "{message}");
    fall_back(message);
}

pub(crate) fn error(message: Arguments<'_>) {
    event!(ERROR, "{message}");
    fall_back(message);
}

/// `text` is an error's chain or a panic's message, with its secrets taken out. It may quote other
/// arguments, so the event is in no span, with which it would be exported.
pub(super) fn incident(incident: &str, tool: &str, text: &str) {
    let text = one_line(text, MAX_LINE);
    event!(ERROR in None, incident, tool, "{text}");
    fall_back(format_args!("incident {incident} in {tool}: {text}"));
}

/// A call was answered. `code` is `None` unless the reply is an error.
pub(crate) fn call(tool: &str, code: Option<Code>, is_cut: bool, duration: Duration) {
    outcome("call", tool, code, is_cut, duration);
}

/// Work ended after its call was answered.
pub(crate) fn ended(tool: &str, code: Option<Code>, is_cut: bool, duration: Duration) {
    outcome("ended", tool, code, is_cut, duration);
}

/// A call that a wrapped handler answered, that named no tool, or that was dropped. `tool` is the
/// caller's text.
pub(crate) fn passed_on(tool: &str, code: &str, duration: Duration) {
    let tool = &*one_line(tool, 128);
    let duration_ms = millis(duration);
    event!(INFO, tool, code, stage = "protocol", duration_ms, "call");
}

fn outcome(event: &str, tool: &str, code: Option<Code>, cut: bool, duration: Duration) {
    let duration_ms = millis(duration);
    let Some(code) = code else {
        event!(INFO, tool, code = "OK", stage = "complete", duration_ms, cut, "{event}");
        return;
    };
    let stage = code.stage().as_str();
    event!(WARN, tool, code = code.as_str(), stage, duration_ms, cut, "{event}");
    if code.stage() != Stage::Validation {
        fall_back(format_args!(
            "{event} tool={tool} code={code} stage={stage} duration_ms={duration_ms}"
        ));
    }
}

fn millis(duration: Duration) -> f64 {
    duration.as_micros() as f64 / 1000.0
}

/// Prints `message` if there is no subscriber to do so.
fn fall_back(message: Arguments<'_>) {
    if tracing::dispatcher::get_default(tracing::Dispatch::is::<NoSubscriber>) {
        print(message);
    }
}

/// Prints `message` to stderr, whether there is a subscriber or not.
pub(super) fn print(message: Arguments<'_>) {
    let message = message.to_string();
    stderr::write_line(&format!("failure-first: {}\n", one_line(&message, MAX_LINE)));
}

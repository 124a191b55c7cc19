//! A record of what crossed a transport.
//!
//! rmcp drops lines that are not JSON, and keeps only the fields that it knows. Evidence and an
//! audit need both.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rmcp::model::{JsonRpcMessage, ServerJsonRpcMessage};
use serde::Deserialize;
use serde_json::Value;

use super::{MAX_MESSAGE_BYTES, Reply};
use crate::program::terminal::excerpt;

/// A view of the traffic, for a client that has one request open at a time.
#[derive(Clone, Default)]
pub struct Tap(Arc<Mutex<Traffic>>);

#[derive(Default)]
struct Traffic {
    request: Value,
    reply: Option<Reply>,
    stray_lines: u64,
    first_stray: String,
    stray_since_request: Option<String>,
    overflowed: bool,
}

impl Tap {
    fn traffic(&self) -> MutexGuard<'_, Traffic> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn sent(&self, request: Value) {
        let mut traffic = self.traffic();
        // What came before the first request is still owed an explanation.
        if !traffic.request.is_null() {
            traffic.stray_since_request = None;
        }
        traffic.request = request;
        traffic.reply = None;
    }

    /// Parses a message, and keeps it if it answers the open request. `None` if it is not JSON-RPC.
    pub fn received(&self, text: &[u8]) -> Option<ServerJsonRpcMessage> {
        let mut json: Value = serde_json::from_slice(text).ok()?;
        let message = ServerJsonRpcMessage::deserialize(&json).ok()?;
        let mut traffic = self.traffic();
        let answers = json["id"] == traffic.request["id"];
        match message {
            JsonRpcMessage::Response(_) if answers => {
                traffic.reply = Some(Reply::Result(json["result"].take()));
            }
            JsonRpcMessage::Error(_) if answers => {
                traffic.reply = Some(Reply::Error(json["error"].take()));
            }
            _ => {}
        }
        Some(message)
    }

    /// For a line on stdout that is not JSON-RPC.
    pub fn note_stray(&self, line: &[u8]) {
        let shown = || excerpt(&String::from_utf8_lossy(line), 80);
        let mut traffic = self.traffic();
        if traffic.stray_lines == 0 {
            traffic.first_stray = shown();
        }
        traffic.stray_lines += 1;
        traffic.stray_since_request.get_or_insert_with(shown);
    }

    /// For a line on stdout that is too long.
    pub fn note_overflow(&self) {
        self.traffic().overflowed = true;
    }

    pub fn last_request(&self) -> Value {
        self.traffic().request.clone()
    }

    pub fn has_reply(&self) -> bool {
        self.traffic().reply.is_some()
    }

    pub fn take_reply(&self) -> Option<Reply> {
        self.traffic().reply.take()
    }

    /// Whether reading stopped at a line that was too long.
    pub fn overflowed(&self) -> bool {
        self.traffic().overflowed
    }

    /// Describes all that was not JSON-RPC.
    pub fn stray_output(&self) -> Option<String> {
        let Traffic { stray_lines, first_stray, .. } = &*self.traffic();
        (*stray_lines > 0).then(|| {
            format!("stdout had {stray_lines} line(s) that are not JSON-RPC, first `{first_stray}`")
        })
    }

    /// Describes what came instead of an answer to the open request.
    pub fn stray_in_place_of_reply(&self) -> Option<String> {
        let traffic = self.traffic();
        if traffic.overflowed {
            return Some(format!("stdout had a line of over {} MiB", MAX_MESSAGE_BYTES >> 20));
        }
        let line = traffic.stray_since_request.as_ref()?;
        Some(format!("stdout had a line that is not JSON-RPC: `{line}`"))
    }
}

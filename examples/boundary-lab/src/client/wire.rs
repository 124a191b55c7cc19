//! An rmcp transport that remembers what crossed it.
//!
//! rmcp's own drops lines that are not JSON and keeps only the fields that it knows. Evidence and
//! an audit need both.

use std::io;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rmcp::RoleClient;
use rmcp::model::{ClientJsonRpcMessage, JsonRpcMessage, ServerJsonRpcMessage};
use rmcp::transport::Transport;
use serde::Deserialize;
use serde_json::Value;
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::process::{ChildStdin, ChildStdout};
use tokio::sync::mpsc;

use super::Reply;
use crate::terminal::excerpt;

const MAX_LINE_BYTES: usize = 16 << 20;

pub struct Wire {
    stdin: Arc<tokio::sync::Mutex<Option<ChildStdin>>>,
    incoming: mpsc::Receiver<ServerJsonRpcMessage>,
    tap: Tap,
}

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

impl Wire {
    pub fn new(stdin: ChildStdin, stdout: ChildStdout) -> (Self, Tap) {
        let tap = Tap::default();
        let (messages, incoming) = mpsc::channel(16);
        tokio::spawn(read_messages(stdout, messages, tap.clone()));
        let stdin = Arc::new(Some(stdin).into());
        (Self { stdin, incoming, tap: tap.clone() }, tap)
    }
}

impl Transport<RoleClient> for Wire {
    type Error = io::Error;

    fn send(
        &mut self,
        message: ClientJsonRpcMessage,
    ) -> impl Future<Output = io::Result<()>> + Send + 'static {
        let stdin = self.stdin.clone();
        let tap = self.tap.clone();
        async move {
            let json = serde_json::to_value(&message)?;
            let line = format!("{json}\n");
            if matches!(message, JsonRpcMessage::Request(_)) {
                tap.sent(json);
            }
            let mut stdin = stdin.lock().await;
            let stdin = stdin.as_mut().ok_or(io::ErrorKind::BrokenPipe)?;
            stdin.write_all(line.as_bytes()).await
        }
    }

    async fn receive(&mut self) -> Option<ServerJsonRpcMessage> {
        self.incoming.recv().await
    }

    async fn close(&mut self) -> io::Result<()> {
        self.stdin.lock().await.take();
        Ok(())
    }
}

async fn read_messages(
    stdout: ChildStdout,
    messages: mpsc::Sender<ServerJsonRpcMessage>,
    tap: Tap,
) {
    let mut stdout = BufReader::new(stdout);
    loop {
        let mut line = Vec::new();
        let mut bounded = (&mut stdout).take(MAX_LINE_BYTES as u64 + 1);
        let Ok(1..) = bounded.read_until(b'\n', &mut line).await else {
            return;
        };
        if line.len() > MAX_LINE_BYTES {
            tap.traffic().overflowed = true;
            return;
        }
        if let Some(message) = tap.received(line.trim_ascii()) {
            // Reading goes on when the client has left, so that the server can finish writing.
            messages.send(message).await.ok();
        }
    }
}

impl Tap {
    fn traffic(&self) -> MutexGuard<'_, Traffic> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn sent(&self, request: Value) {
        let mut traffic = self.traffic();
        // What came before the first request is still owed an explanation.
        if !traffic.request.is_null() {
            traffic.stray_since_request = None;
        }
        traffic.request = request;
        traffic.reply = None;
    }

    fn received(&self, line: &[u8]) -> Option<ServerJsonRpcMessage> {
        if line.is_empty() {
            return None;
        }
        let mut json: Value = serde_json::from_slice(line).unwrap_or_default();
        let message = ServerJsonRpcMessage::deserialize(&json).ok();
        let mut traffic = self.traffic();
        let answers = json["id"] == traffic.request["id"];
        match message {
            Some(JsonRpcMessage::Response(_)) if answers => {
                traffic.reply = Some(Reply::Result(json["result"].take()));
            }
            Some(JsonRpcMessage::Error(_)) if answers => {
                traffic.reply = Some(Reply::Error(json["error"].take()));
            }
            Some(_) => {}
            None => {
                let shown = || excerpt(&String::from_utf8_lossy(line), 80);
                if traffic.stray_lines == 0 {
                    traffic.first_stray = shown();
                }
                traffic.stray_lines += 1;
                traffic.stray_since_request.get_or_insert_with(shown);
            }
        }
        message
    }

    pub fn last_request(&self) -> Value {
        self.traffic().request.clone()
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
            return Some(format!("stdout had a line of over {} MiB", MAX_LINE_BYTES >> 20));
        }
        let line = traffic.stray_since_request.as_ref()?;
        Some(format!("stdout had a line that is not JSON-RPC: `{line}`"))
    }
}

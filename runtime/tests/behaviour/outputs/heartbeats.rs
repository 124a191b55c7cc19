//! What a client hears while it waits for a reply, on tokio's paused clock.

use std::future::pending;
use std::sync::Barrier;
use std::time::Duration;

use failure_first::prelude::*;
use rmcp::ServiceExt;
use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader, DuplexStream};
use tokio::time::{Instant, timeout};

use crate::session::server;

/// Never ends.
#[failure_first_tool(effect(read_only), timeout(cancel, after = "2m"), truncate(max_bytes = 512))]
async fn waits() {
    pending().await
}

/// Is stopped before a heartbeat is due.
#[failure_first_tool(effect(read_only), timeout(cancel, after = "4s"), truncate(max_bytes = 512))]
async fn brief() {
    pending().await
}

/// Never ends, as a task.
#[failure_first_tool(
    effect(additive),
    timeout(continue, after = "90s", max_run = "1h"),
    truncate(max_bytes = 1_000)
)]
async fn continues() {
    pending().await
}

static BLOCKED: Barrier = Barrier::new(2);

/// Blocks its thread from when it meets the test until it meets it again.
#[failure_first_tool(effect(read_only), timeout(cancel, after = "2m"), truncate(max_bytes = 512))]
fn blocks(_context: Context) {
    BLOCKED.wait();
    BLOCKED.wait();
}

/// A client that writes JSON-RPC by hand, as rmcp's gives every request a token.
struct Wire {
    stream: BufReader<DuplexStream>,
    last_id: u64,
}

/// All that came for one call.
struct Heard {
    result: Value,
    progress: Vec<f64>,
    longest_silence: Duration,
}

impl Wire {
    async fn open() -> Self {
        let (ours, theirs) = tokio::io::duplex(1 << 16);
        let server = server(tools![waits, brief, continues, blocks]);
        tokio::spawn(async move { server.serve(theirs).await.unwrap().waiting().await });
        let mut wire = Self { stream: BufReader::new(ours), last_id: 0 };
        let client = json!({"name": "test", "version": "1"});
        let params =
            json!({"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": client});
        wire.request("initialize", params).await;
        wire.read().await;
        wire.write(json!({"method": "notifications/initialized"})).await;
        wire
    }

    async fn write(&mut self, mut message: Value) {
        message["jsonrpc"] = "2.0".into();
        self.stream.write_all(format!("{message}\n").as_bytes()).await.unwrap();
    }

    async fn read(&mut self) -> Value {
        let mut line = String::new();
        self.stream.read_line(&mut line).await.unwrap();
        serde_json::from_str(&line).unwrap()
    }

    async fn request(&mut self, method: &str, params: Value) {
        self.last_id += 1;
        self.write(json!({"id": self.last_id, "method": method, "params": params})).await;
    }

    /// The token is the id of the request.
    async fn send_with_token(&mut self, tool: &str, arguments: Value) {
        let meta = json!({"progressToken": self.last_id + 1});
        let params = json!({"name": tool, "arguments": arguments, "_meta": meta});
        self.request("tools/call", params).await;
    }

    /// Reads up to the reply, and checks that nothing comes after it.
    async fn listen(&mut self) -> Heard {
        let mut progress = Vec::new();
        let mut longest_silence = Duration::ZERO;
        loop {
            let since = Instant::now();
            let mut message = self.read().await;
            longest_silence = longest_silence.max(since.elapsed());
            if message["id"] == self.last_id {
                let later = timeout(Duration::from_secs(30), self.read()).await;
                assert!(later.is_err(), "{later:?} came after the reply");
                return Heard { result: message["result"].take(), progress, longest_silence };
            }
            assert_eq!(message["params"]["progressToken"], self.last_id, "{message}");
            progress.push(message["params"]["progress"].as_f64().unwrap());
        }
    }
}

impl Heard {
    #[track_caller]
    fn assert_kept_waiting_for(&self, seconds: usize) {
        let progress = &self.progress;
        assert!((seconds / 5 - 1..=seconds / 5).contains(&progress.len()), "{progress:?}");
        assert!(progress.is_sorted_by(|earlier, later| earlier < later), "{progress:?}");
        assert!(self.longest_silence < Duration::from_secs(6), "{:?}", self.longest_silence);
    }

    fn failure(&self) -> &Value {
        &self.result["_meta"]["failure-first/failure"]
    }
}

#[tokio::test(start_paused = true)]
async fn a_long_call_has_heartbeats_only_if_it_has_a_token() {
    let mut wire = Wire::open().await;
    wire.send_with_token("waits", json!({})).await;
    wire.listen().await.assert_kept_waiting_for(120);

    wire.request("tools/call", json!({"name": "waits"})).await;
    let heard = wire.listen().await;
    assert!(heard.progress.is_empty());
    assert!(heard.longest_silence >= Duration::from_secs(120));
}

#[tokio::test(start_paused = true)]
async fn a_short_call_has_none() {
    let mut wire = Wire::open().await;
    wire.send_with_token("brief", json!({})).await;
    let heard = wire.listen().await;
    assert!(heard.progress.is_empty());
    assert!(heard.longest_silence >= Duration::from_secs(4));
}

#[tokio::test(start_paused = true)]
async fn a_task_a_retry_that_joins_it_and_task_status_have_them() {
    let mut wire = Wire::open().await;
    wire.send_with_token("continues", json!({})).await;
    let first = wire.listen().await;
    first.assert_kept_waiting_for(90);

    wire.send_with_token("continues", json!({})).await;
    let retry = wire.listen().await;
    assert_eq!(retry.failure()["joined"], true);
    retry.assert_kept_waiting_for(90);

    let wait = json!({"task_id": first.failure()["task_id"], "wait_seconds": 45});
    wire.send_with_token("task_status", wait).await;
    wire.listen().await.assert_kept_waiting_for(45);
}

#[tokio::test(start_paused = true)]
async fn a_body_that_blocks_has_them() {
    let mut wire = Wire::open().await;
    wire.send_with_token("blocks", json!({})).await;
    // The paused clock stands still while a blocking task runs.
    tokio::task::spawn_blocking(|| BLOCKED.wait()).await.unwrap();
    let heard = wire.listen().await;
    BLOCKED.wait();
    assert_eq!(heard.failure()["code"], "TIMEOUT_STILL_RUNNING");
    heard.assert_kept_waiting_for(120);
}

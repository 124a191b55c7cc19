//! A load generator that speaks raw JSON-RPC, so that it takes little of the servers' cores.

mod exemplar;
mod http;
mod ledger;
mod process;
mod stdio;

pub use self::http::{Connection, HttpServer, Revision};
pub use ledger::Ledger;
pub use process::{Launch, Process};
pub use stdio::StdioServer;

use std::io::Write;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

/// No timed loop sends more than this, however fast the server is.
const MAX_CALLS: u64 = 1_000_000;

/// The id of a request outside a timed loop. It occurs nowhere else in a reply.
const LONE_ID: u64 = 987_654_321_987;

const SESSION_REVISION: &str = "2025-11-25";

const INITIALIZED: &[u8] = b"{\"jsonrpc\":\"2.0\",\"method\":\"notifications/initialized\"}\n";

/// A request that is encoded once and sent with many ids.
pub struct Request {
    method: &'static str,
    params: Value,
    encoded: String,
}

impl Request {
    pub fn new(method: &'static str, params: Value) -> Self {
        let encoded = format!(r#""method":"{method}","params":{params}}}"#);
        Self { method, params, encoded }
    }

    pub fn call(tool: &str, arguments: Value) -> Self {
        Self::new("tools/call", json!({"name": tool, "arguments": arguments}))
    }

    pub fn list_tools() -> Self {
        Self::new("tools/list", json!({}))
    }

    fn initialize() -> Self {
        let client = json!({"name": "bench", "version": "1.0.0"});
        let params =
            json!({"protocolVersion": SESSION_REVISION, "capabilities": {}, "clientInfo": client});
        Self::new("initialize", params)
    }

    /// Replaces what `line` holds.
    fn write(&self, id: u64, line: &mut Vec<u8>) {
        line.clear();
        _ = writeln!(line, r#"{{"jsonrpc":"2.0","id":{id},{}"#, self.encoded);
    }
}

/// A request to repeat, and how.
#[derive(Clone, Copy)]
pub struct Load<'a> {
    pub request: &'a Request,
    /// The `structuredContent` of every reply. `None` takes that of the first, if it is a success.
    pub expected: Option<&'a Value>,
    pub in_flight: usize,
    pub time: Duration,
}

impl Load<'_> {
    fn wants_more(&self, sent: u64, since: Instant) -> bool {
        sent < MAX_CALLS && since.elapsed() < self.time
    }

    /// Warms the server up, then times `repeat`, which returns the number of calls that it made.
    fn measure(
        self,
        process: &Process,
        mut repeat: impl FnMut(Self) -> Result<u64>,
    ) -> Result<Sample> {
        repeat(Self { time: self.time / 4, ..self })?;
        let cpu = process.cpu_time()?;
        let started = Instant::now();
        let calls = repeat(self)? as f64;
        let wall = started.elapsed();
        let cpu = process.cpu_time()? - cpu;
        Ok(Sample {
            calls_per_second: calls / wall.as_secs_f64(),
            cpu_microseconds: cpu.as_secs_f64() * 1e6 / calls,
        })
    }
}

/// One server's turn in one round.
#[derive(Clone, Copy)]
pub struct Sample {
    pub calls_per_second: f64,
    /// For each call: user and system time, on all the server's threads.
    pub cpu_microseconds: f64,
}

/// The `result` of the reply to a lone request.
fn result_of(reply: &[u8]) -> Result<Value> {
    let text = String::from_utf8_lossy(reply);
    let mut reply: Value =
        serde_json::from_slice(reply).with_context(|| format!("a reply is not JSON: {text}"))?;
    let is_success = reply["result"].is_object() && reply["result"]["isError"] != true;
    ensure!(is_success && reply["id"] == LONE_ID, "expected a success, got {text}");
    Ok(reply["result"].take())
}

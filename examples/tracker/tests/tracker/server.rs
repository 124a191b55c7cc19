//! Starts the binary, and speaks JSON-RPC to it.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStderr, ChildStdout, Command, ExitStatus, Stdio};
use std::sync::atomic::{AtomicU64, Ordering};

use serde_json::{Value, json};
use ureq::Agent;

use crate::reply::Reply;

pub const WRITE_TOKEN: &str = "write-token";
pub const READ_TOKEN: &str = "read-token";
const PROTOCOL: &str = "2025-11-25";

/// The binary, with no token in its environment.
pub fn command() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_tracker"));
    command.env_remove("TRACKER_TOKEN");
    command
}

/// Adds the arguments that name the repository `demo/engine`.
pub fn engine(mut arguments: Value) -> Value {
    arguments["owner"] = json!("demo");
    arguments["repo"] = json!("engine");
    arguments
}

/// A child process that is killed when dropped.
struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// A server on HTTP, and one session with it.
pub struct HttpServer {
    agent: Agent,
    url: String,
    session: Option<String>,
    _process: Process,
    _log: BufReader<ChildStderr>,
}

impl HttpServer {
    pub fn start() -> Self {
        Self::start_from(&mut command())
    }

    pub fn start_from(command: &mut Command) -> Self {
        command.args(["--http", "127.0.0.1:0"]).stderr(Stdio::piped());
        let mut process = Process(command.spawn().unwrap());
        let mut log = BufReader::new(process.0.stderr.take().unwrap());
        let mut line = String::new();
        log.read_line(&mut line).unwrap();
        let url = line.split_whitespace().find(|word| word.starts_with("http://"));
        let url = url.unwrap_or_else(|| panic!("no URL in {line:?}")).to_owned();

        let agent = Agent::config_builder().proxy(None).build().new_agent();
        let mut server = Self { agent, url, session: None, _process: process, _log: log };
        let response = server.post(None, &initialize());
        let session = response.headers().get("mcp-session-id");
        server.session = session.map(|id| id.to_str().unwrap().to_owned());
        server.post(None, &initialized());
        server
    }

    /// Calls a tool with the token that may write.
    pub fn call(&self, tool: &str, arguments: Value) -> Reply {
        self.call_as(Some(WRITE_TOKEN), tool, arguments)
    }

    pub fn call_as(&self, token: Option<&str>, tool: &str, arguments: Value) -> Reply {
        Reply(self.exchange(token, &tool_call(tool, arguments)))
    }

    pub fn tools(&self) -> Vec<Value> {
        let response = self.exchange(None, &request("tools/list", json!({})));
        response["result"]["tools"].as_array().unwrap().clone()
    }

    /// Reads a response that is either JSON or a stream of events.
    fn exchange(&self, token: Option<&str>, message: &Value) -> Value {
        let body = self.post(token, message).into_body().read_to_string().unwrap();
        let mut lines = body.lines().map(|line| line.trim_start_matches("data:"));
        let response = lines.find_map(|line| serde_json::from_str(line).ok());
        response.unwrap_or_else(|| panic!("no response in {body:?}"))
    }

    fn post(&self, token: Option<&str>, message: &Value) -> http::Response<ureq::Body> {
        let mut request = self
            .agent
            .post(&self.url)
            .content_type("application/json")
            .header("accept", "application/json, text/event-stream")
            .header("mcp-protocol-version", PROTOCOL);
        if let Some(session) = &self.session {
            request = request.header("mcp-session-id", session);
        }
        if let Some(token) = token {
            request = request.header("authorization", format!("Bearer {token}"));
        }
        request.send(message.to_string()).unwrap()
    }
}

/// A server on stdio.
pub struct StdioServer {
    process: Process,
    output: BufReader<ChildStdout>,
}

impl StdioServer {
    pub fn start_from(command: &mut Command) -> Self {
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut process = Process(command.spawn().unwrap());
        let output = BufReader::new(process.0.stdout.take().unwrap());
        let mut server = Self { process, output };
        server.exchange(&initialize());
        server.send(&initialized());
        server
    }

    pub fn call(&mut self, tool: &str, arguments: Value) -> Reply {
        Reply(self.exchange(&tool_call(tool, arguments)))
    }

    /// Closes the server's input, and waits for it to exit. Returns its status and its log.
    pub fn close(mut self) -> (ExitStatus, String) {
        drop(self.process.0.stdin.take());
        let mut log = String::new();
        self.process.0.stderr.take().unwrap().read_to_string(&mut log).unwrap();
        (self.process.0.wait().unwrap(), log)
    }

    fn exchange(&mut self, message: &Value) -> Value {
        self.send(message);
        let mut line = String::new();
        self.output.read_line(&mut line).unwrap();
        serde_json::from_str(&line).unwrap()
    }

    fn send(&mut self, message: &Value) {
        writeln!(self.process.0.stdin.as_mut().unwrap(), "{message}").unwrap();
    }
}

fn request(method: &str, params: Value) -> Value {
    static NEXT_ID: AtomicU64 = AtomicU64::new(1);
    let id = NEXT_ID.fetch_add(1, Ordering::Relaxed);
    json!({"jsonrpc": "2.0", "id": id, "method": method, "params": params})
}

fn initialize() -> Value {
    let client = json!({"name": "tests", "version": "0"});
    let params = json!({"protocolVersion": PROTOCOL, "capabilities": {}, "clientInfo": client});
    request("initialize", params)
}

fn initialized() -> Value {
    json!({"jsonrpc": "2.0", "method": "notifications/initialized"})
}

fn tool_call(tool: &str, arguments: Value) -> Value {
    request("tools/call", json!({"name": tool, "arguments": arguments}))
}

//! One caller of a server.

use std::net::SocketAddr;
use std::sync::Arc;

use serde_json::{Value, json};

use super::exchange::{self, Exchange, Headers};
use super::wire::{Sent, Wire};
use super::{PATIENCE, Reply, eventually};

/// A revision of the protocol.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Revision {
    /// 2025-11-25, where a handshake opens a session.
    Older,
    /// 2026-07-28, where each request stands alone.
    Modern,
}

impl Revision {
    pub const BOTH: [Self; 2] = [Self::Older, Self::Modern];

    fn date(self) -> &'static str {
        match self {
            Self::Older => "2025-11-25",
            Self::Modern => "2026-07-28",
        }
    }
}

#[derive(Clone)]
pub struct Client {
    pub wire: Arc<Wire>,
    /// Sent with every request over HTTP.
    pub headers: Headers,
    revision: Revision,
    capabilities: Value,
    progress_token: Option<String>,
}

/// A call whose reply has not been read.
pub struct Pending {
    wire: Arc<Wire>,
    sent: Sent,
}

/// The messages that open a session of revision 2025-11-25.
pub fn opening() -> [Value; 2] {
    let params = initialize_params(&json!({}));
    [json!({"jsonrpc": "2.0", "id": 0, "method": "initialize", "params": params}), initialized()]
}

fn initialize_params(capabilities: &Value) -> Value {
    json!({
        "protocolVersion": Revision::Older.date(),
        "capabilities": capabilities,
        "clientInfo": {"name": "system-tests", "version": "1"},
    })
}

fn initialized() -> Value {
    json!({"jsonrpc": "2.0", "method": "notifications/initialized"})
}

/// Who the client is. Each method gives a new client on the same wire.
impl Client {
    pub(super) fn new(wire: Wire) -> Self {
        Self {
            wire: Arc::new(wire),
            headers: Headers::new(),
            revision: Revision::Older,
            capabilities: json!({}),
            progress_token: None,
        }
    }

    pub fn over_http(address: SocketAddr, revision: Revision) -> Self {
        Self { revision, ..Self::new(Wire::http(address)) }
            .with_header("host", &address.to_string())
            .with_header("accept", "application/json, text/event-stream")
            .with_header("content-type", "application/json")
    }

    pub fn with_header(&self, name: &str, value: &str) -> Self {
        let mut client = self.clone();
        client.headers.insert(name.to_owned(), value.to_owned());
        client
    }

    /// The middleware of the test servers makes a `Caller` of this name.
    pub fn named(&self, caller: &str) -> Self {
        self.with_header("x-caller", caller)
    }

    /// On revision 2026-07-28.
    pub fn modern(&self) -> Self {
        Self { revision: Revision::Modern, ..self.clone() }
    }

    fn with_capability(&self, name: &str, value: Value) -> Self {
        let mut client = self.clone();
        client.capabilities[name] = value;
        client
    }

    /// Declares that it can put a question to its user.
    pub fn able_to_ask(&self) -> Self {
        self.with_capability("elicitation", json!({}))
    }

    /// Declares the tasks extension, whatever its revision.
    pub fn declaring_tasks(&self) -> Self {
        self.with_capability("extensions", json!({"io.modelcontextprotocol/tasks": {}}))
    }

    pub fn with_native_tasks(&self) -> Self {
        self.modern().declaring_tasks()
    }

    pub fn with_progress(&self, token: &str) -> Self {
        Self { progress_token: Some(token.to_owned()), ..self.clone() }
    }
}

/// Requests and calls, on either transport.
impl Client {
    /// Opens a session on stdio. Over HTTP, use [`connect`](Self::connect).
    pub fn initialize(&self) {
        let result = self.result_of("initialize", initialize_params(&self.capabilities));
        assert_eq!(result["protocolVersion"], Revision::Older.date(), "{result}");
        self.wire.write_line(&initialized().to_string());
    }

    fn request_message(&self, method: &str, mut params: Value) -> Value {
        if self.revision == Revision::Modern {
            let meta = &mut params["_meta"];
            meta["io.modelcontextprotocol/protocolVersion"] = json!(self.revision.date());
            meta["io.modelcontextprotocol/clientCapabilities"] = self.capabilities.clone();
        }
        if let Some(token) = &self.progress_token {
            params["_meta"]["progressToken"] = json!(token);
        }
        json!({"jsonrpc": "2.0", "id": self.wire.next_id(), "method": method, "params": params})
    }

    /// The client's own headers, and those that its revision asks for with `message`.
    fn headers_for(&self, message: &Value) -> Headers {
        let mut headers = self.headers.clone();
        headers.insert("mcp-protocol-version".to_owned(), self.revision.date().to_owned());
        if self.revision == Revision::Modern {
            let params = &message["params"];
            if let Some(method) = message["method"].as_str() {
                headers.insert("mcp-method".to_owned(), method.to_owned());
            }
            if let Some(name) = params["name"].as_str().or(params["taskId"].as_str()) {
                headers.insert("mcp-name".to_owned(), name.to_owned());
            }
        }
        headers
    }

    /// Sends a request without waiting for its response.
    pub fn begin(&self, method: &str, params: Value) -> Pending {
        let message = self.request_message(method, params);
        let sent = self.wire.request(&self.headers_for(&message), &message);
        Pending { wire: self.wire.clone(), sent }
    }

    /// The whole JSON-RPC response.
    #[track_caller]
    pub fn request(&self, method: &str, params: Value) -> Value {
        self.begin(method, params).response()
    }

    /// The result of a request that must not be a JSON-RPC error.
    #[track_caller]
    pub fn result_of(&self, method: &str, params: Value) -> Value {
        let mut response = self.request(method, params);
        assert!(response["result"].is_object(), "{method}: {response}");
        response["result"].take()
    }

    /// Returns once a stdio server has read all that was sent before.
    pub fn sync(&self) {
        self.request("ping", json!({}));
    }

    pub fn tools(&self) -> Vec<Value> {
        self.result_of("tools/list", json!({}))["tools"].as_array().unwrap().clone()
    }

    pub fn has_tool(&self, name: &str) -> bool {
        self.tools().iter().any(|tool| tool["name"] == name)
    }

    pub fn send(&self, tool: &str, arguments: Value) -> Pending {
        self.begin("tools/call", json!({"name": tool, "arguments": arguments}))
    }

    #[track_caller]
    pub fn call(&self, tool: &str, arguments: Value) -> Reply {
        self.send(tool, arguments).reply()
    }

    /// Calls a job that waits for the gate `name`.
    #[track_caller]
    pub fn job(&self, tool: &str, name: &str) -> Reply {
        self.call(tool, json!({"name": name}))
    }

    #[track_caller]
    pub fn status(&self, task: &str) -> Reply {
        self.call("task_status", json!({"task_id": task}))
    }

    /// Waits for the task's own reply.
    #[track_caller]
    pub fn result(&self, task: &str) -> Reply {
        self.call("task_status", json!({"task_id": task, "wait_seconds": 45}))
    }

    #[track_caller]
    pub fn cancel(&self, task: &str) -> Reply {
        self.call("task_cancel", json!({"task_id": task}))
    }

    /// `reply`, or the result of its task if the work was still running. On a loaded machine, any
    /// stop can take longer than the server waits for it.
    #[track_caller]
    pub fn settle(&self, reply: Reply) -> Reply {
        match reply.code() {
            "TIMEOUT_STILL_RUNNING" => self.result(&reply.task()),
            _ => reply,
        }
    }

    /// The progress of a working task, once it has some.
    #[track_caller]
    pub fn progress(&self, task: &str) -> Value {
        eventually("progress", || self.status(task).data().get("progress").cloned())
    }
}

/// Requests over HTTP whose status, headers or stream the test looks at.
impl Client {
    /// Any HTTP request.
    #[track_caller]
    pub fn http(&self, method: &str, path: &str, body: &str) -> Exchange {
        let headers = self.headers_for(&Value::Null);
        let connection = exchange::send(self.wire.address(), method, path, &headers, body);
        Exchange::receive(connection).expect("the server responds")
    }

    /// Any JSON-RPC message.
    #[track_caller]
    pub fn post(&self, mut message: Value) -> Exchange {
        message["jsonrpc"] = json!("2.0");
        let client = Self { headers: self.headers_for(&message), ..self.clone() };
        client.http("POST", "/mcp", &message.to_string())
    }

    /// A JSON-RPC request.
    #[track_caller]
    pub fn exchange(&self, method: &str, params: Value) -> Exchange {
        self.post(self.request_message(method, params))
    }

    /// The first request of the client's revision.
    #[track_caller]
    pub fn hello(&self) -> Exchange {
        match self.revision {
            Revision::Older => self.exchange("initialize", initialize_params(&self.capabilities)),
            Revision::Modern => self.exchange("server/discover", json!({})),
        }
    }

    /// Says hello, and gives a client in the session, if the server has opened one.
    #[track_caller]
    pub fn connect(&self) -> Self {
        let hello = self.hello();
        let client = match hello.header("mcp-session-id") {
            Some(session) => self.with_header("mcp-session-id", session),
            None => self.clone(),
        };
        let response = hello.response();
        assert!(response["result"]["capabilities"]["tools"].is_object(), "{response}");
        if self.revision == Revision::Older {
            assert_eq!(client.post(initialized()).status(), 202);
        }
        client
    }

    /// The stream on which the client's revision gets notifications.
    #[track_caller]
    pub fn listen(&self) -> Exchange {
        if self.revision == Revision::Older {
            let stream = self.http("GET", "/mcp", "");
            assert_eq!(stream.status(), 200);
            return stream;
        }
        let all = json!({
            "toolsListChanged": true,
            "promptsListChanged": true,
            "resourcesListChanged": true,
        });
        let mut stream = self.exchange("subscriptions/listen", json!({"notifications": all}));
        let first = stream.next_message().unwrap();
        assert_eq!(first["method"], "notifications/subscriptions/acknowledged");
        stream
    }
}

impl Pending {
    /// The whole JSON-RPC response.
    #[track_caller]
    pub fn response(self) -> Value {
        match self.sent.response.recv_timeout(PATIENCE) {
            Ok(response) => response,
            Err(error) => panic!("no response ({error}), but: {:?}", self.wire.others()),
        }
    }

    #[track_caller]
    pub fn reply(self) -> Reply {
        Reply::of(self.response())
    }

    pub fn reply_so_far(&self) -> Option<Reply> {
        self.sent.response.try_recv().ok().map(Reply::of)
    }

    /// The notification that cancels it.
    pub fn cancel_notice(&self) -> Value {
        json!({"method": "notifications/cancelled", "params": {"requestId": self.sent.id}})
    }

    pub fn cancel(&self) {
        self.wire.cancel(&self.sent);
    }
}

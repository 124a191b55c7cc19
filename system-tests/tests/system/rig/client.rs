//! One caller of a server.

use std::sync::Arc;

use serde_json::{Value, json};

use super::wire::{Sent, Wire};
use super::{PATIENCE, Reply, eventually};

#[derive(Clone)]
pub struct Client {
    pub wire: Arc<Wire>,
    caller: Option<String>,
    /// Sent with every request.
    meta: Value,
}

/// A call whose reply has not been read.
pub struct Pending {
    wire: Arc<Wire>,
    sent: Sent,
}

/// The messages that open a session of revision 2025-11-25.
pub fn opening() -> [Value; 2] {
    let params = json!({
        "protocolVersion": "2025-11-25",
        "capabilities": {},
        "clientInfo": {"name": "system-tests", "version": "1"},
    });
    [
        json!({"jsonrpc": "2.0", "id": 0, "method": "initialize", "params": params}),
        json!({"jsonrpc": "2.0", "method": "notifications/initialized"}),
    ]
}

impl Client {
    pub(super) fn new(wire: Wire) -> Self {
        Self { wire: Arc::new(wire), caller: None, meta: Value::Null }
    }

    pub fn initialize(&self) {
        let [request, notice] = opening();
        let response = self.request("initialize", request["params"].clone());
        assert_eq!(response["result"]["protocolVersion"], "2025-11-25", "{response}");
        self.wire.write_line(&notice.to_string());
    }

    fn with_meta(&self, key: &str, value: Value) -> Self {
        let mut client = self.clone();
        client.meta[key] = value;
        client
    }

    pub fn named(&self, caller: &str) -> Self {
        Self { caller: Some(caller.to_owned()), ..self.clone() }
    }

    /// On revision 2026-07-28.
    pub fn modern(&self) -> Self {
        self.with_meta("io.modelcontextprotocol/protocolVersion", json!("2026-07-28"))
            .with_meta("io.modelcontextprotocol/clientCapabilities", json!({}))
    }

    pub fn with_native_tasks(&self) -> Self {
        let capabilities = json!({"extensions": {"io.modelcontextprotocol/tasks": {}}});
        self.modern().with_meta("io.modelcontextprotocol/clientCapabilities", capabilities)
    }

    pub fn with_progress(&self, token: &str) -> Self {
        self.with_meta("progressToken", json!(token))
    }

    fn begin(&self, method: &str, mut params: Value) -> Pending {
        if !self.meta.is_null() {
            params["_meta"] = self.meta.clone();
        }
        let sent = self.wire.request(self.caller.as_deref(), method, params);
        Pending { wire: self.wire.clone(), sent }
    }

    /// The whole JSON-RPC response.
    #[track_caller]
    pub fn request(&self, method: &str, params: Value) -> Value {
        self.begin(method, params).response()
    }

    /// Returns once a stdio server has read all that was sent before.
    pub fn sync(&self) {
        self.request("ping", json!({}));
    }

    pub fn tools(&self) -> Vec<Value> {
        self.request("tools/list", json!({}))["result"]["tools"].as_array().unwrap().clone()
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

impl Pending {
    #[track_caller]
    fn response(self) -> Value {
        self.sent.response.recv_timeout(PATIENCE).expect("the request is answered")
    }

    #[track_caller]
    pub fn reply(self) -> Reply {
        Reply::of(self.response())
    }

    pub fn reply_so_far(&self) -> Option<Reply> {
        self.sent.response.try_recv().ok().map(Reply::of)
    }

    pub fn cancel(&self) {
        self.wire.cancel(&self.sent);
    }
}

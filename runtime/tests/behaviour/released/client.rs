//! A client that writes JSON-RPC by hand, so that a recording has all that is on the wire.

use std::ops::RangeInclusive;

use rmcp::{ServerHandler, ServiceExt};
use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader, DuplexStream};

use super::recording::Recording;
use super::render;

pub struct Client<'a> {
    recording: &'a Recording,
    stream: BufReader<DuplexStream>,
    /// What every request has as `_meta`, on the revision without sessions.
    meta: Option<Value>,
    last_id: u64,
}

impl<'a> Client<'a> {
    /// Connects, and sends nothing.
    pub fn unopened(recording: &'a Recording, server: impl ServerHandler) -> Self {
        let (ours, theirs) = tokio::io::duplex(1 << 20);
        tokio::spawn(async move {
            if let Ok(service) = server.serve(theirs).await {
                _ = service.waiting().await;
            }
        });
        Self { recording, stream: BufReader::new(ours), meta: None, last_id: 0 }
    }

    /// In a session of revision 2025-11-25.
    pub async fn new(recording: &'a Recording, server: impl ServerHandler) -> Self {
        Self::with_capabilities(recording, server, json!({})).await
    }

    pub async fn with_capabilities(
        recording: &'a Recording,
        server: impl ServerHandler,
        capabilities: Value,
    ) -> Self {
        let mut client = Self::unopened(recording, server);
        client.write_request("initialize", &initialize_params(capabilities)).await;
        let response = client.read().await;
        assert!(response["result"].is_object(), "{response}");
        client.write(json!({"method": "notifications/initialized"})).await;
        client
    }

    /// On revision 2026-07-28.
    pub fn modern(
        recording: &'a Recording,
        server: impl ServerHandler,
        capabilities: Value,
    ) -> Self {
        let meta = json!({
            "io.modelcontextprotocol/protocolVersion": "2026-07-28",
            "io.modelcontextprotocol/clientCapabilities": capabilities,
        });
        Self { meta: Some(meta), ..Self::unopened(recording, server) }
    }

    /// Records a call and its response, which it returns.
    pub async fn call(&mut self, tool: &str, arguments: Value) -> Value {
        self.send_call(tool, arguments).await;
        self.receive().await
    }

    /// Records a request and its response, which it returns.
    pub async fn request(&mut self, method: &str, params: Value) -> Value {
        self.record_request(method, &params);
        self.write_request(method, &params).await;
        self.receive().await
    }

    /// Records a call, and leaves its response to [`receive`](Self::receive).
    pub async fn send_call(&mut self, tool: &str, arguments: Value) {
        let params = call_params(tool, arguments);
        self.record_request("tools/call", &params);
        self.write_request("tools/call", &params).await;
    }

    /// Records the next response or request of the server, and returns it.
    pub async fn receive(&mut self) -> Value {
        let message = self.read().await;
        self.recording.write(&render::message(&message));
        message
    }

    /// Records the answer to a request of the server.
    pub async fn answer(&mut self, request: &Value, result: Value) {
        self.record_request("answer", &result);
        self.write(json!({"id": request["id"], "result": result})).await;
    }

    /// Repeats a request until its `result` is the awaited one, and records only that.
    pub async fn poll(&mut self, method: &str, params: Value, is_awaited: fn(&Value) -> bool) {
        self.record_request(method, &params);
        loop {
            self.write_request(method, &params).await;
            let response = self.read().await;
            if response.get("error").is_some() || is_awaited(&response["result"]) {
                return self.recording.write(&render::message(&response));
            }
        }
    }

    /// Finds each size at which the reply takes another form, and records the calls on both sides
    /// of it. So a budget that moves by one byte changes the recording.
    pub async fn call_at_edges(
        &mut self,
        tool: &str,
        sizes: RangeInclusive<usize>,
        arguments: fn(usize) -> Value,
    ) {
        let mut low = *sizes.start();
        let last_form = self.form(tool, arguments(*sizes.end())).await;
        let mut form = self.form(tool, arguments(low)).await;
        assert_ne!(form, last_form, "{tool} has no edge in {sizes:?}");
        while form != last_form {
            let mut high = *sizes.end();
            while low + 1 < high {
                let middle = low.midpoint(high);
                if self.form(tool, arguments(middle)).await == form {
                    low = middle;
                } else {
                    high = middle;
                }
            }
            self.call(tool, arguments(low)).await;
            self.call(tool, arguments(high)).await;
            low = high;
            form = self.form(tool, arguments(low)).await;
        }
    }

    /// The text of a reply, without its numbers and without the `x` that tools fill a size with.
    async fn form(&mut self, tool: &str, arguments: Value) -> String {
        self.write_request("tools/call", &call_params(tool, arguments)).await;
        let response = self.read().await;
        let text = response["result"]["content"][0]["text"].as_str().unwrap();
        text.replace(|character: char| character == 'x' || character.is_ascii_digit(), "")
    }

    fn record_request(&self, method: &str, params: &Value) {
        self.recording.write(&format!("> {method} {params}\n"));
    }

    async fn write_request(&mut self, method: &str, params: &Value) {
        let mut params = params.clone();
        if let Some(meta) = &self.meta {
            params["_meta"] = meta.clone();
        }
        self.last_id += 1;
        self.write(json!({"id": self.last_id, "method": method, "params": params})).await;
    }

    async fn write(&mut self, mut message: Value) {
        message["jsonrpc"] = "2.0".into();
        self.stream.write_all(format!("{message}\n").as_bytes()).await.unwrap();
    }

    /// Passes over notifications, as their place among the responses is not fixed.
    async fn read(&mut self) -> Value {
        loop {
            let mut line = String::new();
            self.stream.read_line(&mut line).await.unwrap();
            let message: Value = serde_json::from_str(&line).expect("the server sends a message");
            if message.get("id").is_some() {
                return message;
            }
        }
    }
}

pub fn initialize_params(capabilities: Value) -> Value {
    json!({
        "protocolVersion": "2025-11-25",
        "capabilities": capabilities,
        "clientInfo": {"name": "recorder", "version": "1"},
    })
}

pub fn call_params(tool: &str, arguments: Value) -> Value {
    json!({"name": tool, "arguments": arguments})
}

/// The id in a task handle, in a failure, or in a native task.
pub fn task_id(response: &Value) -> String {
    let result = &response["result"];
    let places = [
        &result["structuredContent"]["task_id"],
        &result["_meta"]["failure-first/failure"]["task_id"],
        &result["taskId"],
    ];
    let id = places.into_iter().find_map(Value::as_str);
    id.unwrap_or_else(|| panic!("no task id in {response}")).to_owned()
}

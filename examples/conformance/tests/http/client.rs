//! A client that shows the wire: rmcp's own would hide statuses, headers and disconnects.

use std::net::SocketAddr;
use std::sync::atomic::{AtomicU64, Ordering};

use hyper::header::HeaderMap;
use hyper::{Method, Request};
use serde_json::{Value, json};

use crate::exchange::{Exchange, Messages};

pub const OLDER: &str = "2025-11-25";
pub const MODERN: &str = "2026-07-28";
pub const BOTH: [&str; 2] = [OLDER, MODERN];

#[derive(Clone)]
pub struct Client {
    address: SocketAddr,
    revision: &'static str,
    capabilities: Value,
    pub headers: HeaderMap,
}

impl Client {
    pub fn new(address: SocketAddr, revision: &'static str) -> Self {
        Self { address, revision, capabilities: json!({}), headers: HeaderMap::new() }
            .header("host", &address.to_string())
            .header("accept", "application/json, text/event-stream")
            .header("content-type", "application/json")
            .header("mcp-protocol-version", revision)
    }

    pub fn header(mut self, name: &'static str, value: &str) -> Self {
        self.headers.insert(name, value.parse().unwrap());
        self
    }

    pub fn user(self, name: &str) -> Self {
        self.header("authorization", &format!("Bearer {name}"))
    }

    pub fn able_to_ask(mut self) -> Self {
        self.capabilities["elicitation"] = json!({});
        self
    }

    pub fn with_native_tasks(mut self) -> Self {
        self.capabilities["extensions"] = json!({"io.modelcontextprotocol/tasks": {}});
        self
    }

    /// The first request of the client's revision.
    pub async fn hello(&self) -> Exchange {
        if self.revision == MODERN {
            return self.start("server/discover", json!({})).await;
        }
        let info = json!({"name": "test", "version": "1"});
        let params = json!({"protocolVersion": OLDER, "capabilities": self.capabilities, "clientInfo": info});
        self.start("initialize", params).await
    }

    pub async fn connect(mut self) -> Self {
        let hello = self.hello().await;
        if let Some(session) = hello.header("mcp-session-id") {
            self = self.header("mcp-session-id", session);
        }
        let answer = hello.messages().answer().await;
        assert!(answer["result"]["capabilities"]["tools"].is_object(), "{answer}");
        if self.revision == OLDER {
            let sent = self.post(json!({"method": "notifications/initialized"})).await;
            assert_eq!(sent.status(), 202);
        }
        self
    }

    pub async fn send(&self, method: Method, path: &str, body: String) -> Exchange {
        let mut request = Request::builder().method(method).uri(path).body(body).unwrap();
        *request.headers_mut() = self.headers.clone();
        Exchange::open(self.address, request).await
    }

    pub async fn post(&self, mut message: Value) -> Exchange {
        message["jsonrpc"] = "2.0".into();
        self.send(Method::POST, "/mcp", message.to_string()).await
    }

    pub async fn start(&self, method: &str, mut params: Value) -> Exchange {
        static IDS: AtomicU64 = AtomicU64::new(1);
        let mut client = self.clone();
        if self.revision == MODERN {
            params["_meta"]["io.modelcontextprotocol/protocolVersion"] = MODERN.into();
            params["_meta"]["io.modelcontextprotocol/clientCapabilities"] =
                self.capabilities.clone();
            client = client.header("mcp-method", method);
            if let Some(name) = params["name"].as_str().or(params["taskId"].as_str()) {
                client = client.header("mcp-name", name);
            }
        }
        let id = IDS.fetch_add(1, Ordering::Relaxed);
        client.post(json!({"id": id, "method": method, "params": params})).await
    }

    /// The whole answer, which may be an error.
    pub async fn ask(&self, method: &str, params: Value) -> Value {
        self.start(method, params).await.messages().answer().await
    }

    pub async fn result(&self, method: &str, params: Value) -> Value {
        let answer = self.ask(method, params).await;
        answer.get("result").unwrap_or_else(|| panic!("{method}: {answer}")).clone()
    }

    pub async fn call(&self, tool: &str, arguments: Value) -> Value {
        self.result("tools/call", json!({"name": tool, "arguments": arguments})).await
    }

    pub async fn has_tool(&self, name: &str) -> bool {
        let list = self.result("tools/list", json!({})).await;
        list["tools"].as_array().unwrap().iter().any(|tool| tool["name"] == name)
    }

    /// The stream on which the client's revision gets notifications.
    pub async fn listen(&self) -> Messages {
        if self.revision == OLDER {
            let stream = self.send(Method::GET, "/mcp", String::new()).await;
            assert_eq!(stream.status(), 200);
            return stream.messages();
        }
        let all = json!({"toolsListChanged": true, "promptsListChanged": true, "resourcesListChanged": true});
        let mut stream =
            self.start("subscriptions/listen", json!({"notifications": all})).await.messages();
        let first = stream.next().await.unwrap();
        assert_eq!(first["method"], "notifications/subscriptions/acknowledged");
        stream
    }
}

/// The code of a result that is a failure.
#[track_caller]
pub fn code(result: &Value) -> &str {
    let code = result["_meta"]["failure-first/failure"]["code"].as_str();
    code.unwrap_or_else(|| panic!("not a failure: {result}"))
}

/// The envelope of a result that is a success.
#[track_caller]
pub fn data(result: &Value) -> &Value {
    result.get("structuredContent").unwrap_or_else(|| panic!("not a success: {result}"))
}

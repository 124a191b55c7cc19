//! A client that holds every reply to what the tool list promised.

use std::collections::HashMap;
use std::sync::Mutex;

use failure_first::prelude::*;
use failure_first::testing::{Client, Reply};
use serde_json::Value;

pub struct Session {
    pub client: Client,
    /// Each tool's output schema and `max_bytes`, as they were last listed.
    promises: Mutex<HashMap<String, Promise>>,
}

struct Promise {
    /// `None` for a tool whose successes may be plain.
    schema: Option<jsonschema::Validator>,
    /// `None` for a server that leaves the contract out of its listing.
    max_bytes: Option<u64>,
}

pub fn server(tools: ToolSet) -> Server {
    Server::new("test", "1.0.0").with_tools(tools)
}

impl Session {
    pub async fn of(tools: ToolSet) -> Self {
        Self::with(server(tools)).await
    }

    pub async fn with(server: Server) -> Self {
        let client = Client::connect(server).await.unwrap();
        let session = Self { client, promises: Mutex::default() };
        session.read_promises().await;
        session
    }

    /// Lists the tools again, as a client does when it is told that they have changed.
    pub async fn read_promises(&self) {
        for tool in self.client.tools().await {
            let schema = tool.output_schema.map(|schema| {
                jsonschema::validator_for(&Value::Object((*schema).clone())).unwrap()
            });
            let contract = tool.meta.as_ref().and_then(|meta| meta.get("failure-first/contract"));
            let max_bytes = contract.map(|it| it["truncate"]["max_bytes"].as_u64().unwrap());
            let promise = Promise { schema, max_bytes };
            self.promises.lock().unwrap().insert(tool.name.into_owned(), promise);
        }
    }

    /// Calls one of the library's tools. For an rmcp tool that succeeds, use `client`.
    pub async fn call(&self, tool: &str, arguments: Value) -> Reply {
        let reply = self.client.call(tool, arguments).await;
        let text = reply.text();
        if reply.is_error() {
            assert!(reply.json().is_null(), "an error has structured content: {text}");
            assert_eq!(reply.result().content.len(), 1);
            return reply;
        }
        // The tool may have been added since the last listing.
        if !self.promises.lock().unwrap().contains_key(tool) {
            self.read_promises().await;
        }
        let promises = self.promises.lock().unwrap();
        let promise = promises.get(tool).unwrap_or_else(|| panic!("{tool} is not listed"));
        if reply.result().structured_content.is_some() {
            assert!(text.starts_with("{\"complete\":"), "{text}");
            assert_eq!(&serde_json::from_str::<Value>(text).unwrap(), reply.json());
        } else {
            assert!(promise.schema.is_none(), "{tool} lists an output schema: {text}");
            let first_line = format!("complete: {}\n", reply.json()["complete"]);
            assert!(text.starts_with(&first_line) && text.contains("\n\n"), "{text}");
            assert!(reply.json().get("text").is_none());
        }
        if let Some(schema) = &promise.schema {
            schema.validate(reply.json()).unwrap_or_else(|error| panic!("{error} in {text}"));
        }
        if let Some(max_bytes) = promise.max_bytes {
            assert!(text.len() as u64 <= max_bytes, "{} bytes: {text}", text.len());
        }
        drop(promises);
        reply
    }

    /// The object of a success.
    pub async fn ok(&self, tool: &str, arguments: Value) -> Value {
        let reply = self.call(tool, arguments).await;
        assert!(!reply.is_error(), "{}", reply.text());
        reply.json().clone()
    }

    pub async fn listed(&self, tool: &str) -> Value {
        let tools = self.client.tools().await;
        serde_json::to_value(tools.iter().find(|listed| listed.name == tool).unwrap()).unwrap()
    }

    pub async fn names(&self) -> Vec<String> {
        self.client.tools().await.into_iter().map(|tool| tool.name.into_owned()).collect()
    }
}

/// Each fault as `CODE field`.
pub fn faults(reply: &Reply) -> Vec<String> {
    let faults = reply.failure()["faults"]
        .as_array()
        .unwrap_or_else(|| panic!("no failure: {}", reply.text()));
    let line = |fault: &Value| {
        format!("{} {}", fault["code"].as_str().unwrap(), fault["field"].as_str().unwrap_or("-"))
    };
    faults.iter().map(line).collect()
}

/// Waits for something that another thread is about to do.
pub async fn eventually(mut holds: impl AsyncFnMut() -> bool) {
    let waiting = async {
        while !holds().await {
            tokio::time::sleep(std::time::Duration::from_millis(5)).await;
        }
    };
    tokio::time::timeout(std::time::Duration::from_secs(30), waiting)
        .await
        .expect("it never happened");
}

//! What a server tells a client about its tools.

use anyhow::{Result, ensure};
use serde::Serialize;
use serde_json::Value;

use crate::client::{Launch, Request, StdioServer};

#[derive(Clone, Serialize)]
pub struct Listing {
    pub instructions: String,
    /// The result of `tools/list`.
    pub result: Value,
}

impl Listing {
    /// Asks one of this program's servers, over stdio.
    pub fn fetch(name: &str) -> Result<Self> {
        let mut server = StdioServer::start(&Launch::own(name, "stdio")?)?;
        let result = server.ask(&Request::list_tools())?;
        ensure!(result["nextCursor"].is_null(), "{name} lists its tools on several pages");
        let listing = Self { instructions: server.instructions, result };
        ensure!(!listing.tools().is_empty(), "{name} lists no tools");
        Ok(listing)
    }

    pub fn tools(&self) -> &[Value] {
        self.result["tools"].as_array().map_or(&[], Vec::as_slice)
    }

    pub fn tool(&self, name: &str) -> Option<&Value> {
        self.tools().iter().find(|tool| name_of(tool) == name)
    }
}

pub fn name_of(tool: &Value) -> &str {
    tool["name"].as_str().unwrap_or_default()
}

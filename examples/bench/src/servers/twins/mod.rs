//! The tools of two examples as a careful author declares them on rmcp alone, to be listed.
//!
//! Each twin has the names, words, bounds and defaults of its original, and its own parameters for
//! paging. The section `tokens` refuses to count a twin that differs.

#![expect(dead_code, reason = "the tools are listed and never run, so only their schemas are used")]

pub mod tracker;
pub mod workspace;

use rmcp::ErrorData;
use rmcp::model::{ServerCapabilities, ServerConfig};
use schemars::JsonSchema;
use serde::Serialize;

/// The result of a tool that works on several items.
#[derive(Serialize, JsonSchema)]
struct Outcomes<T> {
    succeeded: Vec<T>,
    failed: Vec<Failed>,
}

#[derive(Serialize, JsonSchema)]
struct Failed {
    item: String,
    error: String,
}

fn info(instructions: impl Into<String>) -> ServerConfig {
    ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
        .with_instructions(instructions)
}

fn only_listed<T>() -> Result<T, ErrorData> {
    Err(ErrorData::internal_error("this server only lists its tools", None))
}

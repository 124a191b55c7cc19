//! MCP tools that cannot fail without saying what went wrong, where, and what to do next.
//!
//! A function with [`#[failure_first_tool]`](failure_first_tool) does not compile until it has
//! declared its effect, its bounds, what happens when it runs long, and how large its reply may
//! be. That one declaration gives the schema and the description, and a [`Server`] enforces it.
//!
//! Start with the [tutorial](guide::tutorial). The [guide] has the whole manual.
//!
//! ```no_run
//! use failure_first::prelude::*;
//!
//! /// Lists the files in a directory.
//! #[failure_first_tool(
//!     effect(read_only),
//!     timeout(cancel, after = "2s"),
//!     truncate(max_items = 50, max_bytes = 8_000),
//! )]
//! async fn list_files(
//!     /// The directory to look in.
//!     #[bounds(min_len = 1, max_len = 500)]
//!     path: String,
//! ) -> Result<Vec<String>, Failure> {
//!     let entries = std::fs::read_dir(path)?;
//!     entries.map(|entry| Ok(entry?.file_name().display().to_string())).collect()
//! }
//!
//! #[tokio::main]
//! async fn main() -> Result<(), Box<dyn std::error::Error>> {
//!     Server::new("files", "1.0.0").with_tools(tools![list_files]).serve_stdio().await?;
//!     Ok(())
//! }
//! ```
//!
//! | To | Use |
//! |---|---|
//! | declare tools | [`failure_first_tool`], [`toolbox`], [`tools!`], [`macro@ToolInput`] |
//! | fail | [`Failure`], [`macro@ToolFailure`], [`OrRejected`] |
//! | return data | `Vec`, [`Page`], [`Lazy`], `String`, [`Text`], [`Json`], [`Batch`], [`Media`], [`Link`] |
//! | fetch only the page that is asked for | [`Window`] |
//! | read [request headers](guide::context#request-headers), stop, report progress, run programs | [`Context`] |
//! | serve | [`Server`], [`Handle`], [`Limits`], [`TaskStore`], [`Caller`], [`Access`] |
//! | tell the model about the server as a whole | [`Server::with_instructions`] |
//! | call a server from a test | [the test client](guide::test_client) |
//! | watch calls | [`Server::with_observer`], [`CallRecord`] |
//!
//! # Features
//!
//! - `stdio` (default): `Server::serve_stdio`.
//! - `http`: `Server::serve_http` and `Server::into_router`.
//! - `redis`: `TaskStore::redis`, for several replicas.
//! - `redis-tls`: its `rediss://` URLs, for TLS.
//! - `redis-sentinel`: its `redis+sentinel://` URLs.
//! - `redis-cluster`: its `redis+cluster://` URLs.
//! - `opentelemetry`: a call's span joins the trace of the client's `traceparent`, and metrics go to
//!   the global meter provider. It is for `opentelemetry` 0.33 and `tracing-opentelemetry` 0.34.
//! - `testing`: the `testing` module, for the tests of a server.

// The layers, from the bottom up. Each imports only from those above it in this list, and
// `tests/layers.rs` holds them to that. docs/architecture.md follows one call through them.
mod error;
mod sync;

#[allow(missing_docs, reason = "most of it is public only through `__private`")]
mod contract;

#[allow(missing_docs, reason = "most of it is public only through `__private`")]
mod input;
mod output;
mod schema;

mod work;

mod telemetry;

mod process;
mod tasks;

#[allow(missing_docs, reason = "most of it is public only through `__private`")]
mod call;

mod mcp;

#[cfg(feature = "testing")]
pub mod testing;

#[doc(hidden)]
#[path = "private.rs"]
pub mod __private;

#[cfg(doc)]
pub mod guide;

pub use call::{Access, Batch, Context, Lazy, ToolInfo, ToolSet};
pub use contract::{Code, Effect, Failure, Limits, OrRejected, ToolFailure, ToolLimits, Window};
pub use error::Error;
pub use input::ToolInput;
#[cfg(feature = "http")]
pub use mcp::Http;
pub use mcp::{Handle, Server};
pub use output::{Json, Link, Media, Page, Text};
pub use process::{Command, CommandOutput};
pub use tasks::TaskStore;
pub use telemetry::CallRecord;
pub use work::{Caller, Spawned};

pub use failure_first_macros::ToolFailure;
pub use failure_first_macros::ToolInput;
pub use failure_first_macros::failure_first_tool;
pub use failure_first_macros::toolbox;

/// The version of rmcp that [`Server`] is built on.
pub use rmcp;

/// What most files with tools need.
pub mod prelude {
    pub use crate::{
        Batch, Context, Failure, Json, Lazy, Link, Media, OrRejected, Page, Server, Text,
        ToolFailure, ToolInput, ToolSet, Window, failure_first_tool, toolbox, tools,
    };
}

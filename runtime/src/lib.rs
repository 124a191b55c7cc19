//! MCP tools that cannot fail without saying what went wrong, where, and what to do next.
//!
//! A function with [`#[failure_first_tool]`](failure_first_tool) does not compile until it has
//! declared its effect, its bounds, what happens when it runs long, and how large its reply may
//! be. That one declaration gives the schema and the description, and a [`Server`] enforces it.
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
//! | stop, report progress, run programs, page at the source | [`Context`], [`Window`] |
//! | serve | [`Server`], [`Handle`], [`TaskStore`], [`Caller`], [`Access`] |
//!
//! # Features
//!
//! - `stdio` (default): `Server::serve_stdio`.
//! - `http`: `Server::serve_http` and `Server::into_router`.
//! - `redis`: `TaskStore::redis`, for several replicas.
//! - `testing`: the `testing` module, for the tests of a server.

mod admit;
mod call;
mod caller;
mod changes;
#[allow(missing_docs, reason = "most of it is public only through `__private`")]
mod checklist;
mod context;
#[allow(missing_docs, reason = "most of it is public only through `__private`")]
mod contract;
#[cfg(doctest)]
mod docs;
mod error;
mod failure;
#[allow(missing_docs, reason = "most of it is public only through `__private`")]
mod input;
mod listing;
mod log;
mod output;
mod probe;
mod process;
mod reply;
mod run;
mod secrets;
mod server;
mod tasks;
#[allow(missing_docs, reason = "most of it is public only through `__private`")]
mod tool;
#[allow(missing_docs, reason = "most of it is public only through `__private`")]
mod tool_set;
mod wording;

#[cfg(feature = "testing")]
pub mod testing;

#[doc(hidden)]
#[path = "private.rs"]
pub mod __private;

pub use caller::Caller;
pub use context::Context;
pub use contract::Effect;
pub use error::Error;
pub use failure::{Code, Failure, OrRejected, ToolFailure};
pub use input::ToolInput;
pub use output::{Batch, Json, Lazy, Link, Media, Page, Text, Window};
pub use process::{Command, CommandOutput};
#[cfg(feature = "http")]
pub use server::Http;
pub use server::{Access, Handle, Server, ToolInfo};
pub use tasks::TaskStore;
pub use tool_set::ToolSet;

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

use std::sync::{Mutex, MutexGuard, PoisonError, TryLockError};

/// A panic in a body must not take what it shares with its call down with it.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// For what a body holds while the author's `Serialize` runs, which may never return.
fn try_lock<T>(mutex: &Mutex<T>) -> Option<MutexGuard<'_, T>> {
    for _ in 0..100 {
        match mutex.try_lock() {
            Ok(guard) => return Some(guard),
            Err(TryLockError::Poisoned(poisoned)) => return Some(poisoned.into_inner()),
            Err(TryLockError::WouldBlock) => std::thread::yield_now(),
        }
    }
    None
}

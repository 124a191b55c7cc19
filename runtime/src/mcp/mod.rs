//! The protocol. This is the only layer that knows rmcp: it translates requests for the
//! dispatcher, and its answers back.

mod connection;
mod convert;
mod custom;
mod documents;
mod error_data;
mod extractors;
mod handle;
mod handler;
#[cfg(feature = "http")]
mod http;
mod known_names;
mod limits;
#[cfg(any(feature = "stdio", feature = "http"))]
mod message;
mod native_tasks;
mod notify;
mod observation;
mod outputs;
pub(crate) mod questions;
mod request_state;
mod revision;
mod router;
mod sent_arguments;
mod server;
#[cfg(any(feature = "stdio", feature = "http"))]
mod serving;
#[cfg(feature = "stdio")]
mod stdio;
mod tools;
#[cfg(feature = "opentelemetry")]
mod trace_parent;
#[cfg(any(feature = "stdio", feature = "http"))]
mod verbatim;
mod wording;
mod wrapped;

use rmcp::RoleServer;
use rmcp::model::ErrorData;

pub use self::handle::Handle;
#[cfg(feature = "http")]
pub use self::http::Http;
pub use self::server::Server;

type RequestContext = rmcp::service::RequestContext<RoleServer>;

/// An `Err` is a JSON-RPC error.
type McpResult<T> = Result<T, ErrorData>;

//! For the tests of a server: a client in the same process, and boundary checks made from the
//! contracts of its tools.
//!
//! ```
//! use failure_first::prelude::*;
//! use failure_first::testing::{Client, check_boundaries};
//! use serde_json::json;
//!
//! /// Doubles a number.
//! #[failure_first_tool(effect(read_only), timeout(cancel, after = "1s"), truncate(max_bytes = 512))]
//! async fn double(
//!     /// The number.
//!     #[bounds(min = 0, max = 100)]
//!     n: u8,
//! ) -> u8 {
//!     n * 2
//! }
//!
//! # #[tokio::main] async fn main() -> Result<(), failure_first::Error> {
//! let server = Server::new("sums", "1.0.0").with_tools(tools![double]);
//! check_boundaries(&server).await?;
//!
//! let client = Client::connect(server).await?;
//! assert_eq!(client.call("double", json!({"n": 21})).await.json()["value"], 42);
//! assert_eq!(client.call("double", json!({"n": 101})).await.code(), Some("PARAM_OUT_OF_RANGE"));
//! # Ok(()) }
//! ```

mod boundaries;
mod cases;
pub(crate) mod checker;
mod client;
#[allow(missing_docs, reason = "it is public only through `__private`")]
pub(crate) mod rehearsal;

pub use boundaries::check_boundaries;
pub use client::{Client, Reply};

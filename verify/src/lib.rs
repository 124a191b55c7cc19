//! Tests that the tools of a failure-first server keep their contracts. It is a dev-dependency.
//!
//! | Test | Fails when |
//! |---|---|
//! | [`Verifier`] | a call shows that a tool does not do what it declares |
//! | [`assert_contract`] | what the tools declare is not what a committed file has |
//!
//! ```no_run
//! use failure_first_verify::{Verifier, assert_contract};
//! use serde_json::json;
//! # fn server() -> failure_first::Server { failure_first::Server::new("notes", "1.0.0") }
//!
//! # /*
//! #[tokio::test]
//! # */
//! async fn every_failure_is_caught() {
//!     let report = Verifier::new(server()).example("search", json!({"query": "a"})).run().await;
//!     assert!(report.is_ok(), "{report}");
//! }
//!
//! # /*
//! #[tokio::test]
//! # */
//! async fn the_contract_has_not_changed() {
//!     assert_contract(&server(), "contract.lock").await;
//! }
//! ```
//!
//! The default feature `program` builds the program `failure-first`, which calls, audits and
//! compares MCP servers in any language. The tests do without it.

mod checks;
mod contract;
#[cfg(feature = "program")]
#[doc(hidden)]
pub mod program;
mod report;
mod trial;
mod values;
mod verifier;

/// The Rust in the verifier's manual, compiled and run as doctests.
#[cfg(doctest)]
#[doc = include_str!("../../docs/verify.md")]
mod manual {}

pub use self::contract::assert_contract;
pub use self::report::{Class, Report, Verdict};
pub use self::verifier::Verifier;

//! An MCP server that wraps the REST API of an issue tracker, and a mock of that API.

mod api;
pub mod mock;
mod model;
mod token;
mod tools;

pub use api::Api;
pub use token::{Token, TokenSource};
pub use tools::{INSTRUCTIONS, server};

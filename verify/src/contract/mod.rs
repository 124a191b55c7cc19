//! The contract file: what a server's tools promise, and how a change to that is classed.
//!
//! A tool list becomes a [`Snapshot`], which is what the file holds. [`diff`] compares two of them.

mod assert;
mod changes;
mod diff;
mod file;
mod literal;
mod node;
mod schema;
mod sentences;
mod snapshot;
#[cfg(test)]
mod tests;

pub use self::assert::assert_contract;
pub(crate) use self::changes::{Changes, Class};
pub(crate) use self::diff::diff;
pub(crate) use self::snapshot::Snapshot;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/contract.md")]
mod manual {}

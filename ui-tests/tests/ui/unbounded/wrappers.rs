#![allow(unused_variables)]

use failure_first::prelude::*;

/// Searches.
#[failure_first_tool(effect(read_only), timeout(cancel, after = "2s"), truncate(max_bytes = 8_000))]
async fn search(
    /// The optional.
    optional: Option<String>,
    /// The boxed.
    boxed: Box<str>,
    /// The shared.
    shared: std::sync::Arc<[u8]>,
    /// The borrowed.
    borrowed: Option<&str>,
    /// The layered.
    layered: Option<Box<Option<u8>>>,
) {
}

fn main() {}

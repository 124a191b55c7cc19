#![allow(unused_variables)]

use failure_first::prelude::*;

type Query = String;
type Ids = Vec<u64>;

/// Searches.
#[failure_first_tool(effect(read_only), timeout(cancel, after = "2s"), truncate(max_bytes = 8_000))]
async fn search(
    /// The query.
    query: Query,
    /// The ids.
    ids: Ids,
) {
}

fn main() {}

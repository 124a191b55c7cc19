#![allow(unused_variables)]

use failure_first::prelude::*;

#[derive(ToolInput)]
#[serde(rename_all = "snake_case")]
enum Mode {
    Fast,
    Thorough,
}

/// Searches.
#[failure_first_tool(effect(read_only), timeout(cancel, after = "2s"), truncate(max_bytes = 8_000))]
async fn search(
    /// The exact.
    #[bounds(max = 1)]
    exact: bool,
    /// The mode.
    #[bounds(max_len = 10)]
    mode: Mode,
    /// The query.
    #[bounds(min_len = 1, max_len = 100, max_bytes = 400)]
    query: String,
) {
}

fn main() {}

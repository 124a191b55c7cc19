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
    /// The mode.
    #[bounds(default = "quick")]
    mode: Mode,
) {
}

fn main() {}

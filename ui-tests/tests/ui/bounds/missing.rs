#![allow(unused_variables)]

use failure_first::prelude::*;

/// Searches.
#[failure_first_tool(effect(read_only), timeout(cancel, after = "2s"), truncate(max_bytes = 8_000))]
async fn search(
    /// The text.
    text: String,
    /// The path.
    path: std::path::PathBuf,
    /// The small.
    small: i8,
    /// The positive.
    positive: std::num::NonZeroU32,
    /// The ratio.
    ratio: f64,
) {
}

fn main() {}

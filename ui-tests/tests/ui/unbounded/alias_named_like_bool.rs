#![allow(unused_variables)]

use failure_first::prelude::*;

#[allow(non_camel_case_types)]
type bool = String;

/// Searches.
#[failure_first_tool(effect(read_only), timeout(cancel, after = "2s"), truncate(max_bytes = 8_000))]
async fn search(
    /// The exact.
    exact: bool,
) {
}

fn main() {}

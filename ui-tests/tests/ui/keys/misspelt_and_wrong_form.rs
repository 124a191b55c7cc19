#![allow(unused_variables)]

use failure_first::prelude::*;

/// Searches.
#[failure_first_tool(effect(read_only), time_out = 5, truncate(max_bytes = 8_000))]
async fn search() {}

fn main() {}

#![allow(unused_variables)]

use failure_first::prelude::*;

struct Missing;

/// Searches.
#[failure_first_tool(effect(read_only), timeout(cancel, after = "2s"), truncate(max_bytes = 8_000))]
async fn search() -> Result<Option<String>, Missing> {
    todo!()
}

fn main() {}

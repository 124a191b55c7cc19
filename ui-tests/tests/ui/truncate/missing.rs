#![allow(unused_variables)]

use failure_first::prelude::*;

/// Searches.
#[failure_first_tool(effect(read_only), timeout(cancel, after = "2s"))]
async fn search() -> String {
    todo!()
}

fn main() {}

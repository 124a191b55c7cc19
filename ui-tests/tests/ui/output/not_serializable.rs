#![allow(unused_variables)]

use failure_first::prelude::*;

struct Rule;

/// Searches.
#[failure_first_tool(effect(read_only), timeout(cancel, after = "2s"))]
async fn search() -> Vec<Rule> {
    todo!()
}

fn main() {}

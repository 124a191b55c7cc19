#![allow(unused_variables)]

use failure_first::prelude::*;

#[derive(serde::Serialize, schemars::JsonSchema)]
struct Rule {
    name: String,
}

/// Searches.
#[failure_first_tool(effect(read_only), timeout(cancel, after = "2s"), truncate(max_bytes = 8_000))]
async fn search() -> Result<Rule, Failure> {
    todo!()
}

fn main() {}

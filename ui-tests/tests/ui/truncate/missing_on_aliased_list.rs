#![allow(unused_variables)]

use failure_first::prelude::*;

type Names = Vec<String>;

/// Searches.
#[failure_first_tool(effect(read_only), timeout(cancel, after = "2s"))]
async fn search() -> Names {
    todo!()
}

fn main() {}

#![allow(unused_variables)]

use failure_first::prelude::*;

#[derive(ToolInput)]
enum Mode {
    Fast,
    Thorough,
}

#[failure_first_tool]
fn search(
    query: &str,
    depth: u8,
    tags: Option<Vec<String>>,
    mode: Mode,
    filter: serde_json::Value,
    context: Context,
) -> Result<Vec<String>, Failure> {
    todo!()
}

fn main() {}

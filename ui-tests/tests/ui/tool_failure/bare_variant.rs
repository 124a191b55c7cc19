use failure_first::prelude::*;

#[derive(ToolFailure)]
enum Problem {
    Gone,
}

/// Searches.
#[failure_first_tool(effect(read_only), timeout(cancel, after = "2s"), truncate(max_bytes = 8_000))]
async fn search() -> Result<(), Problem> {
    todo!()
}

fn main() {}

use failure_first::prelude::*;

/// Searches.
#[failure_first_tool(timeout(cancel, after = "2s"), truncate(max_bytes = 8_000))]
async fn first() {}

#[derive(ToolInput)]
struct Second {
    exact: bool,
}

struct Library;

#[toolbox]
impl Library {
    /// Searches.
    #[failure_first_tool(effect(read_only), truncate(max_bytes = 8_000))]
    async fn third(&self) {}
}

#[derive(ToolFailure)]
enum Fourth {
    Gone,
}

/// Searches.
#[failure_first_tool(effect(read_only), timeout(cancel, after = "2s"))]
async fn fifth() {}

fn main() {}

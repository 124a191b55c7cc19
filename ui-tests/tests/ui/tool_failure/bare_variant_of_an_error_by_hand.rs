use failure_first::prelude::*;

#[derive(Debug, ToolFailure)]
enum Problem {
    Gone,
}

impl std::fmt::Display for Problem {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str("it is gone")
    }
}

impl std::error::Error for Problem {}

/// Searches.
#[failure_first_tool(effect(read_only), timeout(cancel, after = "2s"), truncate(max_bytes = 8_000))]
async fn search() -> Result<(), Problem> {
    todo!()
}

fn main() {}

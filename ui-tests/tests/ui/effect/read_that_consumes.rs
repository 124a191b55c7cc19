use failure_first::prelude::*;

/// Reads what the terminal has printed. Its buffer is cleared.
#[failure_first_tool(timeout(cancel, after = "1s"), truncate(max_bytes = 512))]
async fn read_output() {}

fn main() {}

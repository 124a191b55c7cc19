use failure_first::prelude::*;

/// Searches.
#[failure_first_tool(
    effect(read_only),
    timeout(cancel, after = "2s"),
    truncate(max_items = 50, max_bytes = 8_000),
)]
async fn search() -> impl Iterator<Item = String> {
    std::iter::empty()
}

fn main() {}

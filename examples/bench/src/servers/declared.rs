//! The compared tool on failure-first, with bounds, a deadline and truncation.

use failure_first::prelude::*;
use workload::Rule;

/// Finds rules by the start of their name.
#[failure_first_tool(
    effect(read_only),
    timeout(cancel, after = "10s"),
    truncate(max_items = 100, max_bytes = 16_000)
)]
async fn find_rules(
    /// How the name starts.
    #[bounds(min_len = 1, max_len = 100)]
    prefix: String,
    /// Leave out rules that score lower.
    #[bounds(min = 0, max = 10)]
    min_score: u8,
) -> Vec<Rule> {
    workload::find(&prefix, min_score)
}

pub fn tools() -> ToolSet {
    tools![find_rules]
}

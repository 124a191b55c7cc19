//! Patterns that JavaScript would refuse, or read otherwise, if they were published as written.

use failure_first::prelude::*;

pub fn tools() -> ToolSet {
    tools![patterned]
}

/// Counts the texts that it is given.
#[failure_first_tool(effect(read_only), timeout(cancel, after = "20s"), truncate(max_bytes = 512))]
async fn patterned(
    /// Letters of either case.
    #[bounds(min_len = 1, max_len = 20, pattern = "(?i)^[a-z]+$")]
    word: Option<String>,
    /// Letters, a hyphen, and digits in braces.
    #[bounds(min_len = 1, max_len = 20, pattern = r"\A(?P<kind>[[:alpha:]]+)\-\x{7B}\d+}\z")]
    code: Option<String>,
    /// A name, a space, and the rest of the line.
    #[bounds(min_len = 1, max_len = 20, pattern = r"^\S+\s.$")]
    line: Option<String>,
) -> usize {
    [word, code, line].iter().flatten().count()
}

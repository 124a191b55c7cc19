use failure_first::prelude::*;

#[derive(ToolInput)]
#[tool_input(text(min_len = 1, max_len = 200))]
struct Search {
    /// Only its upper bound is missing.
    #[schemars(range(min = 1))]
    days: u8,
    /// It needs nothing for its items.
    tags: Vec<String>,
    /// Its items are no text.
    #[schemars(length(min = 0, max = 5))]
    years: Vec<u16>,
    /// The shared `max_len` would allow nothing.
    #[bounds(min_len = 300)]
    essay: String,
    /// Only text can be sent as an integer.
    #[bounds(min = 0, max = 9, or_integer)]
    id: u8,
}

#[derive(ToolInput)]
#[tool_input(text(min_len = 9, max_len = 1))]
struct Backwards;

fn main() {}

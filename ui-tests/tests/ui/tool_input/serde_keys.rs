use failure_first::prelude::*;

#[derive(ToolInput)]
enum Language {
    Rust,
    #[serde(other)]
    Other,
}

#[derive(ToolInput)]
struct Search {
    /// Whether to match whole words.
    #[serde(defualt, deserialize_with = lenient)]
    exact: bool,
}

/// Searches.
#[failure_first_tool(effect(read_only), timeout(cancel, after = "2s"), truncate(max_bytes = 512))]
async fn search(
    /// Whether to match whole words.
    #[serde(rename = "wholeWords", skip)]
    _exact: bool,
) {
}

fn main() {}

use failure_first::prelude::*;

#[derive(ToolInput)]
enum State {
    Open,
    #[serde(alias = "Open")]
    Reopened,
}

#[derive(ToolInput)]
struct Search {
    /// Whether to match whole words.
    exact: bool,
    /// Whether case counts.
    #[serde(alias = "exact")]
    cased: bool,
}

fn main() {}

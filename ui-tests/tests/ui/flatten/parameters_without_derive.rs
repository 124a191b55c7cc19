use failure_first::prelude::*;
use failure_first::rmcp::handler::server::wrapper::Parameters;

#[derive(serde::Deserialize, schemars::JsonSchema)]
struct Args {
    _exact: bool,
}

#[derive(ToolInput)]
struct Derived {
    /// Whether to match whole words.
    _exact: bool,
}

struct Shelf;

#[toolbox(timeout(cancel, after = "2s"), truncate(max_bytes = 512))]
impl Shelf {
    /// Searches.
    #[failure_first_tool(effect(read_only))]
    async fn taken_apart(Parameters(_args): Parameters<Args>) {}

    /// Searches.
    #[failure_first_tool(effect(read_only))]
    async fn named(_args: Parameters<Args>) {}

    /// Searches.
    #[failure_first_tool(effect(read_only))]
    async fn bounded(#[bounds(max_bytes = 100)] Parameters(_args): Parameters<Derived>) {}
}

fn main() {}

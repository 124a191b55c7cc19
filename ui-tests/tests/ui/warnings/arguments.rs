#![deny(deprecated)]

use failure_first::prelude::*;
use failure_first::rmcp::handler::server::wrapper::Parameters;

#[derive(ToolInput, serde::Deserialize, schemars::JsonSchema)]
#[tool_input(text(min_len = 1, max_len = 40))]
struct Args {
    /// A name that is no option.
    #[schemars(regex(pattern = "^(?!-)"))]
    _name: String,
    /// Another one. It cannot start with a dash.
    #[schemars(regex(pattern = "^(?!-)"))]
    #[bounds(pattern = "")]
    _meant: String,
}

struct Shelf;

#[toolbox(timeout(cancel, after = "2s"), truncate(max_bytes = 512))]
impl Shelf {
    /// Searches.
    #[failure_first_tool(effect(read_only))]
    async fn nested(
        /// What to look for.
        #[bounds(max_bytes = 100)]
        _args: Parameters<Args>,
    ) {
    }

    /// Searches.
    #[failure_first_tool(effect(read_only))]
    async fn meant(
        /// What to look for.
        #[bounds(max_bytes = 100)]
        #[serde(rename = "args")]
        _args: Parameters<Args>,
    ) {
    }
}

fn main() {}

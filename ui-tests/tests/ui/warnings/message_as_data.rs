#![deny(deprecated)]

use failure_first::prelude::*;
use failure_first::rmcp;
use rmcp::model::*;

struct Shop;

#[toolbox(timeout(cancel, after = "1s"), truncate(max_bytes = 512))]
impl Shop {
    /// A tool.
    #[failure_first_tool(effect(read_only))]
    async fn result() -> Result<Json<CallToolResult>, ErrorData> {
        todo!()
    }

    /// A tool.
    #[failure_first_tool(effect(read_only), truncate(max_items = 5))]
    async fn blocks() -> Vec<ContentBlock> {
        todo!()
    }

    /// A tool.
    #[failure_first_tool(effect(read_only), truncate(max_items = 5))]
    async fn meant() -> Page<ContentBlock> {
        todo!()
    }
}

fn main() {}

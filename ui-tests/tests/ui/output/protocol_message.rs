use failure_first::prelude::*;
use failure_first::rmcp;
use rmcp::model::*;

struct Shop;

#[toolbox(timeout(cancel, after = "1s"), truncate(max_bytes = 512))]
impl Shop {
    /// A tool.
    #[failure_first_tool(effect(read_only))]
    async fn respond() -> Result<CallToolResponse, ErrorData> {
        todo!()
    }

    /// A tool.
    #[failure_first_tool(effect(read_only))]
    async fn ask() -> InputRequiredResult {
        todo!()
    }

    /// A tool.
    #[failure_first_tool(effect(read_only))]
    async fn maybe() -> Option<CallToolResult> {
        todo!()
    }
}

fn main() {}

//! The tool on tower-mcp.

use tower_mcp::{CallToolResult, HttpTransport, McpRouter, StdioTransport, ToolBuilder};
use workload::{Found, Query};

fn router() -> McpRouter {
    let tool = ToolBuilder::new("find_rules")
        .description("Finds rules by the start of their name.")
        .read_only()
        .output_schema_for::<Found>()
        .handler(|query: Query| async move {
            // `from_serialize` would indent the text, which is slower and longer than the others'.
            let found = query.answer();
            let mut result = CallToolResult::text(serde_json::to_string(&found)?);
            result.structured_content = Some(serde_json::to_value(found)?);
            Ok(result)
        });
    McpRouter::new().server_info("bench", "1.0.0").tool(tool.build())
}

/// On Linux this drives the pipes without blocking, as rmcp's `stdio_pipes` does.
pub async fn stdio() -> anyhow::Result<()> {
    Ok(StdioTransport::new(router()).run().await?)
}

pub async fn http() -> anyhow::Result<()> {
    Ok(workload::serve_http(HttpTransport::new(router()).into_router_at("/mcp")).await?)
}

//! A handler of plain rmcp, for a server to wrap.

use rmcp::handler::server::router::tool::ToolRouter;
use rmcp::model::{CallToolResult, ContentBlock, ErrorData};
use rmcp::{ServerHandler, tool, tool_handler, tool_router};

pub struct Plain {
    pub router: ToolRouter<Self>,
}

impl Default for Plain {
    fn default() -> Self {
        Self { router: Self::tool_router() }
    }
}

#[tool_router]
impl Plain {
    #[tool(description = "Says that the service is up.", annotations(read_only_hint = true))]
    fn plain_health(&self) -> String {
        "up".into()
    }

    #[tool(description = "Wipes the disk.")]
    fn plain_wipe(&self) -> String {
        "wiped".into()
    }

    #[tool(description = "Fails as a tool.", annotations(read_only_hint = true))]
    fn plain_failure(&self) -> Result<CallToolResult, ErrorData> {
        Ok(CallToolResult::error(vec![ContentBlock::text("no luck")]))
    }

    #[tool(description = "Fails as a request.", annotations(read_only_hint = true))]
    fn plain_error(&self) -> Result<CallToolResult, ErrorData> {
        Err(ErrorData::invalid_request("not now", None))
    }

    #[tool(description = "Panics.", annotations(read_only_hint = true))]
    fn plain_panic(&self) -> String {
        panic!("for the log only")
    }
}

#[tool_handler(router = self.router)]
impl ServerHandler for Plain {}

//! A wrapped handler that calls a tool of ours, with the context of its own request.

use failure_first::prelude::*;
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, CustomRequest,
    CustomResult, ErrorData, ServerCapabilities, ServerConfig,
};
use rmcp::service::RequestContext;
use rmcp::{RoleServer, ServerHandler};
use serde_json::{Value, json};

use super::shop::Shop;
use crate::rig::Revision;

/// Gives a number.
#[failure_first_tool(effect(read_only), timeout(cancel, after = "45s"), truncate(max_bytes = 512))]
async fn seven() -> u32 {
    7
}

/// Answers with the `value` that it finds in the `structuredContent` of `seven`.
struct Reader(Server);

impl Reader {
    async fn read(&self, context: RequestContext<RoleServer>) -> Value {
        let response = self.0.call_tool(CallToolRequestParams::new("seven"), context).await;
        let Ok(CallToolResponse::Complete(result)) = response else { panic!("no result") };
        result.structured_content.unwrap()["value"].take()
    }
}

impl ServerHandler for Reader {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
    }

    async fn call_tool(
        &self,
        _: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let text = self.read(context).await.to_string();
        Ok(CallToolResult::success(vec![ContentBlock::text(text)]).into())
    }

    async fn on_custom_request(
        &self,
        _: CustomRequest,
        context: RequestContext<RoleServer>,
    ) -> Result<CustomResult, ErrorData> {
        Ok(CustomResult::new(json!({"read": self.read(context).await})))
    }
}

#[test]
fn it_gets_a_whole_result_whatever_it_was_asked() {
    let inner = Server::new("inner", "1.0.0").with_tools(tools![seven]);
    let shop = Shop::open(|server| server.wrapping(Reader(inner)));
    for revision in Revision::BOTH {
        let client = shop.client(revision).connect();
        assert_eq!(client.call("read", json!({})).text(), "7");
        assert_eq!(client.result_of("shop/read", json!({}))["read"], 7);
    }
}

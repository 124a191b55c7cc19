//! A plain rmcp server, for the fixture to wrap.

use rmcp::handler::server::wrapper::Parameters;
use rmcp::{ServerHandler, tool, tool_handler, tool_router};
use schemars::JsonSchema;
use serde::Deserialize;

pub struct Plain;

#[derive(Deserialize, JsonSchema)]
struct Greeting {
    name: String,
}

#[derive(Deserialize, JsonSchema)]
struct Parcel {
    #[schemars(extend("x-mcp-header" = "Region"))]
    region: String,
    content: String,
}

#[tool_router]
impl Plain {
    #[tool(description = "Greets someone.")]
    fn greet(&self, Parameters(greeting): Parameters<Greeting>) -> String {
        format!("Hello, {}!", greeting.name)
    }

    #[tool(description = "Gives up on a read that never ends.")]
    async fn peek(&self) -> String {
        let read = tokio::fs::read(crate::stage::directory().join("fifo"));
        format!("{:?}", tokio::time::timeout(crate::stage::TICK, read).await)
    }

    #[tool(description = "Ships a parcel.")]
    fn ship(&self, Parameters(parcel): Parameters<Parcel>) -> String {
        format!("{} bytes to {}", parcel.content.len(), parcel.region)
    }
}

#[tool_handler]
impl ServerHandler for Plain {}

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

#[tool_router]
impl Plain {
    #[tool(description = "Greets someone.")]
    fn greet(&self, Parameters(greeting): Parameters<Greeting>) -> String {
        format!("Hello, {}!", greeting.name)
    }
}

#[tool_handler]
impl ServerHandler for Plain {}

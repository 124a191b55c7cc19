//! The MCP server.

mod errors;
mod read;
mod write;

use rmcp::handler::server::router::tool::ToolRouter;
use rmcp::service::RequestContext;
use rmcp::{RoleServer, ServerHandler, tool_handler};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::api::{Api, Client};
use crate::model::Repo;
use crate::token::{MissingToken, TokenSource};

/// The tools for one issue tracker.
#[derive(Clone)]
pub struct Tracker {
    api: Api,
    tokens: TokenSource,
    tool_router: ToolRouter<Self>,
}

impl Tracker {
    /// Makes a server that calls `api` with each caller's own token.
    pub fn new(api: Api, tokens: TokenSource) -> Self {
        Self { api, tokens, tool_router: Self::read_tools() + Self::write_tools() }
    }

    fn client(&self, context: &RequestContext<RoleServer>) -> Result<Client, MissingToken> {
        Ok(self.api.client(self.tokens.read(context)?))
    }
}

#[tool_handler(
    router = self.tool_router,
    name = "tracker",
    instructions = "Reads and changes the issues of the repositories demo/engine and demo/website."
)]
impl ServerHandler for Tracker {}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct IssueRef {
    #[serde(flatten)]
    repo: Repo,
    #[serde(alias = "issue_number", alias = "number")]
    #[schemars(description = "The number of the issue in its repository.", range(min = 1))]
    issue_number: u32,
}

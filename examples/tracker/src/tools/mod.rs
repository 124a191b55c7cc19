//! The MCP server.

mod errors;
mod read;
mod write;

use failure_first::prelude::*;
use rmcp::RoleServer;
use rmcp::service::RequestContext;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::api::{Api, Client};
use crate::model::Repo;
use crate::token::{MissingToken, TokenSource};

const INSTRUCTIONS: &str =
    "Reads and changes the issues of the repositories demo/engine and demo/website.";

/// The tools for one issue tracker.
#[derive(Clone)]
pub struct Tracker {
    api: Api,
    tokens: TokenSource,
}

impl Tracker {
    /// Makes a server that calls `api` with each caller's own token.
    pub fn new(api: Api, tokens: TokenSource) -> Self {
        Self { api, tokens }
    }

    /// An MCP server with all the tools.
    pub fn into_server(self) -> Server {
        Server::new("tracker", env!("CARGO_PKG_VERSION"))
            .with_instructions(INSTRUCTIONS)
            .with_tools(Self::read_tools(self.clone()))
            .with_tools(Self::write_tools(self))
    }

    fn client(&self, context: &RequestContext<RoleServer>) -> Result<Client, MissingToken> {
        Ok(self.api.client(self.tokens.read(context)?))
    }
}

#[derive(Debug, Deserialize, JsonSchema, ToolInput)]
#[serde(rename_all = "camelCase")]
struct IssueRef {
    #[serde(flatten)]
    repo: Repo,
    #[serde(alias = "issue_number", alias = "number")]
    #[schemars(description = "The number of the issue in its repository.", range(min = 1))]
    #[bounds(max = u32::MAX)]
    issue_number: u32,
}

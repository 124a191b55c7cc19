//! The two servers under comparison, and the MCP client that talks to them.

mod failure_first;
mod plain;

use std::fmt;

use anyhow::{Context, Result};
use rmcp::model::{CallToolRequestParams, Tool};
use rmcp::service::{RunningService, ServiceError};
use rmcp::{RoleClient, ServerHandler, ServiceExt};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::office::Office;
use crate::record::{Call, Reply};

/// Which server stands between the model and the office.
#[derive(
    Clone,
    Copy,
    Debug,
    Deserialize,
    Eq,
    Hash,
    Ord,
    PartialEq,
    PartialOrd,
    Serialize,
    clap::ValueEnum,
)]
#[serde(rename_all = "kebab-case")]
pub enum Arm {
    /// rmcp's own macros, with the author's short descriptions.
    Plain,
    /// The `failure-first` macro, with the descriptions that it generates.
    FailureFirst,
}

impl fmt::Display for Arm {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Plain => "plain rmcp",
            Self::FailureFirst => "failure-first",
        })
    }
}

/// An rmcp client, connected to one arm over an in-memory pipe.
pub struct Client(RunningService<RoleClient, ()>);

impl Client {
    /// Starts `arm`'s server over `office`. It stops when the client is dropped.
    pub async fn connect(arm: Arm, office: Office) -> Result<Self> {
        match arm {
            Arm::Plain => Self::serve(plain::Tools::new(office)).await,
            Arm::FailureFirst => Self::serve(failure_first::server(office)).await,
        }
    }

    async fn serve(server: impl ServerHandler) -> Result<Self> {
        let (near, far) = tokio::io::duplex(1 << 16);
        let (server, client) = tokio::join!(server.serve(far), ().serve(near));
        tokio::spawn(server.context("the server did not start")?.waiting());
        Ok(Self(client.context("the client did not connect")?))
    }

    /// The tools called `names`, in that order, leaving out those that this arm does not have.
    pub async fn tools(&self, names: &[String]) -> Result<Vec<Tool>> {
        let listed = self.0.list_all_tools().await?;
        let find = |name: &String| listed.iter().find(|tool| tool.name == *name).cloned();
        Ok(names.iter().filter_map(find).collect())
    }

    /// Makes a call. A protocol error reaches the model as a failed call, as it does in agents.
    pub async fn call(&self, call: &Call) -> Result<Reply> {
        let Value::Object(arguments) = call.arguments.clone() else {
            return Ok(Reply::error("The arguments are not a JSON object."));
        };
        let request = CallToolRequestParams::new(call.name.clone()).with_arguments(arguments);
        match self.0.call_tool(request).await {
            Ok(result) => {
                let blocks = result.content.iter().filter_map(|block| block.as_text());
                let lines: Vec<&str> = blocks.map(|block| block.text.as_str()).collect();
                Ok(Reply { text: lines.join("\n"), is_error: result.is_error == Some(true) })
            }
            Err(ServiceError::McpError(error)) => Ok(Reply::error(error.message)),
            Err(error) => Err(error).with_context(|| format!("calling `{}`", call.name)),
        }
    }
}

//! Each module includes one recipe of docs/recipes.md, and calls its tool.

#[cfg(target_os = "linux")]
mod command;
mod rest;
mod sql;

use std::time::Duration;

use failure_first::testing::Client;
use failure_first::{Limits, Server, ToolLimits, ToolSet};

async fn connect(tools: ToolSet) -> Client {
    Client::connect(Server::new("recipes", "1.0.0").with_tools(tools)).await.unwrap()
}

/// Connects to a server whose one tool has its deadline after a second.
async fn connect_with_short_deadline(tools: ToolSet) -> Client {
    let name = tools.names().next().unwrap();
    let limits = Limits::new().tool(name, ToolLimits::new().after(Duration::from_secs(1)));
    let server = Server::new("recipes", "1.0.0").with_tools(tools).with_limits(limits);
    Client::connect(server).await.unwrap()
}

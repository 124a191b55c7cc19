//! `contract`: prints what a server lists, as a contract file.

use std::time::Duration;

use clap::Args;

use super::client::{Breakdown, Client, Server, ServerOptions, parse_seconds};
use super::terminal;
use crate::contract::Snapshot;

#[derive(Args)]
pub struct Options {
    #[command(flatten)]
    server: ServerOptions,
    /// How long to wait for each answer, the handshake included
    #[arg(long, value_name = "SECONDS", default_value = "30", value_parser = parse_seconds)]
    timeout: Duration,
}

/// Prints the file, and returns the exit code.
pub async fn run(options: Options) -> anyhow::Result<u8> {
    let snapshot = listed_by(&options.server.server()?, options.timeout).await?;
    // The format escapes control characters.
    terminal::print(snapshot.to_text().trim_end())?;
    Ok(0)
}

/// The tools and the instructions that `server` shows to this caller.
pub async fn listed_by(server: &Server, limit: Duration) -> Result<Snapshot, Breakdown> {
    let mut client = Client::start(server, limit).await?;
    let instructions = client.instructions();
    let tools = client.list_tools(limit).await;
    client.close().await;
    Ok(Snapshot::from_listing(&tools?, instructions.as_deref()))
}

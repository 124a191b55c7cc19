//! Shows five ways for an MCP tool to fail, and calls or audits any MCP server.

mod demo;
mod servers;

use std::process::ExitCode;

use clap::{Parser, Subcommand};
use failure_first_verify::program::{audit, call, exit_code, until_interrupted};

/// Shows five ways for an MCP tool to fail, and calls or audits any MCP server.
///
/// With no command, calls the same tools behind plain rmcp and behind failure-first, prints the
/// replies side by side, and writes them to evidence/ in the current directory.
#[derive(Parser)]
#[command(version)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Serve the lab's tools on stdio
    Serve {
        /// Serve the versions written on plain rmcp
        #[arg(long)]
        naive: bool,
    },
    /// Send one request to any MCP server
    Call(call::Options),
    /// Grade any MCP server on how it declares and reports failure
    Audit(audit::Options),
}

fn main() -> ExitCode {
    exit_code(run(Cli::parse().command))
}

#[tokio::main]
async fn run(command: Option<Command>) -> anyhow::Result<u8> {
    match command {
        None => until_interrupted(demo::run()).await,
        Some(Command::Serve { naive }) => servers::serve(naive).await.map(|()| 0),
        Some(Command::Call(options)) => until_interrupted(call::run(options)).await,
        Some(Command::Audit(options)) => until_interrupted(audit::run(options)).await,
    }
}

//! Shows five ways for an MCP tool to fail, and calls or audits any stdio MCP server.

mod audit;
mod call;
mod client;
mod demo;
mod servers;
mod terminal;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::client::Breakdown;

/// Shows five ways for an MCP tool to fail, and calls or audits any stdio MCP server.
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
    /// Send one request to any stdio MCP server
    Call(call::Options),
    /// Grade any stdio MCP server on how it declares and reports failure
    Audit(audit::Options),
}

fn main() -> ExitCode {
    match run(Cli::parse().command) {
        Ok(code) => ExitCode::from(code),
        Err(error) => {
            eprintln!("{}", terminal::printable(&format!("{error:#}")));
            ExitCode::from(error.downcast_ref().map_or(1, Breakdown::exit_code))
        }
    }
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

/// Servers run in process groups of their own, which a signal to ours does not reach. Dropping
/// the command is what stops them.
async fn until_interrupted(
    command: impl Future<Output = anyhow::Result<u8>>,
) -> anyhow::Result<u8> {
    #[cfg(unix)]
    let mut terminate = tokio::signal::unix::signal(tokio::signal::unix::SignalKind::terminate())?;
    #[cfg(unix)]
    let terminated = terminate.recv();
    #[cfg(not(unix))]
    let terminated = std::future::pending::<()>();

    tokio::select! {
        biased;
        _ = tokio::signal::ctrl_c() => Ok(130),
        _ = terminated => Ok(143),
        code = command => code,
    }
}

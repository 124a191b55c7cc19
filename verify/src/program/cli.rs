//! The command line.

use std::process::ExitCode;

use clap::Parser;

use super::diff::{self, Comparison};
use super::{audit, call, contract, exit_code, until_interrupted};

/// Audits, calls and compares MCP servers, on stdio or over Streamable HTTP.
#[derive(Parser)]
#[command(name = "failure-first", version)]
enum Command {
    /// Grade a server on how it declares and reports failure
    Audit(audit::Options),
    /// Send one request to a server
    Call(call::Options),
    /// Print the tools that a server lists, as a contract file
    Contract(contract::Options),
    /// Class the changes between two contract files or servers
    Diff(diff::Options),
}

pub fn main() -> ExitCode {
    exit_code(run(Command::parse()))
}

#[tokio::main]
async fn run(command: Command) -> anyhow::Result<u8> {
    match command {
        Command::Audit(options) => until_interrupted(audit::run(options)).await,
        Command::Call(options) => until_interrupted(call::run(options)).await,
        Command::Contract(options) => until_interrupted(contract::run(options)).await,
        Command::Diff(options) => {
            // Reading a file can block, so it comes before the signals are taken over.
            let comparison = Comparison::new(options)?;
            until_interrupted(comparison.run()).await
        }
    }
}

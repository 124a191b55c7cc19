//! Serves one folder on standard input and output.

use std::error::Error;
use std::fs;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use failure_first::Limits;
use workspace::Options;

/// Serves the files under ROOT over MCP on stdio.
#[derive(Parser)]
#[command(version)]
struct Arguments {
    /// The folder that the file tools are confined to
    root: PathBuf,
    /// Add tools that run programs. They are NOT confined to ROOT
    #[arg(long)]
    allow_commands: bool,
    /// Offer no tool that writes, deletes or runs programs
    #[arg(long)]
    read_only: bool,
    /// Give files, images and the output of commands with no JSON around them, and keep long output
    #[arg(long)]
    plain: bool,
    /// Take timeouts, reply sizes and rates from this TOML file
    #[arg(long, value_name = "FILE", value_parser = read_limits)]
    limits: Option<Limits>,
}

fn read_limits(file: &str) -> Result<Limits, Box<dyn Error + Send + Sync>> {
    Ok(toml::from_str(&fs::read_to_string(file)?)?)
}

#[tokio::main]
async fn main() -> ExitCode {
    let Arguments { root, allow_commands, read_only, plain, limits } = Arguments::parse();
    if allow_commands && read_only {
        eprintln!("warning: --read-only overrides --allow-commands, since a program can write");
    }
    let server = match workspace::server(&root, Options { allow_commands, read_only, plain }) {
        Ok(server) => server.with_limits(limits.unwrap_or_default()),
        Err(error) => {
            eprintln!("error: cannot open {root:?}: {error}. ROOT must be a folder that exists.");
            return ExitCode::from(2);
        }
    };
    if let Err(error) = server.serve_stdio().await {
        eprintln!("error: {error}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}

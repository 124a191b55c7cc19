//! Serves a folder of rules on standard input and output.

use std::error::Error;
use std::fs;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use failure_first::Limits;

/// Serves the Markdown rules in FOLDER over MCP on stdio.
#[derive(Parser)]
struct Arguments {
    /// The folder of rules. The default is the bundled samples
    folder: Option<PathBuf>,
    /// Give a rule's Markdown as it is, with no JSON around it
    #[arg(long, overrides_with = "plain")]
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
    let Arguments { folder, plain, limits } = Arguments::parse();
    let folder = folder.unwrap_or_else(|| rules_search::SAMPLES.into());
    let server =
        if plain { rules_search::plain_server(folder) } else { rules_search::server(folder) };
    if let Err(error) = server.with_limits(limits.unwrap_or_default()).serve_stdio().await {
        eprintln!("error: {error}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}

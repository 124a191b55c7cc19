//! Starts the mock tracker, and serves tools for it on stdio or on Streamable HTTP.

use std::fs;
use std::net::SocketAddr;

use anyhow::{Context, Result};
use clap::Parser;
use failure_first::Limits;
use tracker::{Api, Token, TokenSource, mock};

/// An MCP server for a bundled mock issue tracker. On stdio, its token is TRACKER_TOKEN.
#[derive(Parser)]
struct Options {
    /// Serve at http://ADDRESS/mcp, with the token in each request's Authorization header
    #[arg(long, value_name = "ADDRESS")]
    http: Option<SocketAddr>,
    /// Take timeouts, reply sizes and rates from this TOML file
    #[arg(long, value_name = "FILE", value_parser = read_limits)]
    limits: Option<Limits>,
}

fn read_limits(file: &str) -> Result<Limits> {
    Ok(toml::from_str(&fs::read_to_string(file)?)?)
}

#[tokio::main]
async fn main() -> Result<()> {
    let options = Options::parse();
    let upstream = mock::start().await.context("cannot start the mock tracker")?;
    let api = Api::new(format!("http://{upstream}"));
    let limits = options.limits.unwrap_or_default();
    if let Some(address) = options.http {
        tracker::server(api, TokenSource::Header).with_limits(limits).serve_http(address).await?;
    } else {
        let token = Token::new(&std::env::var("TRACKER_TOKEN").unwrap_or_default());
        tracker::server(api, TokenSource::Environment(token))
            .with_limits(limits)
            .serve_stdio()
            .await?;
    }
    Ok(())
}

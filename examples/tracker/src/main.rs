//! Starts the mock tracker, and serves tools for it on stdio or on Streamable HTTP.

use std::net::SocketAddr;
use std::sync::Arc;

use anyhow::{Context, Result};
use clap::Parser;
use rmcp::ServiceExt;
use rmcp::transport::streamable_http_server::session::local::LocalSessionManager;
use rmcp::transport::{StreamableHttpServerConfig, StreamableHttpService, stdio};
use tokio::net::TcpListener;
use tracker::{Api, TokenSource, Tracker, mock};

/// An MCP server for a bundled mock issue tracker. On stdio, its token is TRACKER_TOKEN.
#[derive(Parser)]
struct Options {
    /// Serve at http://ADDRESS/mcp, with the token in each request's Authorization header
    #[arg(long, value_name = "ADDRESS")]
    http: Option<SocketAddr>,
}

#[tokio::main]
async fn main() -> Result<()> {
    let options = Options::parse();
    let upstream = mock::start().await.context("cannot start the mock tracker")?;
    let api = Api::new(format!("http://{upstream}"));
    match options.http {
        Some(address) => serve_http(api, address).await,
        None => serve_stdio(api).await,
    }
}

async fn serve_stdio(api: Api) -> Result<()> {
    let tracker = Tracker::new(api, TokenSource::Environment);
    tracker.serve(stdio()).await?.waiting().await?;
    Ok(())
}

async fn serve_http(api: Api, address: SocketAddr) -> Result<()> {
    let tracker = Tracker::new(api, TokenSource::Header);
    let service = StreamableHttpService::new(
        move || Ok(tracker.clone()),
        Arc::new(LocalSessionManager::default()),
        StreamableHttpServerConfig::default().enforce_origin_validation(),
    );
    let listener =
        TcpListener::bind(address).await.with_context(|| format!("cannot listen on {address}"))?;
    eprintln!("tracker: serving on http://{}/mcp", listener.local_addr()?);
    axum::serve(listener, axum::Router::new().route_service("/mcp", service)).await?;
    Ok(())
}

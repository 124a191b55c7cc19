//! `find_rules` on tower-mcp and on turbomcp. The benchmark builds and starts this program.

mod tower;
mod turbo;

#[tokio::main]
async fn main() -> anyhow::Result<()> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["serve", "tower-mcp", "stdio"] => tower::stdio().await,
        ["serve", "tower-mcp", "http"] => tower::http().await,
        ["serve", "turbomcp", "stdio"] => turbo::stdio().await,
        ["serve", "turbomcp", "http"] => turbo::http().await,
        _ => anyhow::bail!("usage: other-sdks serve tower-mcp|turbomcp stdio|http"),
    }
}

//! The servers that the benchmark starts as children of itself: `bench serve NAME TRANSPORT`.

pub mod arguments;
mod counted;
mod declared;
pub mod examples;
pub mod faulty;
mod plain;
pub mod twins;

use anyhow::{Result, bail};
use failure_first::{Access, Server, ToolSet};
use rmcp::{ServerHandler, ServiceExt};
use tokio::net::{TcpListener, TcpStream};

use self::twins::tracker::Tracker;
use self::twins::workspace::Workspace;

/// Every server, the other SDKs' too, runs on tokio's default multi-threaded runtime.
#[tokio::main]
pub async fn serve(arguments: &[&str]) -> Result<()> {
    let server = match arguments {
        ["rmcp", "stdio"] => return plain::serve(rmcp::transport::io::stdio_pipes()).await,
        ["rmcp", "blocking-stdio"] => return plain::serve(rmcp::transport::io::stdio()).await,
        ["rmcp", "http"] => return Ok(workload::serve_http(plain::router()).await?),
        ["failure-first", "http"] => {
            return Ok(workload::serve_http(with(declared::tools()).into_router("/mcp")?).await?);
        }
        ["failure-first", "stdio"] => with(declared::tools()),
        ["policy", "stdio"] => with(declared::tools()).with_policy(|_, _| Access::Allow),
        ["arguments", "stdio"] => with(arguments::tools()),
        ["counted", "stdio"] => with(counted::tools()),
        ["rules-search", "stdio"] => rules_search::server(rules_search::SAMPLES),
        ["tracker", "stdio"] => examples::tracker()?,
        ["tracker-twin", "stdio"] => return serve_twin(Tracker).await,
        ["workspace", "stdio"] => examples::workspace()?,
        ["workspace-twin", "stdio"] => {
            return serve_twin(Workspace { root: examples::root()? }).await;
        }
        ["faulty", "stdio"] => capped()?,
        ["faulty", "http"] => return serve_alone(capped()?).await,
        _ => bail!("no server is {arguments:?}; `serve` is for the benchmark's own use"),
    };
    Ok(server.serve_stdio().await?)
}

async fn serve_twin(twin: impl ServerHandler) -> Result<()> {
    twin.serve(rmcp::transport::io::stdio()).await?.waiting().await?;
    Ok(())
}

fn capped() -> Result<Server> {
    faulty::cap_memory()?;
    Ok(with(faulty::tools()).with_tools(declared::tools()))
}

/// With `serve_http`, which has limits that a router lacks. Prints the port once it is open.
async fn serve_alone(server: Server) -> Result<()> {
    let address = TcpListener::bind("127.0.0.1:0").await?.local_addr()?;
    tokio::spawn(async move {
        while TcpStream::connect(address).await.is_err() {
            tokio::task::yield_now().await;
        }
        println!("{}", address.port());
    });
    Ok(server.serve_http(address).await?)
}

fn with(tools: ToolSet) -> Server {
    Server::new("bench", "1.0.0").with_tools(tools)
}

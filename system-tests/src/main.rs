//! The server that the system tests run. Its bodies wait for the test, and note what they did.

mod blocking;
mod plain;
mod stage;
mod tools;
mod traces;

use std::num::ParseIntError;
use std::path::PathBuf;
use std::time::Duration;

use axum::extract::Request;
use clap::Parser;
use failure_first::{Access, Caller, Http, Server, TaskStore};
use tokio::runtime::Builder;

/// Serves on stdio, unless told otherwise. Times are in milliseconds.
#[derive(Parser)]
struct Options {
    /// The directory with the gates and the journal.
    #[arg(long)]
    stage: PathBuf,
    /// Serves in an axum router on a free local port. The header x-caller names the caller.
    #[arg(long)]
    router: bool,
    /// Serves with `serve_http`.
    #[arg(long)]
    http: bool,
    /// Where --http listens.
    #[arg(long, default_value = "127.0.0.1:0")]
    address: String,
    /// Serves on stdio from a `current_thread` runtime, as over HTTP.
    #[arg(long)]
    current_thread: bool,
    /// Adds code that blocks in this place.
    #[arg(long)]
    blocking: Option<blocking::Place>,
    /// Wraps a plain rmcp server.
    #[arg(long)]
    wrap: bool,
    /// Keeps tasks at this URL.
    #[arg(long)]
    redis: Option<String>,
    /// The name of the server, which is in its keys.
    #[arg(long, default_value = "fixture")]
    name: String,
    /// Leaves out every tool that makes tasks.
    #[arg(long)]
    no_tasks: bool,
    /// Adds a tool for each shape of reply.
    #[arg(long)]
    shapes: bool,
    /// Adds a tool for each kind of stored reply.
    #[arg(long)]
    stored: bool,
    /// Adds tools that reply in plain form.
    #[arg(long)]
    plain: bool,
    /// Adds tools whose output is kept where it is cut.
    #[arg(long)]
    logs: bool,
    /// Adds tools that let a secret out in every way.
    #[arg(long)]
    leaks: bool,
    /// Adds tools that take large arguments.
    #[arg(long)]
    wide: bool,
    /// Has the user confirm every call.
    #[arg(long)]
    confirm: bool,
    #[arg(long)]
    confirmation_key: Option<String>,
    #[arg(long)]
    max_connections: Option<usize>,
    #[arg(long, value_parser = millis)]
    transfer_timeout: Option<Duration>,
    /// Installs a subscriber with this level.
    #[arg(long)]
    log: Option<tracing::Level>,
    /// Writes spans in the journal, and adds a tool that makes one.
    #[arg(long)]
    traces: bool,
    #[arg(long)]
    max_running: Option<usize>,
    /// In JSON.
    #[arg(long)]
    limits: Option<String>,
    #[arg(long)]
    max_values: Option<usize>,
    #[arg(long)]
    stdio_buffer: Option<usize>,
    #[arg(long)]
    capacity: Option<usize>,
    #[arg(long)]
    capacity_per_caller: Option<usize>,
    #[arg(long)]
    result_bytes: Option<u64>,
    #[arg(long)]
    result_bytes_per_caller: Option<u64>,
    #[arg(long, value_parser = millis)]
    retention: Option<Duration>,
    #[arg(long, value_parser = millis)]
    join_window: Option<Duration>,
    #[arg(long, value_parser = millis)]
    lease: Option<Duration>,
    #[arg(long, value_parser = millis)]
    grace: Option<Duration>,
}

fn millis(text: &str) -> Result<Duration, ParseIntError> {
    text.parse().map(Duration::from_millis)
}

fn main() -> anyhow::Result<()> {
    let options = Options::parse();
    let mut runtime = if options.current_thread || options.router || options.http {
        Builder::new_current_thread()
    } else {
        Builder::new_multi_thread()
    };
    // With one worker, a body that held up the protocol would show at once.
    runtime.worker_threads(1).enable_all().build()?.block_on(serve(options))
}

async fn serve(options: Options) -> anyhow::Result<()> {
    stage::set(&options.stage)?;
    if let Some(level) = options.log {
        tracing_subscriber::fmt().with_max_level(level).with_writer(std::io::stderr).init();
    }
    if options.traces {
        traces::install();
    }
    let server = server(&options)?;
    if options.router {
        let router = server.into_router("/mcp")?.layer(axum::middleware::map_request(identify));
        let router = router.layer(axum::middleware::from_fn(traces::span_if_asked));
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await?;
        eprintln!("serving on http://{}/mcp", listener.local_addr()?);
        axum::serve(listener, router).await?;
    } else if options.http {
        server.serve_http(&*options.address).await?;
    } else {
        server.serve_stdio().await?;
    }
    Ok(())
}

fn server(options: &Options) -> anyhow::Result<Server> {
    let mut store = options.redis.as_deref().map_or(Ok(TaskStore::memory()), TaskStore::redis)?;
    store = options.capacity.into_iter().fold(store, TaskStore::capacity);
    store = options.capacity_per_caller.into_iter().fold(store, TaskStore::capacity_per_caller);
    store = options.result_bytes.into_iter().fold(store, TaskStore::result_bytes);
    store =
        options.result_bytes_per_caller.into_iter().fold(store, TaskStore::result_bytes_per_caller);
    store = options.retention.into_iter().fold(store, TaskStore::retention);
    store = options.join_window.into_iter().fold(store, TaskStore::join_window);
    store = options.lease.into_iter().fold(store, TaskStore::lease);

    let mut server = Server::new(&options.name, "1.0.0").with_task_store(store);
    server = options.max_running.into_iter().fold(server, Server::with_max_running);
    if let Some(limits) = &options.limits {
        server = server.with_limits(serde_json::from_str(limits)?);
    }
    server = options.grace.into_iter().fold(server, Server::with_shutdown_grace);
    server = options.max_values.into_iter().fold(server, Server::with_max_argument_values);
    server = options.stdio_buffer.into_iter().fold(server, Server::with_max_stdio_buffer_bytes);
    if options.wide {
        server = server.with_tools(tools::wide::all());
    }
    let http = options.max_connections.into_iter().fold(Http::new(), Http::max_connections);
    server =
        server.with_http(options.transfer_timeout.into_iter().fold(http, Http::transfer_timeout));
    server = options.confirmation_key.iter().fold(server, Server::with_confirmation_key);
    if options.confirm {
        server = server.with_policy(|_, _| Access::Confirm);
    }
    if options.wrap {
        server = server.wrapping(plain::Plain);
    }
    if let Some(place) = options.blocking {
        server = blocking::add_to(server, place)?;
    }
    if options.shapes {
        server = server.with_tools(tools::shapes::all());
    }
    if options.plain {
        server = server.with_tools(tools::plain::all());
    }
    if options.stored {
        server = server.with_tools(tools::stored::all());
    }
    if options.leaks {
        server = server.with_tools(tools::leaks::all());
    }
    if options.traces {
        server = server.with_tools(failure_first::tools![traces::traced]);
    }
    if options.logs {
        server = server.with_tools(tools::logs::all());
    }
    server = server.with_tools(tools::cancelling());
    Ok(if options.no_tasks { server } else { server.with_tools(tools::continuing()) })
}

async fn identify(mut request: Request) -> Request {
    let name = request.headers().get("x-caller").and_then(|name| name.to_str().ok());
    if let Some(caller) = name.map(Caller::new) {
        request.extensions_mut().insert(caller);
    }
    request
}

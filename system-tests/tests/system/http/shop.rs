//! A small server, mounted in an axum application that knows its users.

use std::net::SocketAddr;
use std::sync::Arc;

use axum::Router;
use axum::extract::Request;
use axum::middleware::map_request;
use axum::routing::get;
use failure_first::prelude::*;
use failure_first::{Caller, Handle};
use serde_json::Value;
use tokio::net::TcpListener;
use tokio::runtime::{self, Runtime};
use tokio::sync::{Notify, Semaphore, watch};
use tokio::task::JoinHandle;

use crate::rig::{Client, Exchange, PATIENCE, Revision, eventually};

/// How many bodies have got how far.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Tally {
    pub started: usize,
    pub finished: usize,
    pub dropped: usize,
}

struct Counter {
    tally: watch::Sender<Tally>,
    gate: Arc<Semaphore>,
    fetches: Arc<Semaphore>,
}

struct Visit<'a>(&'a watch::Sender<Tally>);

impl Drop for Visit<'_> {
    fn drop(&mut self) {
        self.0.send_modify(|tally| tally.dropped += 1);
    }
}

#[toolbox]
impl Counter {
    /// Gives the caller's id.
    #[failure_first_tool(
        effect(read_only),
        timeout(cancel, after = "45s"),
        truncate(max_bytes = 512)
    )]
    async fn who(&self, context: Context) -> Json<Option<String>> {
        Json(context.caller().id().map(str::to_owned))
    }

    /// Gives the size of any JSON.
    #[failure_first_tool(
        effect(read_only),
        timeout(cancel, after = "45s"),
        truncate(max_bytes = 512)
    )]
    async fn weigh(
        &self,
        /// What to weigh.
        #[bounds(max_bytes = 10_000_000)]
        goods: Value,
    ) -> usize {
        self.tally.send_modify(|tally| tally.started += 1);
        goods.to_string().len()
    }

    /// Gives a long text.
    #[failure_first_tool(
        effect(read_only),
        timeout(cancel, after = "45s"),
        truncate(max_bytes = 2_000_000)
    )]
    async fn catalogue(&self) -> String {
        "x".repeat(1_000_000)
    }

    /// Gives its label once it may. It blocks, so no cancel stops it.
    #[failure_first_tool(
        effect(read_only),
        timeout(cancel, after = "10m"),
        truncate(max_bytes = 512)
    )]
    fn fetch(
        &self,
        /// What to give.
        #[bounds(min_len = 1, max_len = 100_000)]
        label: String,
        _never_checked: Context,
    ) -> String {
        self.tally.send_modify(|tally| tally.started += 1);
        eventually("a turn", || self.fetches.try_acquire().ok()).forget();
        self.tally.send_modify(|tally| tally.finished += 1);
        label.chars().take(10).collect()
    }

    /// Refunds an order.
    #[failure_first_tool(
        effect(destructive),
        timeout(cancel, after = "45s"),
        truncate(max_bytes = 512)
    )]
    async fn refund(
        &self,
        /// The order's number.
        #[bounds(min = 1, max = 1000)]
        order: u32,
    ) -> u32 {
        self.tally.send_modify(|tally| tally.started += 1);
        order
    }

    /// Waits to be served. Its deadline is far past the patience of the tests.
    #[failure_first_tool(
        effect(read_only),
        timeout(cancel, after = "10m"),
        truncate(max_bytes = 512)
    )]
    async fn queue(&self, context: Context) -> String {
        self.wait(&context).await
    }

    /// Waits to be served, as a task.
    #[failure_first_tool(
        effect(additive),
        timeout(async, max_run = "10m"),
        truncate(max_bytes = 512)
    )]
    async fn order(
        &self,
        /// Whether the goods exist.
        #[bounds(default = true)]
        in_stock: bool,
        context: Context,
    ) -> Result<String, Failure> {
        let served = self.wait(&context).await;
        in_stock.then_some(served).ok_or_else(|| Failure::not_found("sold out", "Order another."))
    }

    async fn wait(&self, context: &Context) -> String {
        let _visit = Visit(&self.tally);
        context.progress(1, 2, "waiting");
        self.tally.send_modify(|tally| tally.started += 1);
        self.gate.acquire().await.unwrap().forget();
        self.tally.send_modify(|tally| tally.finished += 1);
        "served".to_owned()
    }
}

pub struct Shop {
    pub handle: Handle,
    address: SocketAddr,
    tally: watch::Receiver<Tally>,
    gate: Arc<Semaphore>,
    fetches: Arc<Semaphore>,
    closing: Arc<Notify>,
    serving: JoinHandle<std::io::Result<()>>,
    runtime: Runtime,
}

impl Shop {
    pub fn open(configure: impl FnOnce(Server) -> Server) -> Self {
        Self::open_in(configure, |mcp| {
            Router::new()
                .route("/health", get(async || "well"))
                .merge(mcp.layer(map_request(identify)))
        })
    }

    /// `mount` makes the application from the router of `/mcp`.
    pub fn open_in(
        configure: impl FnOnce(Server) -> Server,
        mount: impl FnOnce(Router) -> Router,
    ) -> Self {
        let (sender, tally) = watch::channel(Tally::default());
        let gate = Arc::new(Semaphore::new(0));
        let fetches = Arc::new(Semaphore::new(0));
        let counter = Counter { tally: sender, gate: gate.clone(), fetches: fetches.clone() };
        let tools = Counter::tools(counter);
        let server = configure(Server::new("shop", "1.0.0").with_tools(tools));
        let handle = server.handle();
        let app = mount(server.into_router("/mcp").unwrap());

        let runtime = runtime();
        let listener = runtime.block_on(TcpListener::bind("127.0.0.1:0")).unwrap();
        let address = listener.local_addr().unwrap();
        let closing = Arc::new(Notify::new());
        let closed = closing.clone().notified_owned();
        let serving = axum::serve(listener, app).with_graceful_shutdown(closed);
        let serving = runtime.spawn(serving.into_future());
        Self { handle, address, tally, gate, fetches, closing, serving, runtime }
    }

    /// A client that has not connected yet.
    pub fn client(&self, revision: Revision) -> Client {
        Client::over_http(self.address, revision)
    }

    pub fn tally(&self) -> Tally {
        *self.tally.borrow()
    }

    #[track_caller]
    pub fn until(&self, holds: impl Fn(&Tally) -> bool) -> Tally {
        eventually("the bodies", || Some(self.tally()).filter(&holds))
    }

    /// Lets one waiting body finish.
    pub fn serve_one(&self) {
        self.gate.add_permits(1);
    }

    /// Lets one body of `fetch` finish.
    pub fn let_one_fetch(&self) {
        self.fetches.add_permits(1);
    }

    /// Begins a shutdown, runs `meanwhile`, and waits for the shutdown to end.
    pub fn shut_down_while(&self, meanwhile: impl FnOnce()) {
        let both = async { tokio::join!(biased; self.handle.shutdown(), async { meanwhile() }) };
        finish(&self.runtime, both);
    }

    /// Shuts down as an application would, and waits for axum to see every connection end.
    pub fn close(self) {
        finish(&self.runtime, self.handle.shutdown());
        self.closing.notify_one();
        finish(&self.runtime, self.serving).unwrap().unwrap();
    }
}

/// Opens the client's stream of notifications, and returns once the shop watches for changes.
///
/// rmcp acknowledges a subscription just before it hands it to the server, so a change in that
/// instant is not announced. The shop has one thread, so it is over when another request is answered.
pub fn listen(client: &Client) -> Exchange {
    let stream = client.listen();
    assert!(client.has_tool("who"));
    stream
}

/// A runtime that serves on a thread of its own, while the test's thread waits for a response.
pub fn runtime() -> Runtime {
    runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build().unwrap()
}

/// Waits for `future`, and turns a hang into a failure.
#[track_caller]
pub fn finish<F: Future>(runtime: &Runtime, future: F) -> F::Output {
    let limited = async { tokio::time::timeout(PATIENCE, future).await };
    runtime.block_on(limited).expect("it ends in time")
}

async fn identify(mut request: Request) -> Request {
    let name = request.headers().get("x-caller").and_then(|name| name.to_str().ok());
    let caller = name.map(|name| match name {
        "owner" => Caller::new(name).with_role("manager"),
        _ => Caller::new(name),
    });
    if let Some(caller) = caller {
        request.extensions_mut().insert(caller);
    }
    request
}

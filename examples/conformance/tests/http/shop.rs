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
use tokio::sync::{Notify, Semaphore, watch};
use tokio::task::JoinHandle;

use crate::client::Client;
use crate::soon;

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
    pub address: SocketAddr,
    pub handle: Handle,
    tally: watch::Receiver<Tally>,
    gate: Arc<Semaphore>,
    closing: Arc<Notify>,
    serving: JoinHandle<std::io::Result<()>>,
}

impl Shop {
    pub async fn open(configure: impl FnOnce(Server) -> Server) -> Self {
        let ((sender, tally), gate) =
            (watch::channel(Tally::default()), Arc::new(Semaphore::new(0)));
        let tools = Counter::tools(Counter { tally: sender, gate: gate.clone() });
        let server = configure(Server::new("shop", "1.0.0").with_tools(tools));
        let handle = server.handle();
        let app = Router::new()
            .route("/health", get(async || "well"))
            .merge(server.into_router("/mcp").unwrap().layer(map_request(identify)));

        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let (address, closing) = (listener.local_addr().unwrap(), Arc::new(Notify::new()));
        let serving =
            axum::serve(listener, app).with_graceful_shutdown(closing.clone().notified_owned());
        Self { address, handle, tally, gate, closing, serving: tokio::spawn(serving.into_future()) }
    }

    pub fn client(&self, revision: &'static str) -> Client {
        Client::new(self.address, revision)
    }

    pub fn tally(&self) -> Tally {
        *self.tally.borrow()
    }

    pub async fn until(&self, holds: impl FnMut(&Tally) -> bool) -> Tally {
        *soon(self.tally.clone().wait_for(holds)).await.unwrap()
    }

    /// Lets one waiting body finish.
    pub fn serve_one(&self) {
        self.gate.add_permits(1);
    }

    /// Shuts down as an application would, and waits for axum to see every connection end.
    pub async fn close(self) {
        self.handle.shutdown().await;
        self.closing.notify_one();
        soon(self.serving).await.unwrap().unwrap();
    }
}

async fn identify(mut request: Request) -> Request {
    let token = request.headers().get("authorization").and_then(|value| value.to_str().ok());
    let caller = token.and_then(|token| token.strip_prefix("Bearer ")).map(|name| match name {
        "owner" => Caller::new(name).with_role("manager"),
        _ => Caller::new(name),
    });
    if let Some(caller) = caller {
        request.extensions_mut().insert(caller);
    }
    request
}

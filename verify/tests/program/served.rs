//! HTTP servers on loopback, each of which lasts as long as its test.

use std::net::{SocketAddr, TcpStream};
use std::sync::{Arc, Mutex};

use axum::Router;
use axum::extract::Request;
use axum::middleware::map_request;
use failure_first::Server;
use http::{HeaderMap, Method};
use rmcp::transport::streamable_http_server::session::local::LocalSessionManager;
use rmcp::transport::{StreamableHttpServerConfig, StreamableHttpService};
use tokio::net::TcpListener;
use tokio::runtime::Runtime;

use crate::run::wait_until;
use crate::tools::Plain;

pub struct Served {
    pub address: SocketAddr,
    pub runtime: Runtime,
    requests: Arc<Mutex<Vec<(Method, HeaderMap)>>>,
}

impl Served {
    /// Serves `router`, and keeps the head of each request.
    pub fn router(router: Router) -> Self {
        let (served, listener) = Self::listen();
        let requests = served.requests.clone();
        let router = router.layer(map_request(move |request: Request| {
            requests.lock().unwrap().push((request.method().clone(), request.headers().clone()));
            async { request }
        }));
        served.runtime.spawn(axum::serve(listener, router).into_future());
        served
    }

    /// Through `serve_http`, so its requests are not kept.
    pub fn ours(server: Server) -> Self {
        let (served, listener) = Self::listen();
        drop(listener);
        served.runtime.spawn(server.serve_http(served.address));
        wait_until(|| TcpStream::connect(served.address).is_ok());
        served
    }

    pub fn plain(config: StreamableHttpServerConfig) -> Self {
        let sessions = Arc::new(LocalSessionManager::default());
        let service = StreamableHttpService::new(|| Ok(Plain), sessions, config);
        Self::router(Router::new().nest_service("/mcp", service))
    }

    /// A port, with nothing behind it yet.
    pub fn listen() -> (Self, TcpListener) {
        let runtime = Runtime::new().unwrap();
        let listener = runtime.block_on(TcpListener::bind("127.0.0.1:0")).unwrap();
        let address = listener.local_addr().unwrap();
        (Self { address, runtime, requests: Arc::default() }, listener)
    }

    pub fn url(&self) -> String {
        format!("http://{}/mcp", self.address)
    }

    /// Each request so far: its method, and then its value of `header` if it has one.
    pub fn requests(&self, header: &str) -> Vec<String> {
        let describe = |(method, headers): &(Method, HeaderMap)| match headers.get(header) {
            Some(value) => format!("{method} {}", value.to_str().unwrap()),
            None => method.to_string(),
        };
        self.requests.lock().unwrap().iter().map(describe).collect()
    }
}

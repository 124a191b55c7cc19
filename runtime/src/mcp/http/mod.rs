//! Streamable HTTP, alone or inside an axum router.

mod accept;
mod admission;
mod allowed;
mod arguments;
mod endpoint;
mod holding;
mod limits;
mod listener;
mod refusal;
mod seal;
mod sessions;
mod slots;
mod socket;
mod verbatim;

pub use allowed::Http;

use std::net::IpAddr;
use std::sync::Arc;

use axum::extract::Request;
use axum::handler::HandlerWithoutStateExt;
use axum::middleware::{Next, from_fn};
use axum::routing::{MethodRouter, any_service};
use tokio::net::{TcpListener, ToSocketAddrs};
use tokio::time::timeout;
use tokio_util::task::AbortOnDropHandle;

use self::endpoint::{Endpoint, FLUSH};
use self::refusal::Refusal;
use super::Server;
use super::serving::{HangUp, log_start, take_charge};
use crate::error::Error;

impl Server {
    /// Sets which hosts and origins are allowed over HTTP, and the limits there.
    pub fn with_http(mut self, http: Http) -> Self {
        self.settings_mut().http = http;
        self
    }

    /// Serves at `/mcp` until SIGTERM, SIGINT or a [shutdown](crate::Handle::shutdown).
    /// Callers are anonymous; to know them, use [`into_router`](Self::into_router).
    pub async fn serve_http(mut self, address: impl ToSocketAddrs) -> Result<(), Error> {
        self.check()?;
        self.settings.http.check()?;
        let cannot = |error| {
            Error::new(format_args!(
                "cannot listen: {error}; check the address, or pick another port"
            ))
        };
        let listener = TcpListener::bind(address).await.map_err(cannot)?;
        let _listening = take_charge(&mut self, HangUp::IsLeftAlone)?;
        serve(&self, listener).await
    }

    /// A router that serves at `path`, to merge into your own and put behind your middleware.
    /// That is also where a request gets its [`Caller`](crate::Caller). A session belongs to the
    /// caller who opened it, and is unknown to any other.
    ///
    /// It also serves at `path` with a slash after it, unless your router has a handler there.
    ///
    /// Call [`Handle::shutdown`](crate::Handle::shutdown) when your server stops. It also ends the
    /// event streams, which axum's graceful shutdown would wait for.
    ///
    /// ```
    /// use axum::extract::Request;
    /// use failure_first::{Caller, Server};
    ///
    /// async fn identify(mut request: Request) -> Request {
    ///     // Check the request's token here.
    ///     request.extensions_mut().insert(Caller::new("ada"));
    ///     request
    /// }
    ///
    /// let mcp = Server::new("rules", "1.0.0").into_router("/mcp")?;
    /// let app: axum::Router = axum::Router::new().merge(mcp.layer(axum::middleware::map_request(identify)));
    /// # Ok::<(), failure_first::Error>(())
    /// ```
    pub fn into_router<S: Clone + Send + Sync + 'static>(
        self,
        path: &str,
    ) -> Result<axum::Router<S>, Error> {
        self.check()?;
        self.settings.http.check()?;
        if !path.starts_with('/') {
            return Err(Error::new(format_args!(
                "the path {path:?} must start with a slash, as in \"/mcp\""
            )));
        }
        log_start(&self, path);
        Ok(router(&self, path, &self.settings.http))
    }
}

async fn serve(server: &Server, listener: TcpListener) -> Result<(), Error> {
    let shutdown = &server.dispatcher.shutdown;
    let address = listener.local_addr().map_err(Error::new)?;
    // The address in the log must work as a `Host`. That is safe, as DNS rebinding needs a name.
    let http = server.settings.http.clone();
    let http = match address.ip() {
        ip if ip.is_unspecified() => http,
        IpAddr::V4(ip) => http.allow_host(ip.to_string()),
        IpAddr::V6(ip) => http.allow_host(format!("[{ip}]")),
    };
    log_start(server, format_args!("http://{address}/mcp"));
    let router = router(server, "/mcp", &http).fallback(async || Refusal::WrongPath);
    let serving = listener::serve(listener, router, http.limits, shutdown.begun.clone());
    let serving = AbortOnDropHandle::new(tokio::spawn(serving));

    shutdown.begun.cancelled().await;
    shutdown.drain(server.settings.shutdown_grace).await;
    // By then the streams have been ended, and only a client that has stalled is left.
    _ = timeout(4 * FLUSH, serving).await;
    Ok(())
}

/// The endpoint at `path`, and at `path` with a slash after it.
///
/// The application may have handlers of its own for the second, and axum panics when two claim one
/// method. So that route has no handler, and a layer answers in place of its 405. A fallback of the
/// router would not do, as the application's `route_layer` would not guard it.
fn router<S: Clone + Send + Sync + 'static>(
    server: &Server,
    path: &str,
    http: &Http,
) -> axum::Router<S> {
    let endpoint = Arc::new(Endpoint::new(server, http));
    let answer = move |request: Request| endpoint.clone().answer(request);
    let routes = axum::Router::new().route(path, any_service(answer.clone().into_service()));
    if path.ends_with('/') || path.contains("{*") {
        return routes;
    }
    let unclaimed = MethodRouter::new().layer(from_fn(move |request, _: Next| answer(request)));
    routes.route(&format!("{path}/"), unclaimed)
}

//! Streamable HTTP, alone or inside an axum router.

mod accept;
mod admission;
mod allowed;
mod arguments;
mod holding;
mod limits;
mod listener;
mod refusal;
mod seal;
mod sessions;
mod slots;
mod socket;

pub use allowed::Http;

use std::net::IpAddr;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use axum::extract::{Request, State};
use axum::middleware::{Next, from_fn, from_fn_with_state};
use axum::response::{IntoResponse, Response};
use axum::routing::{MethodRouter, any_service};
use rmcp::transport::{StreamableHttpServerConfig, StreamableHttpService};
use tokio::net::{TcpListener, ToSocketAddrs};
use tokio::time::{sleep, timeout};
use tokio_util::sync::CancellationToken;
use tokio_util::task::AbortOnDropHandle;

use self::admission::Admission;
use self::refusal::Refusal;
use self::seal::Seal;
use self::sessions::Sessions;
use super::Server;
use super::notify::NotifyUntil;
use super::serving::{HangUp, log_start, take_charge};
use crate::error::Error;
use crate::work::Shutdown;

/// Room for the rest of a request, so that arguments just past the limit get a reply that says so.
const ENVELOPE_BYTES: usize = 64 * 1024;

/// How long the last replies have to get out at shutdown.
const FLUSH: Duration = Duration::from_millis(500);

type Service = StreamableHttpService<Server, Sessions>;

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

fn router<S: Clone + Send + Sync + 'static>(
    server: &Server,
    path: &str,
    http: &Http,
) -> axum::Router<S> {
    if http.is_stateless {
        server.dispatcher.catalog.enable_all_on_demand();
    }
    let streams = CancellationToken::new();
    let max_body = server.dispatcher.argument_rules.size.bytes.saturating_add(ENVELOPE_BYTES);
    let config = StreamableHttpServerConfig::default()
        .with_allowed_hosts(http.hosts())
        .with_allowed_origins(http.origins())
        .with_max_request_body_bytes(max_body)
        .with_legacy_session_mode(!http.is_stateless)
        .with_json_response(true)
        .with_cancellation_token(streams.clone());
    let max_values = server.dispatcher.argument_rules.size.values;
    let per_caller = &server.dispatcher.max_running.per_caller;
    let sessions = Sessions::new(&http.limits, per_caller);
    let admission = Arc::new(Admission::new(&http.limits, per_caller, max_body, max_values));
    let set_aside = from_fn_with_state(server.clone(), arguments::set_aside);
    let server = server.clone();
    let ending = OnceLock::new();
    let factory = move || {
        // Not before the first request, as a router may be made where there is no runtime yet.
        ending.get_or_init(|| {
            let ending = end_at_shutdown(streams.clone(), server.dispatcher.shutdown.clone());
            AbortOnDropHandle::new(tokio::spawn(ending))
        });
        Ok(server.clone())
    };
    let service = Service::new(factory, Arc::new(sessions), config);
    let mut routes = routes(path, service);
    if http.is_stateless {
        routes = routes.route_layer(axum::Extension(NotifyUntil::never()));
    }
    #[cfg(feature = "opentelemetry")]
    let routes = routes
        .route_layer(axum::middleware::map_request(super::trace_parent::note_middleware_span));
    routes
        .route_layer(set_aside)
        .route_layer(from_fn_with_state(Seal::default(), seal::bind))
        .route_layer(from_fn(accept::negotiate))
        .route_layer(from_fn_with_state(admission, admission::admit))
}

/// `service` at `path`, and at `path` with a slash after it.
///
/// The application may have handlers of its own for the second, and axum panics when two claim one
/// method. So that route has no handler, and a layer answers in place of its 405. A fallback of the
/// router would not do, as the application's `route_layer` would not guard it.
fn routes<S: Clone + Send + Sync + 'static>(path: &str, service: Service) -> axum::Router<S> {
    async fn answer(State(service): State<Service>, request: Request, _: Next) -> Response {
        service.handle(request).await.into_response()
    }

    let routes = axum::Router::new().route(path, any_service(service.clone()));
    if path.ends_with('/') || path.contains("{*") {
        return routes;
    }
    let unclaimed = MethodRouter::new().layer(from_fn_with_state(service, answer));
    routes.route(&format!("{path}/"), unclaimed)
}

/// Ends the sessions' event streams, which would otherwise stay open. Replies travel on such
/// streams too, so it waits for the work first.
async fn end_at_shutdown(streams: CancellationToken, shutdown: Arc<Shutdown>) {
    shutdown.begun.cancelled().await;
    tokio::select! {
        () = shutdown.unfinished.wait() => {}
        () = shutdown.halted() => {}
    }
    _ = timeout(2 * FLUSH, shutdown.unfinished.wait()).await;
    sleep(FLUSH).await;
    streams.cancel();
}

//! Streamable HTTP, alone or inside an axum router.

mod allowed;
mod arguments;
mod sessions;

pub use allowed::Http;

use std::net::IpAddr;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use axum::middleware::from_fn_with_state;
use axum::serve::ListenerExt;
use rmcp::transport::streamable_http_server::session::local::LocalSessionManager;
use rmcp::transport::{StreamableHttpServerConfig, StreamableHttpService};
use tokio::net::{TcpListener, ToSocketAddrs};
use tokio::time::{sleep, timeout};
use tokio_util::sync::CancellationToken;
use tokio_util::task::AbortOnDropHandle;

use self::sessions::Seal;
use super::Server;
use super::serving::{HangUp, log_start, take_charge};
use crate::error::Error;
use crate::work::Shutdown;

/// Room for the rest of a request, so that arguments just past the limit get a reply that says so.
const ENVELOPE_BYTES: usize = 64 * 1024;

/// How long the last replies have to get out at shutdown.
const FLUSH: Duration = Duration::from_millis(500);

impl Server {
    /// Sets which hosts and origins are allowed over HTTP.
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
    // Without this, the second write of a streamed reply waits for a delayed ACK.
    let listener = listener.tap_io(|stream| _ = stream.set_nodelay(true));
    let serving = axum::serve(listener, router(server, "/mcp", &http))
        .with_graceful_shutdown(shutdown.begun.clone().cancelled_owned());
    let serving = AbortOnDropHandle::new(tokio::spawn(serving.into_future()));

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
    let streams = CancellationToken::new();
    let max_body = server.dispatcher.argument_rules.size.bytes.saturating_add(ENVELOPE_BYTES);
    let config = StreamableHttpServerConfig::default()
        .with_allowed_hosts(http.hosts())
        .with_allowed_origins(http.origins())
        .with_max_request_body_bytes(max_body)
        .with_legacy_session_mode(!http.is_stateless)
        .with_json_response(true)
        .with_cancellation_token(streams.clone());
    let for_bodies = (server.clone(), max_body);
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
    let service =
        StreamableHttpService::new(factory, Arc::<LocalSessionManager>::default(), config);
    axum::Router::new()
        .route_service(path, service)
        .route_layer(from_fn_with_state(for_bodies, arguments::set_aside))
        .route_layer(from_fn_with_state(Seal::default(), sessions::bind))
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

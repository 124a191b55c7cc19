//! Streamable HTTP, alone or inside an axum router.

use std::sync::Arc;
use std::time::Duration;

use axum::serve::ListenerExt;
use rmcp::transport::streamable_http_server::session::local::LocalSessionManager;
use rmcp::transport::{StreamableHttpServerConfig, StreamableHttpService};
use tokio::net::{TcpListener, ToSocketAddrs};
use tokio_util::sync::CancellationToken;

use super::Server;
use crate::error::Error;

const LOOPBACK: [&str; 3] = ["localhost", "127.0.0.1", "[::1]"];

/// Room for the rest of a request, so that arguments just past the limit get a reply that says so.
const ENVELOPE_BYTES: usize = 64 * 1024;

/// How long the last replies have to get out at shutdown.
const FLUSH: Duration = Duration::from_millis(500);

/// Which `Host` and `Origin` headers a server takes. Any other gets 403.
///
/// Loopback names are always allowed, and by default nothing else is, so that a web page cannot
/// reach a local server by DNS rebinding. A request without `Origin` is not from a page, and passes.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Http {
    hosts: Vec<String>,
    origins: Vec<String>,
    is_stateless: bool,
}

impl Http {
    /// Loopback only.
    pub fn new() -> Self {
        Self::default()
    }

    /// Allows a `Host`, such as `mcp.example.com` or `mcp.example.com:8443`.
    pub fn allow_host(mut self, host: impl Into<String>) -> Self {
        self.hosts.push(host.into());
        self
    }

    /// Allows an `Origin`, such as `https://app.example.com`. Without a port it means the scheme's
    /// own; `:*` means any.
    pub fn allow_origin(mut self, origin: impl Into<String>) -> Self {
        let origin = origin.into();
        let origin = origin.trim_end_matches('/');
        let has_port = origin
            .rsplit_once(':')
            .is_some_and(|(_, end)| end == "*" || end.parse::<u16>().is_ok());
        let port = match origin.split_once("://") {
            Some(("https", _)) if !has_port => ":443",
            Some(("http", _)) if !has_port => ":80",
            _ => "",
        };
        self.origins.push(format!("{origin}{port}"));
        self
    }

    /// Keeps no sessions for clients of the older revision, so that any replica can take any
    /// request. Those clients then get no `list_changed`, and cannot be asked for confirmation.
    pub fn stateless(mut self) -> Self {
        self.is_stateless = true;
        self
    }
}

impl Server {
    /// Sets which hosts and origins are allowed over HTTP.
    pub fn with_http(self, http: Http) -> Self {
        self.with(|settings| settings.http = http)
    }

    /// Serves at `/mcp` until SIGTERM, SIGINT or a [shutdown](crate::Handle::shutdown).
    /// Callers are anonymous; to know them, use [`into_router`](Self::into_router).
    pub async fn serve_http(self, address: impl ToSocketAddrs) -> Result<(), Error> {
        self.check()?;
        let cannot = |error| {
            Error::new(format_args!(
                "cannot listen: {error}; check the address, or pick another port"
            ))
        };
        let listener = TcpListener::bind(address).await.map_err(cannot)?;
        self.serve_listener(listener).await
    }

    async fn serve_listener(self, listener: TcpListener) -> Result<(), Error> {
        let (leave, sessions) = (self.asked_to_leave()?, CancellationToken::new());
        let address = listener.local_addr().map_err(Error::new)?;
        self.announce_start(format_args!("http://{address}/mcp"));
        // Without this, the second write of a streamed reply waits for a delayed ACK.
        let listener = listener.tap_io(|stream| _ = stream.set_nodelay(true));
        let serving = axum::serve(listener, self.router("/mcp", sessions.clone()))
            .with_graceful_shutdown(self.live.leaving.clone().cancelled_owned());
        let mut serving = tokio::spawn(serving.into_future());

        leave.await;
        self.close();
        self.drain().await;
        // The event streams of sessions stay open until they are ended.
        if tokio::time::timeout(FLUSH, &mut serving).await.is_err() {
            sessions.cancel();
            serving.abort();
        }
        Ok(())
    }

    /// A router that serves at `path`, to merge into your own and put behind your middleware.
    /// That is also where a request gets its [`Caller`](crate::Caller).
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
        if !path.starts_with('/') {
            return Err(Error::new(format_args!(
                "the path {path:?} must start with a slash, as in \"/mcp\""
            )));
        }
        self.announce_start(format_args!("{path}"));
        Ok(self.router(path, CancellationToken::new()))
    }

    fn router<S: Clone + Send + Sync + 'static>(
        &self,
        path: &str,
        sessions: CancellationToken,
    ) -> axum::Router<S> {
        let Http { hosts, origins, is_stateless } = self.settings.http.clone();
        let local_origins =
            LOOPBACK.iter().flat_map(|host| ["http", "https"].map(|it| format!("{it}://{host}:*")));
        let config = StreamableHttpServerConfig::default()
            .with_allowed_hosts(LOOPBACK.map(String::from).into_iter().chain(hosts))
            .with_allowed_origins(local_origins.chain(origins))
            .with_max_request_body_bytes(
                self.settings.rules.limits.bytes.saturating_add(ENVELOPE_BYTES),
            )
            .with_legacy_session_mode(!is_stateless)
            .with_json_response(true)
            .with_cancellation_token(sessions);
        let server = self.clone();
        let service = StreamableHttpService::new(
            move || Ok(server.clone()),
            Arc::<LocalSessionManager>::default(),
            config,
        );
        axum::Router::new().route_service(path, service)
    }
}

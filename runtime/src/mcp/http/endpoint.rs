//! The way of one request, into rmcp's service and out of it.
//!
//! These steps are not axum's layers, as each layer copies all those inside it for every request.

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use axum::body::Body;
use axum::extract::Request;
use axum::response::Response;
use http::Method;
use rmcp::transport::{StreamableHttpServerConfig, StreamableHttpService};
use tokio::time::{sleep, timeout};
use tokio_util::sync::CancellationToken;
use tokio_util::task::AbortOnDropHandle;

use super::Http;
use super::accept::Accepted;
use super::admission::Admission;
use super::arguments::{self, Posted};
use super::holding::holding;
use super::refusal::Refusal;
use super::seal::Seal;
use super::sessions::Sessions;
use super::verbatim::Completion;
use crate::mcp::Server;
use crate::mcp::notify::NotifyUntil;
use crate::work::Shutdown;

/// Room for the rest of a request, so that arguments just past the limit get a reply that says so.
const ENVELOPE_BYTES: usize = 64 * 1024;

/// How long the last replies have to get out at shutdown.
pub(super) const FLUSH: Duration = Duration::from_millis(500);

pub(super) struct Endpoint {
    server: Server,
    admission: Admission,
    seal: Seal,
    service: StreamableHttpService<Server, Sessions>,
    is_stateless: bool,
}

impl Endpoint {
    pub(super) fn new(server: &Server, http: &Http) -> Self {
        if http.is_stateless {
            server.dispatcher.catalog.enable_all_on_demand();
        }
        let size = server.dispatcher.argument_rules.size;
        let max_body = size.bytes.saturating_add(ENVELOPE_BYTES);
        let per_caller = &server.dispatcher.max_running.per_caller;
        let streams = CancellationToken::new();
        let config = StreamableHttpServerConfig::default()
            .with_allowed_hosts(http.hosts())
            .with_allowed_origins(http.origins())
            .with_max_request_body_bytes(max_body)
            .with_legacy_session_mode(!http.is_stateless)
            .with_json_response(true)
            .with_cancellation_token(streams.clone());
        let sessions = Arc::new(Sessions::new(&http.limits, per_caller));
        Self {
            server: server.clone(),
            admission: Admission::new(&http.limits, per_caller, max_body, size.values),
            seal: Seal::default(),
            service: StreamableHttpService::new(factory(server.clone(), streams), sessions, config),
            is_stateless: http.is_stateless,
        }
    }

    pub(super) async fn answer(self: Arc<Self>, request: Request) -> Result<Response, Refusal> {
        let (mut parts, body) = request.into_parts();
        let (ticket, mut json) = self.admission.admit(&parts, body).await?;
        let accepted = Accepted::negotiate(&mut parts);
        self.seal.take_off(&mut parts.headers, &ticket.caller);
        let posted = match parts.method {
            Method::POST => arguments::prepare(&mut parts, &mut json, &self.server),
            _ => Posted::Other,
        };
        let completion = Completion::default();
        if let Posted::Call = posted {
            parts.extensions.insert(completion.verbatim());
        }
        if self.is_stateless {
            parts.extensions.insert(NotifyUntil::never());
        }
        #[cfg(feature = "opentelemetry")]
        crate::mcp::trace_parent::note_middleware_span(&mut parts);

        let request = Request::from_parts(parts, Body::from(json));
        let response = ticket.while_serving(Box::pin(self.service.handle(request))).await?;

        let response = arguments::reword_refusal(response.map(Body::new), posted).await;
        let mut response = completion.complete(response).await;
        self.seal.put_on(response.headers_mut(), &ticket.caller);
        Ok(holding(accepted.convert(response).await?, ticket))
    }
}

/// What rmcp calls for a handler: for each session, and for each request outside one.
fn factory(
    mut server: Server,
    streams: CancellationToken,
) -> impl Fn() -> std::io::Result<Server> + Send + Sync {
    server.settings_mut().is_on_http = true;
    let ending = OnceLock::new();
    move || {
        // Not before the first request, as a router may be made where there is no runtime yet.
        ending.get_or_init(|| {
            let ending = end_at_shutdown(streams.clone(), server.dispatcher.shutdown.clone());
            AbortOnDropHandle::new(tokio::spawn(ending))
        });
        Ok(server.clone())
    }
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

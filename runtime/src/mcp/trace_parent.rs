//! The trace that a call belongs to.
//!
//! MCP fixes the format as W3C Trace Context, so it is read whatever the global propagator is.
//! OpenTelemetry's own reader is in its SDK, which a library leaves to the application.

use http::request::Parts;
use opentelemetry::Context;
use opentelemetry::trace::{SpanContext, SpanId, TraceContextExt, TraceFlags, TraceId};
use tracing::Span;
use tracing_opentelemetry::OpenTelemetrySpanExt;

use super::RequestContext;

/// The longest `tracestate` that is passed on, which is the least that W3C asks for.
const MAX_STATE: usize = 512;

/// The span that the author's middleware made for an HTTP request. It is in the request's
/// extensions, as rmcp hands the request to another task.
#[derive(Clone)]
struct MiddlewareSpan(Context);

/// To be called inside the author's middleware.
#[cfg(feature = "http")]
pub(super) fn note_middleware_span(request: &mut Parts) {
    // The second is that of middleware which uses OpenTelemetry without `tracing`.
    let mut contexts = [Span::current().context(), Context::current()].into_iter();
    if let Some(context) = contexts.find(|context| context.span().span_context().is_valid()) {
        request.extensions.insert(MiddlewareSpan(context));
    }
}

/// Gives the span of a call its parent. It must not have been entered yet.
pub(super) fn set(span: &Span, request: &RequestContext) {
    if span.is_disabled() {
        return;
    }
    let over_http = request.extensions.get::<Parts>();
    let of_middleware = over_http.and_then(|http| http.extensions.get::<MiddlewareSpan>());
    let of_transport = match of_middleware {
        Some(MiddlewareSpan(context)) => Some(context.clone()),
        None => over_http.and_then(of_headers),
    };
    let meta = &request.meta;
    let of_meta = meta.get_traceparent().and_then(|parent| remote(parent, meta.get_tracestate()));
    let parent = match (of_meta, of_transport) {
        (Some(of_meta), Some(of_transport)) => {
            span.add_link(of_transport.span().span_context().clone());
            of_meta
        }
        (Some(parent), None) | (None, Some(parent)) => parent,
        (None, None) if is_in_rmcp_span() => Context::new(),
        (None, None) => return,
    };
    // It fails if the subscriber has no OpenTelemetry layer.
    _ = span.set_parent(parent);
}

/// rmcp has one span for a whole session. Under it, all calls would be one trace without an end.
fn is_in_rmcp_span() -> bool {
    Span::current().metadata().is_some_and(|span| span.target().starts_with("rmcp::"))
}

fn of_headers(request: &Parts) -> Option<Context> {
    let values = |name| request.headers.get_all(name).iter().filter_map(|it| it.to_str().ok());
    let [parent] = values("traceparent").collect::<Vec<_>>()[..] else { return None };
    remote(parent, Some(&values("tracestate").collect::<Vec<_>>().join(",")))
}

/// `None` if `parent` is malformed. A `state` that is malformed or too long is left out.
fn remote(parent: &str, state: Option<&str>) -> Option<Context> {
    let mut parts = parent.trim().split('-');
    let mut hex = |digits: usize| {
        let is_hex = |part: &str| part.bytes().all(|it| matches!(it, b'0'..=b'9' | b'a'..=b'f'));
        parts.next().filter(|part| part.len() == digits && is_hex(part))
    };
    let version = hex(2)?;
    let trace = TraceId::from_hex(hex(32)?).ok()?;
    let span = SpanId::from_hex(hex(16)?).ok()?;
    let flags = TraceFlags::new(u8::from_str_radix(hex(2)?, 16).ok()?) & TraceFlags::SAMPLED;
    // A later version may have more parts.
    if version == "ff" || (version == "00" && parts.next().is_some()) {
        return None;
    }
    let state = state.filter(|state| state.len() <= MAX_STATE).and_then(|state| state.parse().ok());
    let context = SpanContext::new(trace, span, flags, true, state.unwrap_or_default());
    context.is_valid().then(|| Context::new().with_remote_span_context(context))
}

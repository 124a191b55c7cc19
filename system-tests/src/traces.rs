//! Tracing through OpenTelemetry's SDK, into the journal.

use axum::extract::Request;
use axum::middleware::Next;
use axum::response::Response;
use failure_first::prelude::*;
use opentelemetry::trace::TracerProvider;
use opentelemetry_sdk::error::OTelSdkResult;
use opentelemetry_sdk::trace::{SdkTracerProvider, SpanData, SpanExporter};
use serde_json::{Map, json};
use tracing::{Instrument, Span, info_span};
use tracing_subscriber::filter::LevelFilter;
use tracing_subscriber::prelude::*;

use crate::stage;

/// Notes `span JSON` for each span that ends.
#[derive(Debug)]
struct Journal;

impl SpanExporter for Journal {
    async fn export(&self, spans: Vec<SpanData>) -> OTelSdkResult {
        for span in spans {
            let attributes = span.attributes.iter();
            let attributes = attributes.map(|it| (it.key.to_string(), it.value.to_string().into()));
            let links = span.links.iter().map(|link| link.span_context.span_id().to_string());
            let entry = json!({
                "name": span.name,
                "trace": span.span_context.trace_id().to_string(),
                "state": span.span_context.trace_state().header(),
                "id": span.span_context.span_id().to_string(),
                "parent": span.parent_span_id.to_string(),
                "links": links.collect::<Vec<_>>(),
                "attributes": attributes.collect::<Map<_, _>>(),
            });
            stage::note("span", entry);
        }
        Ok(())
    }
}

pub fn install() {
    let provider = SdkTracerProvider::builder().with_simple_exporter(Journal).build();
    let layer = tracing_opentelemetry::layer().with_tracer(provider.tracer("fixture"));
    let log = tracing_subscriber::fmt::layer().with_writer(std::io::stderr);
    tracing_subscriber::registry().with(LevelFilter::INFO).with(layer).with(log).init();
}

/// Middleware that makes a span for a request with the header x-span.
pub async fn span_if_asked(request: Request, next: Next) -> Response {
    let is_asked = request.headers().contains_key("x-span");
    let span = if is_asked { info_span!("middleware") } else { Span::none() };
    next.run(request).instrument(span).await
}

/// Makes a span.
#[failure_first_tool(effect(read_only), timeout(cancel, after = "10m"), truncate(max_bytes = 512))]
pub async fn traced() {
    tokio::task::yield_now().instrument(info_span!("body")).await;
}

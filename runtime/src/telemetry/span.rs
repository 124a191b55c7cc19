//! The span of a call, with the names of OpenTelemetry's conventions for MCP.
//!
//! `tracing-opentelemetry` reads the `otel.*` fields, and exports the others as attributes.

use std::fmt::Display;

use tracing::field::Empty;
use tracing::level_filters::LevelFilter;
use tracing::{Level, Span};

use super::{CallRecord, Channel, METHOD, OPERATION, Outcome, Status};
use crate::contract::text::one_line;

const TARGET: &str = "failure_first";

/// The longest id that is recorded, in bytes. A caller chooses them.
const MAX_ID: usize = 128;

/// False if no subscriber takes spans of this level.
pub(crate) fn may_be_enabled() -> bool {
    Level::INFO <= LevelFilter::current()
}

pub(crate) fn of_call(
    tool: Option<&str>,
    channel: Channel,
    request_id: &dyn Display,
    session_id: Option<&str>,
) -> Span {
    tracing::info_span!(
        target: TARGET,
        METHOD,
        otel.name = tool.map(|tool| format!("{METHOD} {tool}")),
        otel.kind = "server",
        mcp.method.name = METHOD,
        gen_ai.operation.name = OPERATION,
        gen_ai.tool.name = tool,
        jsonrpc.request.id = &*one_line(&request_id.to_string(), MAX_ID),
        mcp.session.id = session_id.map(|id| one_line(id, MAX_ID)).as_deref(),
        mcp.protocol.version = channel.revision,
        network.transport = channel.transport,
        otel.status_code = Empty,
        error.type = Empty,
        rpc.response.status_code = Empty,
        failure_first.code = Empty,
        failure_first.cut = Empty,
        failure_first.repaired = Empty,
        failure_first.refused = Empty,
        failure_first.incident = Empty,
        failure_first.work.code = Empty,
    )
}

pub(crate) fn note_answered(span: &Span, call: &CallRecord) {
    if span.is_disabled() {
        return;
    }
    span.record("failure_first.code", call.code());
    span.record("error.type", call.outcome.status.error_type().as_deref());
    if let Status::ProtocolError(code) = call.outcome.status {
        span.record("rpc.response.status_code", code.to_string());
    }
    span.record("failure_first.repaired", listed(call.repaired()));
    span.record("failure_first.refused", listed(call.refused().map(|(path, _)| path)));
    note_outcome(span, &call.outcome);
}

/// Adds to the current span, unless a filter has left the call without one.
pub(super) fn note_work_ended(outcome: &Outcome) {
    let span = Span::current();
    if span.metadata().is_some_and(|span| span.target() == TARGET) {
        span.record("failure_first.work.code", outcome.status.as_str());
        note_outcome(&span, outcome);
    }
}

/// It records only what went wrong, so the reply and the end of the work can come in either order.
fn note_outcome(span: &Span, outcome: &Outcome) {
    if outcome.status.error_type().is_some() {
        span.record("otel.status_code", "error");
    }
    if outcome.is_cut {
        span.record("failure_first.cut", true);
    }
    span.record("failure_first.incident", outcome.incident.as_deref());
}

/// The paths that name a field, each once and with commas between them, if there are any.
fn listed<'a>(paths: impl Iterator<Item = &'a str>) -> Option<String> {
    let mut paths: Vec<_> = paths.filter(|path| !path.is_empty()).collect();
    paths.sort_unstable();
    paths.dedup();
    (!paths.is_empty()).then(|| paths.join(","))
}

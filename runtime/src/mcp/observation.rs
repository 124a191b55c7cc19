//! Following one call from its request to its answer, for the log, the span, the metrics and the
//! author's observers.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use rmcp::model::{
    CallToolRequestParams, CallToolResponse, ContentBlock, ProtocolVersion, ResourceContents,
};
use tracing::Span;

use super::connection::caller_of;
use super::sent_arguments::SentArguments;
use super::{McpResult, RequestContext, Server, convert};
use crate::call::RegisteredTool;
use crate::contract::Field;
use crate::input::{Weight, declared_path};
use crate::output::Reply;
use crate::telemetry::{CallRecord, Channel, Outcome, Status, span};
use crate::work::{Caller, log, panics};

pub(super) type Observer = Arc<dyn Fn(&CallRecord) + Send + Sync>;

impl Server {
    /// Calls `observer` once for each call of a tool, when its reply is ready. Calls that were
    /// refused, that named no tool or that a wrapped handler answered are among them. Several
    /// observers are called in the order in which they were added.
    ///
    /// It runs before the reply is sent, on the thread that serves the request. So a slow one
    /// delays the reply and blocks that thread: hand slow work to a channel. If it panics, that is
    /// logged, and the reply is sent all the same.
    ///
    /// ```
    /// use failure_first::{CallRecord, Server};
    ///
    /// let server = Server::new("rules", "1.0.0").with_observer(|call: &CallRecord| {
    ///     for (field, code) in call.refused() {
    ///         tracing::info!(tool = call.tool(), field, %code, "an argument was refused");
    ///     }
    /// });
    /// ```
    pub fn with_observer(mut self, observer: impl Fn(&CallRecord) + Send + Sync + 'static) -> Self {
        self.settings_mut().observers.push(Arc::new(observer));
        self
    }
}

/// A call that has yet to be reported. It is reported once, if need be when this is dropped.
pub(super) struct Observation<'a> {
    server: &'a Server,
    /// As the caller sent it.
    name: &'a str,
    started: Instant,
    pub span: Span,
    /// For the dispatcher to leave the paths of its repairs in.
    pub repaired: OnceLock<Vec<String>>,
    /// `None` if nothing would read more of the call than the log has.
    request: Option<Request>,
    is_reported: bool,
}

/// What is kept of a request for its record.
struct Request {
    /// `None` unless the server has a tool of the name.
    name: Option<Arc<str>>,
    /// `None` for a wrapped tool too.
    tool: Option<Arc<RegisteredTool>>,
    caller: Caller,
    argument_bytes: Option<usize>,
    channel: Channel,
}

impl<'a> Observation<'a> {
    pub(super) fn begin(
        server: &'a Server,
        name: &'a str,
        params: &CallToolRequestParams,
        context: &RequestContext,
    ) -> Self {
        let started = Instant::now();
        let is_read = cfg!(feature = "opentelemetry")
            || !server.settings.observers.is_empty()
            || span::may_be_enabled();
        let request = is_read.then(|| Request::new(server, params, context));
        let span = request.as_ref().map_or_else(Span::none, |request| request.span(context));
        Self { server, name, started, span, repaired: OnceLock::new(), request, is_reported: false }
    }

    pub(super) fn outcome_of(&self, reply: &Reply) -> Outcome {
        Outcome::of(reply, self.request.as_ref().map(Request::parameters))
    }

    /// Reports the call, and returns its response.
    pub(super) fn answer(
        &mut self,
        outcome: Outcome,
        response: CallToolResponse,
    ) -> McpResult<CallToolResponse> {
        self.report(outcome, Some(&response));
        Ok(response)
    }

    /// The same for a response that is no reply of ours.
    pub(super) fn pass_on(
        &mut self,
        response: McpResult<CallToolResponse>,
    ) -> McpResult<CallToolResponse> {
        let status = match &response {
            Ok(CallToolResponse::Complete(result)) if result.is_error == Some(true) => {
                Status::WrappedError
            }
            Ok(_) => Status::WrappedOk,
            Err(error) => Status::ProtocolError(error.code.0),
        };
        self.report(status.into(), response.as_ref().ok());
        response
    }

    fn report(&mut self, outcome: Outcome, response: Option<&CallToolResponse>) {
        self.is_reported = true;
        let duration = self.started.elapsed();
        let Some(request) = self.request.take() else { return self.log(&outcome, duration) };
        let record = CallRecord {
            repaired: request.declared_paths(self.repaired.take().unwrap_or_default()),
            tool: request.name,
            caller: request.caller,
            outcome,
            duration,
            argument_bytes: request.argument_bytes,
            reply_bytes: response.and_then(content_bytes),
        };
        span::note_answered(&self.span, &record);
        if record.tool.is_some() {
            self.span.in_scope(|| self.log(&record.outcome, duration));
        } else {
            // The event has the caller's text, which would be exported with the span.
            self.log(&record.outcome, duration);
        }

        let _in_span = self.span.enter();
        #[cfg(feature = "opentelemetry")]
        crate::telemetry::metrics::call_answered(&record, request.channel);
        for observer in &self.server.settings.observers {
            if let Err(panic) = catch_unwind(AssertUnwindSafe(|| observer(&record))) {
                let failure = panics::to_failure(&*panic).logging("an observer failed".into());
                convert::redacted(failure, record.tool().unwrap_or("tools/call"));
            }
        }
    }

    fn log(&self, outcome: &Outcome, duration: Duration) {
        match outcome.status {
            Status::Ok => log::call(self.name, None, outcome.is_cut, duration),
            Status::Failed(code) => log::call(self.name, Some(code), outcome.is_cut, duration),
            other => log::passed_on(self.name, other.as_str(), duration),
        }
    }
}

impl Drop for Observation<'_> {
    fn drop(&mut self) {
        if !self.is_reported {
            self.report(Status::Dropped.into(), None);
        }
    }
}

impl Request {
    fn new(server: &Server, params: &CallToolRequestParams, context: &RequestContext) -> Self {
        let tool = server.dispatcher.catalog.get(&params.name);
        let name = match &tool {
            Some(tool) => Some(tool.name.clone()),
            None => server.wrapped.known_name(&params.name),
        };
        // It takes a walk of the arguments, and only an observer is told.
        let has_observer = !server.settings.observers.is_empty();
        Self {
            name,
            tool,
            caller: caller_of(context, &server.settings),
            argument_bytes: if has_observer { argument_bytes(params, context) } else { None },
            channel: channel_of(server, context),
        }
    }

    fn span(&self, context: &RequestContext) -> Span {
        let over_http = context.extensions.get::<http::request::Parts>();
        let session = over_http.and_then(|http| http.headers.get("mcp-session-id")?.to_str().ok());
        let span = span::of_call(self.name.as_deref(), self.channel, &context.id, session);
        #[cfg(feature = "opentelemetry")]
        super::trace_parent::set(&span, context);
        span
    }

    fn parameters(&self) -> &[Field] {
        self.tool.as_ref().map_or(&[], |tool| &tool.parameters.fields)
    }

    /// Each once.
    fn declared_paths(&self, mut paths: Vec<String>) -> Vec<String> {
        for path in &mut paths {
            *path = declared_path(self.parameters(), path);
        }
        paths.sort_unstable();
        paths.dedup();
        paths
    }
}

fn channel_of(server: &Server, context: &RequestContext) -> Channel {
    let sent = context.protocol_version();
    let known = ProtocolVersion::KNOWN_VERSIONS.iter().find(|known| sent.as_ref() == Some(known));
    let transport = if context.extensions.get::<http::request::Parts>().is_some() {
        Some("tcp")
    } else {
        server.settings.is_on_stdio.then_some("pipe")
    };
    Channel { revision: known.map(ProtocolVersion::as_str), transport }
}

fn argument_bytes(params: &CallToolRequestParams, context: &RequestContext) -> Option<usize> {
    let weight = match SentArguments::in_context(context) {
        Some(SentArguments(sent)) => Weight::of(sent.as_ref().ok()?),
        None => params.arguments.as_ref().map(Weight::of_object).unwrap_or_default(),
    };
    Some(weight.bytes)
}

fn content_bytes(response: &CallToolResponse) -> Option<usize> {
    let CallToolResponse::Complete(result) = response else { return None };
    let bytes = |block: &ContentBlock| match block {
        ContentBlock::Text(block) => block.text.len(),
        ContentBlock::Image(block) => block.data.len(),
        ContentBlock::Audio(block) => block.data.len(),
        ContentBlock::Resource(block) => match &block.resource {
            ResourceContents::TextResourceContents { text, .. } => text.len(),
            ResourceContents::BlobResourceContents { blob, .. } => blob.len(),
            _ => 0,
        },
        _ => 0,
    };
    Some(result.content.iter().map(bytes).sum())
}

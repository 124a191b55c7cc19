//! The transport: one JSON-RPC message on each line.
//!
//! rmcp's own drops a request that it cannot parse, one that nests too deep for example, and its
//! caller waits for ever. It also takes every request that comes, whether or not replies are read.
//! This one answers every request, and gives rmcp one only while there is room for it.

use std::io;
use std::sync::Arc;

use rmcp::RoleServer;
use rmcp::model::{ClientJsonRpcMessage, ErrorCode, ErrorData, ServerJsonRpcMessage};
use rmcp::transport::Transport;
use tokio::task::coop::consume_budget;
use tokio::time::Instant;

use super::backlog::Backlog;
use super::ending::Ending;
use super::guard::Input;
use super::in_flight::InFlight;
use super::outbox::Outbox;
use super::parse::{Parsed, parse};
use super::reader::{Line, Reader};
use crate::mcp::Server;
use crate::mcp::message::{Kind, Refusal, SHORT, cancelled_id, error_response, shorten};
use crate::work::log;

/// How many requests may be in flight beside the running calls: those that wait for a task or for
/// the user, subscriptions, and calls that are about to be told that the server is busy.
const SPARE_REQUESTS: usize = 256;

/// A longer notification waits its turn, and is not looked at to see whether it is a cancel.
const MAX_CANCEL: usize = 16 * 1024;

pub(super) struct Lines {
    server: Server,
    reader: Reader,
    /// When the end of the input was read. Lines from before it may still be in the backlog.
    ended_at: Option<Instant>,
    backlog: Backlog,
    in_flight: InFlight,
    /// Whether the server has made a request of the client.
    has_asked: bool,
    outbox: Arc<Outbox>,
    ending: Ending,
}

impl Lines {
    pub(super) fn new(server: Server, input: Input, outbox: Arc<Outbox>, ending: Ending) -> Self {
        Self {
            reader: Reader::new(input, server.dispatcher.argument_rules.size.bytes),
            server,
            ended_at: None,
            backlog: Backlog::default(),
            in_flight: InFlight::default(),
            has_asked: false,
            outbox,
            ending,
        }
    }

    fn max_bytes(&self) -> usize {
        self.server.settings.max_stdio_buffer_bytes
    }

    fn may_begin(&self, line: &Line) -> bool {
        let max_count =
            self.server.dispatcher.max_running.in_all.max.saturating_add(SPARE_REQUESTS);
        self.in_flight.count() < max_count
            && (line.kept_bytes() <= SHORT || self.in_flight.memory() <= self.max_bytes())
    }

    /// Waits for the next thing to happen. That may give a message for rmcp.
    async fn step(&mut self) -> Option<ClientJsonRpcMessage> {
        let is_output_full = self.outbox.is_full();
        let Some(first) = self.backlog.first() else {
            let line = self.reader.next().await;
            return self.arrived(line);
        };
        if !is_output_full && self.may_begin(first) {
            let line = self.backlog.pop()?;
            return self.serve(line);
        }
        let may_read = self.ended_at.is_none() && self.backlog.bytes() <= self.max_bytes();
        let is_ending = self.ended_at.is_some() && !self.ending.has_begun();
        let since = self.ended_at.unwrap_or_else(Instant::now);
        tokio::select! {
            line = self.reader.next(), if may_read => return self.arrived(line),
            () = self.outbox.room(), if is_output_full => {}
            // The grace period waits for the backlog, but only as long as that moves.
            () = self.outbox.stalled(since), if is_ending => {
                self.ending.begin();
            }
            // rmcp drops this future to send a reply, which is what makes room in flight.
            else => std::future::pending().await,
        }
        None
    }

    fn arrived(&mut self, line: Option<Line>) -> Option<ClientJsonRpcMessage> {
        let Some(line) = line else {
            self.ended_at = Some(Instant::now());
            return None;
        };
        let has_room = !self.outbox.is_full() && self.may_begin(&line);
        if has_room && self.backlog.first().is_none() {
            return self.serve(line);
        }
        // Requests in flight may be waiting for an answer or a cancel, so those go ahead.
        match line.kind() {
            Kind::Response(Some(_)) if self.has_asked => return self.serve(line),
            Kind::Notification if line.kept_bytes() <= MAX_CANCEL => {
                if let Ok(Parsed { mut message, .. }) =
                    parse(&mut line.clone(), &self.server, false)
                    && let Some(id) = cancelled_id(&mut message)
                {
                    self.backlog.cancel(id.clone(), line.kept_bytes());
                    self.in_flight.cancel(id);
                    return Some(message);
                }
            }
            _ => {}
        }
        self.backlog.push(line);
        None
    }

    /// The line's message, unless it is answered here.
    fn serve(&mut self, mut line: Line) -> Option<ClientJsonRpcMessage> {
        let Parsed { mut message, memory } = match parse(&mut line, &self.server, self.has_asked) {
            Ok(parsed) => parsed,
            Err(refusal) => return self.refuse(line.kind(), refusal.to_error()),
        };
        if let ClientJsonRpcMessage::Request(request) = &mut message {
            if self.in_flight.contains(&request.id) {
                let kind = Kind::Request(request.id.clone());
                return self.refuse(kind, Refusal::RepeatedId.to_error());
            }
            self.in_flight.begin(&mut request.id, memory);
        } else if let Some(id) = cancelled_id(&mut message) {
            self.in_flight.cancel(id);
        }
        Some(message)
    }

    /// Tells whoever waits: the client or, for an answer of the client's, the request that we made.
    fn refuse(&self, kind: Kind, error: ErrorData) -> Option<ClientJsonRpcMessage> {
        let id = match kind {
            Kind::Request(id) => Some(id),
            Kind::Response(id @ Some(_)) if self.has_asked => {
                return Some(ClientJsonRpcMessage::error(error, id));
            }
            Kind::Notification | Kind::Response(_) if error.code != ErrorCode::PARSE_ERROR => {
                log::error(format_args!(
                    "skipped a line of input that takes no answer: {}",
                    error.message
                ));
                return None;
            }
            _ => None,
        };
        self.outbox.queue_line(&error_response(id, &error));
        None
    }
}

impl Transport<RoleServer> for Lines {
    type Error = io::Error;

    /// A reply never waits, so that rmcp holds nothing for it. Whoever sends anything else waits
    /// while the outbox is full.
    fn send(
        &mut self,
        mut message: ServerJsonRpcMessage,
    ) -> impl Future<Output = io::Result<()>> + Send + 'static {
        self.in_flight.note_sent(&mut message);
        self.has_asked |= matches!(message, ServerJsonRpcMessage::Request(_));
        if let ServerJsonRpcMessage::Error(error) = &mut message
            && error.error.code == ErrorCode::UNSUPPORTED_PROTOCOL_VERSION
        {
            shorten(&mut error.error);
        }
        let is_reply =
            matches!(message, ServerJsonRpcMessage::Response(_) | ServerJsonRpcMessage::Error(_));
        let queued = self.outbox.queue(message);
        let outbox = self.outbox.clone();
        async move {
            outbox.write_what_fits();
            if !is_reply {
                outbox.room().await;
            }
            queued
        }
    }

    async fn receive(&mut self) -> Option<ClientJsonRpcMessage> {
        while self.ended_at.is_none() || self.backlog.first().is_some() {
            // One read can bring hundreds of lines, and their handlers need a turn.
            consume_budget().await;
            if let Some(message) = self.step().await {
                return Some(message);
            }
        }
        self.ending.wait(self.in_flight.count()).await;
        None
    }

    /// What is left to write is seen to by `serve_stdio`.
    async fn close(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Answers the requests that a shutdown has overtaken.
impl Drop for Lines {
    fn drop(&mut self) {
        let error = Refusal::ShutDown.to_error();
        while self.backlog.first().is_some() {
            if let Some(Kind::Request(id)) = self.backlog.pop().map(|line| line.kind()) {
                self.outbox.queue_line(&error_response(Some(id), &error));
            }
        }
    }
}

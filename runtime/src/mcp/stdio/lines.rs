//! One JSON-RPC message on each line.
//!
//! rmcp's own transport drops a request that it cannot parse, one that nests too deep for example,
//! and its caller waits for ever. This one answers it. It also reads `tools/call` straight into
//! rmcp's type, without trying every other kind of message first.

use std::io;
use std::sync::Arc;

use rmcp::RoleServer;
use rmcp::model::{
    CallToolRequest, CallToolRequestMethod, CallToolRequestParams, ClientJsonRpcMessage,
    ClientRequest, ErrorData, GetExtensions, JsonRpcVersion2_0, RequestId, ServerJsonRpcMessage,
};
use rmcp::transport::Transport;
use serde::Deserialize;
use tokio::io::{AsyncBufReadExt, BufReader};

use super::BUFFER;
use super::ending::Ending;
use super::guard::{Input, Output};
use super::outbox::Outbox;
use super::request_id::IdFinder;
use super::verbatim::Verbatim;
use crate::mcp::sent_arguments::SentArguments;
use crate::mcp::wording;
use crate::work::{STOP_GRACE, log};

/// The lowest limit on the length of a line, however small the limit on arguments. A line can also
/// hold the answer to a request of ours.
const MIN_MAX_LINE: usize = 16 << 20;

pub(super) struct Lines {
    input: BufReader<Input>,
    line: Vec<u8>,
    max_line: usize,
    /// Set while a line that is too long is being passed over.
    overlong: Option<IdFinder>,
    ending: Ending,
    outbox: Arc<Outbox>,
}

/// A `tools/call` request, and no other message.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ToolCall {
    #[serde(rename = "jsonrpc")]
    _version: JsonRpcVersion2_0,
    #[serde(rename = "method")]
    _method: CallToolRequestMethod,
    id: RequestId,
    params: CallToolRequestParams,
}

impl Lines {
    pub(super) fn new(input: Input, output: Output, max_arguments: usize, ending: Ending) -> Self {
        Self {
            input: BufReader::with_capacity(BUFFER, input),
            line: Vec::new(),
            // Escapes can make arguments several times as long on the wire.
            max_line: max_arguments.saturating_mul(4).max(MIN_MAX_LINE),
            overlong: None,
            ending,
            outbox: Arc::new(Outbox::new(output)),
        }
    }

    /// `false` at the end of the input. It can be dropped and called again without losing bytes.
    async fn read_line(&mut self) -> bool {
        loop {
            let Ok(available @ [_, ..]) = self.input.fill_buf().await else {
                return !self.line.is_empty() || self.overlong.is_some();
            };
            let end = memchr::memchr(b'\n', available);
            let piece = &available[..end.map_or(available.len(), |end| end + 1)];
            if self.overlong.is_some() || self.line.len() + piece.len() > self.max_line {
                let finder = self.overlong.get_or_insert_default();
                finder.feed(&std::mem::take(&mut self.line));
                finder.feed(piece);
            } else {
                self.line.extend_from_slice(piece);
            }
            let read = piece.len();
            self.input.consume(read);
            if end.is_some() {
                return true;
            }
        }
    }

    /// The message on the line or, if there is none, what is known of the line's id.
    fn parse(&mut self) -> Result<ClientJsonRpcMessage, IdFinder> {
        if let Some(finder) = self.overlong.take() {
            return Err(finder);
        }
        let line = self.line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&self.line);
        if let Ok(call) = serde_json::from_slice::<ToolCall>(line) {
            return Ok(call.into_message());
        }
        // rmcp's codec would log a line that it cannot parse, secrets and all.
        parse_other(line).ok_or_else(|| {
            let mut finder = IdFinder::default();
            finder.feed(line);
            finder
        })
    }
}

/// Any message but an ordinary call.
fn parse_other(line: &[u8]) -> Option<ClientJsonRpcMessage> {
    let message = serde_json::from_slice(line).ok()?;
    // This is what rmcp makes of a call whose params it cannot read.
    if let ClientJsonRpcMessage::Request(request) = &message
        && matches!(request.request, ClientRequest::CustomRequest(_))
        && let Some(call) = parse_call_with_sent_arguments(line)
    {
        return Some(call);
    }
    Some(message)
}

fn parse_call_with_sent_arguments(line: &[u8]) -> Option<ClientJsonRpcMessage> {
    let mut json = serde_json::from_slice(line).ok()?;
    let sent = SentArguments::take_from_message(&mut json)?;
    let mut message = serde_json::from_value(json).ok()?;
    if let ClientJsonRpcMessage::Request(request) = &mut message {
        request.request.extensions_mut().insert(sent);
    }
    Some(message)
}

impl ToolCall {
    fn into_message(mut self) -> ClientJsonRpcMessage {
        let meta = self.params.meta.take();
        let mut request = CallToolRequest::new(self.params);
        if let Some(meta) = meta {
            request.extensions.insert(meta);
        }
        request.extensions.insert(Verbatim);
        ClientJsonRpcMessage::request(ClientRequest::CallToolRequest(request), self.id)
    }
}

impl Transport<RoleServer> for Lines {
    type Error = io::Error;

    fn send(
        &mut self,
        message: ServerJsonRpcMessage,
    ) -> impl Future<Output = io::Result<()>> + Send + 'static {
        self.ending.note_sent(&message);
        let queued = self.outbox.queue(message);
        let outbox = self.outbox.clone();
        async move {
            queued?;
            outbox.flush().await
        }
    }

    async fn receive(&mut self) -> Option<ClientJsonRpcMessage> {
        while self.read_line().await {
            let is_blank = self.overlong.is_none() && self.line.trim_ascii().is_empty();
            let parsed = self.parse();
            self.line.clear();
            self.line.shrink_to(BUFFER);
            match parsed.map_err(IdFinder::finish) {
                Ok(message) => {
                    self.ending.note_received(&message);
                    return Some(message);
                }
                Err(None) if is_blank => {}
                Err(None) => log::error(format_args!(
                    "skipped a line of input that is no JSON-RPC message, and has no id to answer"
                )),
                Err(id) => {
                    let error = ErrorData::invalid_request(
                        wording::unreadable_request(self.max_line),
                        None,
                    );
                    tokio::spawn(self.send(ServerJsonRpcMessage::error(error, id)));
                }
            }
        }
        self.ending.wait().await;
        // Before a session is open, rmcp would leave without closing.
        _ = self.close().await;
        None
    }

    async fn close(&mut self) -> io::Result<()> {
        // A client that has stopped reading must not hold up the exit.
        tokio::time::timeout(STOP_GRACE, self.outbox.flush()).await?
    }
}

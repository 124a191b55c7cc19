//! One JSON-RPC message on each line.
//!
//! rmcp's own transport drops a request that it cannot parse, one that nests too deep for example,
//! and its caller waits for ever. This one answers it. It also reads `tools/call` straight into
//! rmcp's type, without trying every other kind of message first, and writes waiting replies together.

use std::io;
use std::sync::{Arc, Mutex};

use rmcp::RoleServer;
use rmcp::model::{
    CallToolRequest, CallToolRequestMethod, CallToolRequestParams, ClientJsonRpcMessage,
    ClientRequest, ErrorData, JsonRpcVersion2_0, RequestId, ServerJsonRpcMessage,
};
use rmcp::transport::Transport;
use rmcp::transport::async_rw::JsonRpcMessageCodec;
use serde::Deserialize;
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio_util::codec::Decoder;
use tokio_util::sync::CancellationToken;

use super::guard::{Input, Output};
use super::request_id::IdFinder;
use crate::{lock, wording};

/// A buffer that one large message has grown is not kept beyond this.
const BUFFER: usize = 64 * 1024;

/// A line may be this long even where arguments may not, as it can hold the answer to a request of ours.
const MIN_MAX_LINE: usize = 16 << 20;

pub(super) struct Lines {
    input: BufReader<Input>,
    line: Vec<u8>,
    max_line: usize,
    /// Set while a line that is too long is being passed over.
    overlong: Option<IdFinder>,
    input_ended: CancellationToken,
    outbox: Arc<Outbox>,
}

struct Outbox {
    waiting: Mutex<Vec<u8>>,
    /// With what is being written and how much of it has been, as a send may be dropped midway.
    output: tokio::sync::Mutex<(Output, Vec<u8>, usize)>,
}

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
    pub(super) fn new(
        input: Input,
        output: Output,
        max_arguments: usize,
        input_ended: CancellationToken,
    ) -> Self {
        Self {
            input: BufReader::with_capacity(BUFFER, input),
            line: Vec::new(),
            // Escapes can make arguments several times as long on the wire.
            max_line: max_arguments.saturating_mul(4).max(MIN_MAX_LINE),
            overlong: None,
            input_ended,
            outbox: Arc::new(Outbox {
                waiting: Mutex::default(),
                output: (output, Vec::new(), 0).into(),
            }),
        }
    }

    /// `false` at the end of the input. It can be dropped and called again without losing bytes.
    async fn read_line(&mut self) -> bool {
        loop {
            let Ok(available @ [_, ..]) = self.input.fill_buf().await else {
                return !self.line.is_empty();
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
        if let Ok(ToolCall { id, mut params, .. }) = serde_json::from_slice(&self.line) {
            let meta = params.meta.take();
            let mut request = CallToolRequest::new(params);
            meta.map(|meta| request.extensions.insert(meta));
            return Ok(ClientJsonRpcMessage::request(ClientRequest::CallToolRequest(request), id));
        }
        let message = JsonRpcMessageCodec::new().decode_eof(&mut self.line.as_slice().into());
        message.ok().flatten().ok_or_else(|| {
            let mut finder = IdFinder::default();
            finder.feed(&self.line);
            finder
        })
    }
}

impl Transport<RoleServer> for Lines {
    type Error = io::Error;

    fn send(
        &mut self,
        message: ServerJsonRpcMessage,
    ) -> impl Future<Output = io::Result<()>> + Send + 'static {
        let (queued, outbox) = (self.outbox.queue(&message), self.outbox.clone());
        async move {
            queued?;
            outbox.flush().await
        }
    }

    async fn receive(&mut self) -> Option<ClientJsonRpcMessage> {
        while self.read_line().await {
            let parsed = self.parse();
            self.line.clear();
            self.line.shrink_to(BUFFER);
            match parsed.map_err(IdFinder::finish) {
                Ok(message) => return Some(message),
                Err(None) => {}
                Err(id) => {
                    let error = ErrorData::invalid_request(
                        wording::unreadable_request(self.max_line),
                        None,
                    );
                    tokio::spawn(self.send(ServerJsonRpcMessage::error(error, id)));
                }
            }
        }
        self.input_ended.cancel();
        None
    }

    async fn close(&mut self) -> io::Result<()> {
        // A client that has stopped reading must not hold up the exit.
        tokio::time::timeout(crate::run::STOP_GRACE, self.outbox.flush()).await?
    }
}

impl Outbox {
    fn queue(&self, message: &ServerJsonRpcMessage) -> io::Result<()> {
        let mut waiting = lock(&self.waiting);
        let start = waiting.len();
        serde_json::to_writer(&mut *waiting, message).inspect_err(|_| waiting.truncate(start))?;
        waiting.push(b'\n');
        Ok(())
    }

    async fn flush(&self) -> io::Result<()> {
        let (output, bytes, written) = &mut *self.output.lock().await;
        loop {
            if *written == bytes.len() {
                bytes.clear();
                bytes.shrink_to(BUFFER);
                std::mem::swap(bytes, &mut lock(&self.waiting));
                *written = 0;
                if bytes.is_empty() {
                    return output.flush().await;
                }
            }
            match output.write(&bytes[*written..]).await {
                Ok(count @ 1..) => *written += count,
                failed => {
                    // Nobody will read these, and they must not pile up.
                    *written = bytes.len();
                    return Err(failed.err().unwrap_or_else(|| io::ErrorKind::WriteZero.into()));
                }
            }
        }
    }
}

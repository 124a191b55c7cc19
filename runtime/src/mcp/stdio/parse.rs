//! A line as one of rmcp's messages.
//!
//! A `tools/call` is read straight into its type, without trying every other kind of message first.

use rmcp::model::{
    CallToolRequest, CallToolRequestMethod, CallToolRequestParams, ClientJsonRpcMessage,
    ClientRequest, GetExtensions, JsonRpcVersion2_0, RequestId,
};
use serde::Deserialize;
use serde_json::{Map, Value};

use super::reader::Line;
use crate::mcp::Server;
use crate::mcp::message::{self, Prepared, Refusal, SHORT};
use crate::mcp::verbatim::Verbatim;

pub(super) struct Parsed {
    pub message: ClientJsonRpcMessage,
    /// About how much memory it takes. A short call is not weighed, and has 0.
    pub memory: usize,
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

/// A call may be left without its arguments.
pub(super) fn parse(
    line: &mut Line,
    server: &Server,
    awaits_answers: bool,
) -> Result<Parsed, Refusal> {
    let json = match line {
        Line::Whole(json) => json,
        Line::TooLong(_, max_line) => return Err(Refusal::LineTooLong(*max_line)),
    };
    // serde would also read a struct from a list.
    if json.len() <= SHORT
        && json.starts_with(b"{")
        && let Ok(call) = serde_json::from_slice::<ToolCall>(json)
    {
        return Ok(Parsed { message: call.into_message(), memory: 0 });
    }
    let Prepared { sent, memory } =
        message::prepare(json, server, awaits_answers, |_, _| Map::new().into())?;
    let mut message = match serde_json::from_slice::<ToolCall>(json) {
        Ok(call) => call.into_message(),
        Err(_) => parse_other(json)?,
    };
    if let (ClientJsonRpcMessage::Request(request), Some(sent)) = (&mut message, sent) {
        request.request.extensions_mut().insert(sent);
    }
    Ok(Parsed { message, memory })
}

/// Any message but an ordinary call.
fn parse_other(json: &[u8]) -> Result<ClientJsonRpcMessage, Refusal> {
    // rmcp's error may quote the message, secrets and all.
    let Ok(message) = serde_json::from_slice(json) else {
        let syntax = serde_json::from_slice::<Value>(json).err();
        return Err(syntax.map_or(Refusal::NotJsonRpc, Refusal::NotJson));
    };
    // This is what rmcp makes of a call whose params it cannot read.
    if let ClientJsonRpcMessage::Request(request) = &message
        && matches!(&request.request, ClientRequest::CustomRequest(it) if it.method == "tools/call")
    {
        return Err(Refusal::BadCall);
    }
    Ok(message)
}

impl ToolCall {
    fn into_message(mut self) -> ClientJsonRpcMessage {
        let meta = self.params.meta.take();
        let mut request = CallToolRequest::new(self.params);
        if let Some(meta) = meta {
            request.extensions.insert(meta);
        }
        request.extensions.insert(Verbatim::default());
        ClientJsonRpcMessage::request(ClientRequest::CallToolRequest(request), self.id)
    }
}

//! A success whose `structuredContent` is written from its text.
//!
//! The two are the same JSON. rmcp wants the second as a `Value`, only to write it out again, and
//! for a long list that costs as much as all the rest of the call. Where the transport is ours,
//! the result goes through rmcp with a mark in its place, and the text's own bytes go on the wire.

use std::io::{self, Write};

use rmcp::model::{
    CallToolResult, ContentBlock, JsonRpcResponse, JsonRpcVersion2_0, ServerJsonRpcMessage,
    ServerResult,
};
use serde::{Serialize, Serializer};
use serde_json::Value;
use serde_json::ser::Formatter;

use crate::mcp::convert;
use crate::output::Reply;

const MARK: &str = "failure-first/verbatim";

/// In the extensions of a request whose reply will go through [`write()`].
#[derive(Clone)]
pub(crate) struct Verbatim;

/// Like [`convert::result`], but a JSON success without media is marked for [`write()`] to complete.
pub(crate) fn result(reply: &Reply) -> CallToolResult {
    if let Reply::Success(success) = reply
        && !success.is_plain
        && success.blocks().is_empty()
    {
        let text = success.to_text();
        // An author's `RawValue` may bring line breaks, which would end the message.
        if memchr::memchr2(b'\n', b'\r', text.as_bytes()).is_none() {
            let mut result = CallToolResult::success(vec![ContentBlock::text(text)]);
            result.meta = Some(convert::meta(MARK, Value::Null));
            return convert::with_next_call(result, reply);
        }
    }
    convert::result(reply)
}

/// Writes any message, without a line end.
pub(super) fn write(
    line: &mut Vec<u8>,
    mut message: ServerJsonRpcMessage,
) -> serde_json::Result<()> {
    if let ServerJsonRpcMessage::Response(response) = &mut message
        && let ServerResult::CallToolResult(result) = &mut response.result
        && take_mark(result)
        && let Some(block) = result.content.first().and_then(|block| block.as_text())
    {
        let result = Completed { result, structured_content: &block.text };
        let response =
            JsonRpcResponse { jsonrpc: JsonRpcVersion2_0, id: response.id.clone(), result };
        return response.serialize(&mut serde_json::Serializer::with_formatter(line, BytesAreJson));
    }
    serde_json::to_writer(line, &message)
}

fn take_mark(result: &mut CallToolResult) -> bool {
    let is_marked = result.meta.as_mut().is_some_and(|meta| meta.remove(MARK).is_some());
    result.meta.take_if(|meta| meta.is_empty());
    is_marked
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Completed<'a> {
    #[serde(flatten)]
    result: &'a CallToolResult,
    #[serde(serialize_with = "as_bytes")]
    structured_content: &'a str,
}

fn as_bytes<S: Serializer>(json: &str, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_bytes(json.as_bytes())
}

/// Compact JSON, in which bytes stand for JSON that is written already. A result has no other bytes.
struct BytesAreJson;

impl Formatter for BytesAreJson {
    fn write_byte_array<W: Write + ?Sized>(
        &mut self,
        writer: &mut W,
        json: &[u8],
    ) -> io::Result<()> {
        writer.write_all(json)
    }
}

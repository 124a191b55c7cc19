//! A success whose `structuredContent` is copied from its text.
//!
//! The two are the same JSON. rmcp wants the second as a `Value`, only to write it out again, and
//! for a long list that costs as much as all the rest of the call. Where the transport is ours,
//! the result carries a mark instead, and the text's own bytes go on the wire.

use rmcp::model::{CallToolResult, ContentBlock, MetaObject, ServerJsonRpcMessage, ServerResult};
use serde_json::Value;

use crate::reply::Reply;

const MARK: &str = "failure-first/verbatim";

/// In the extensions of a request whose reply will go through [`write()`].
#[derive(Clone)]
pub(crate) struct Verbatim;

/// `Err` gives back a reply that must go the usual way.
pub(crate) fn result(reply: Reply) -> Result<CallToolResult, Reply> {
    // A `RawValue` in the data may bring line breaks, which would end the message.
    let is_one_line = || memchr::memchr2(b'\n', b'\r', reply.text.as_bytes()).is_none();
    if reply.failure.is_some() || !reply.blocks.is_empty() || !is_one_line() {
        return Err(reply);
    }
    let mut result = CallToolResult::success(vec![ContentBlock::text(reply.text)]);
    result.meta = Some(MetaObject([(MARK.to_owned(), Value::Null)].into_iter().collect()));
    Ok(result)
}

pub(super) fn write(
    line: &mut Vec<u8>,
    mut message: ServerJsonRpcMessage,
) -> serde_json::Result<()> {
    let is_marked = call_result(&mut message).is_some_and(|result| {
        let is_marked = result.meta.as_mut().is_some_and(|meta| meta.remove(MARK).is_some());
        result.meta.take_if(|meta| meta.is_empty());
        is_marked
    });
    serde_json::to_writer(&mut *line, &message)?;
    let text = call_result(&mut message).and_then(|result| result.content.first()?.as_text());
    if let Some(json) = text.filter(|_| is_marked) {
        // The result is the last member of the message, so the last two bytes close both.
        line.truncate(line.len() - "}}".len());
        for part in [",\"structuredContent\":", &json.text, "}}"] {
            line.extend_from_slice(part.as_bytes());
        }
    }
    Ok(())
}

fn call_result(message: &mut ServerJsonRpcMessage) -> Option<&mut CallToolResult> {
    let ServerJsonRpcMessage::Response(response) = message else { return None };
    let ServerResult::CallToolResult(result) = &mut response.result else { return None };
    Some(result)
}

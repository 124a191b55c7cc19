//! Writes a message, with the text of a success in place of [its mark](crate::mcp::verbatim).

use std::io::{self, Write};

use rmcp::model::{
    CallToolResult, JsonRpcResponse, JsonRpcVersion2_0, ServerJsonRpcMessage, ServerResult,
};
use serde::{Serialize, Serializer};
use serde_json::ser::Formatter;

use crate::mcp::verbatim::MARK;

/// Writes any message, without a line end.
pub(super) fn write(
    line: &mut Vec<u8>,
    mut message: ServerJsonRpcMessage,
) -> serde_json::Result<()> {
    if let ServerJsonRpcMessage::Response(response) = &mut message
        && let ServerResult::CallToolResult(result) = &mut response.result
        && result.structured_content.take_if(|data| *data == *MARK).is_some()
        && let Some(block) = result.content.first().and_then(|block| block.as_text())
    {
        let result = Completed { result, structured_content: &block.text };
        let response =
            JsonRpcResponse { jsonrpc: JsonRpcVersion2_0, id: response.id.clone(), result };
        return response.serialize(&mut serde_json::Serializer::with_formatter(line, BytesAreJson));
    }
    serde_json::to_writer(line, &message)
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

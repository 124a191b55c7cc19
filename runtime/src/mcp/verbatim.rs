//! A success whose `structuredContent` is written from its text.
//!
//! The two are the same JSON. rmcp wants the second as a `Value`, only to write it out again, and
//! for a long list that costs as much as all the rest of the call. Where the transport is ours,
//! the result goes through rmcp with a mark in its place, and the text's own bytes go on the wire.

use std::sync::{Arc, LazyLock, OnceLock};

use rmcp::model::{CallToolResult, ContentBlock};
use serde_json::{Value, json};
use uuid::Uuid;

use super::convert;
use crate::output::Reply;

/// An object, as rmcp would move anything else into the content. No client ever sees it, so no
/// data has it.
pub(super) static MARK: LazyLock<Value> =
    LazyLock::new(|| json!({Uuid::new_v4().simple().to_string(): null}));

/// In the extensions of a `tools/call`, or of its HTTP request, whose transport replaces the mark.
#[derive(Clone, Default)]
pub(super) struct Verbatim {
    /// Gets a copy of the text, for a transport that sees a result only once it is written.
    pub text: Option<Arc<OnceLock<String>>>,
}

impl Verbatim {
    /// Like [`convert::result`], but a JSON success without media has the mark for its data.
    pub(super) fn result(self, reply: &Reply) -> CallToolResult {
        if let Reply::Success(success) = reply
            && !success.is_plain
            && success.blocks().is_empty()
        {
            let text = success.to_text();
            // An author's `RawValue` may bring line breaks, which would end the message.
            if memchr::memchr2(b'\n', b'\r', text.as_bytes()).is_none() {
                if let Some(copy) = self.text {
                    _ = copy.set(text.clone());
                }
                let mut result = CallToolResult::success(vec![ContentBlock::text(text)]);
                result.structured_content = Some(MARK.clone());
                return convert::with_next_call(result, reply);
            }
        }
        convert::result(reply)
    }
}

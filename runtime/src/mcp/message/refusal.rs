//! Why a message is not given to rmcp, and the error that answers it.

use rmcp::model::{ErrorCode, ErrorData, RequestId};
use serde_json::json;

use super::wording;
use crate::contract::text::{MAX_SENTENCE, one_line};

pub(in crate::mcp) enum Refusal {
    /// The error is one of syntax, so it quotes nothing.
    NotJson(serde_json::Error),
    NotJsonRpc,
    Batch,
    /// The params of a `tools/call` have the wrong shape.
    BadCall,
    TooDeep,
    /// What is not a call's arguments is past this many values, or bytes.
    RestTooWide(usize),
    RestTooLong(usize),
    #[cfg(feature = "stdio")]
    LineTooLong(usize),
    /// Another request with its id has not been answered yet.
    #[cfg(feature = "stdio")]
    RepeatedId,
    #[cfg(feature = "stdio")]
    ShutDown,
}

impl Refusal {
    pub(in crate::mcp) fn to_error(&self) -> ErrorData {
        let code = match self {
            Self::NotJson(_) => ErrorCode::PARSE_ERROR,
            Self::BadCall => ErrorCode::INVALID_PARAMS,
            #[cfg(feature = "stdio")]
            Self::ShutDown => ErrorCode::INTERNAL_ERROR,
            _ => ErrorCode::INVALID_REQUEST,
        };
        ErrorData::new(code, wording::refusal(self), None)
    }
}

/// As text. An id that is not known is `null`, as JSON-RPC has it.
pub(in crate::mcp) fn error_response(id: Option<RequestId>, error: &ErrorData) -> String {
    json!({"jsonrpc": "2.0", "id": id, "error": error}).to_string()
}

/// Cuts what an error of rmcp's repeats of the request, such as a name or a protocol version.
pub(in crate::mcp) fn shorten(error: &mut ErrorData) {
    error.message = one_line(&error.message, MAX_SENTENCE).into_owned().into();
    if let Some(requested) = error.data.as_mut().and_then(|data| data.get_mut("requested"))
        && let Some(version) = requested.as_str()
    {
        *requested = one_line(version, MAX_SENTENCE).into_owned().into();
    }
}

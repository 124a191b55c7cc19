//! What is said of a message that is not given to rmcp. None of it quotes the message.

use super::{MAX_DEPTH, Refusal};

pub(super) fn refusal(refusal: &Refusal) -> String {
    let (cause, fix) = match refusal {
        Refusal::NotJson(error) => {
            (format!("The message is not valid JSON: {error}"), "Correct its syntax")
        }
        Refusal::NotJsonRpc => (
            "The message is JSON, but not JSON-RPC 2.0".into(),
            "Send an object with \"jsonrpc\": \"2.0\", a method, and an id that is a string or an \
             integer. Its params and their _meta must be objects",
        ),
        Refusal::Batch => (
            "The message is a JSON array, and MCP has no batches".into(),
            "Send each request as a message of its own",
        ),
        Refusal::BadCall => (
            "The params of tools/call are malformed".into(),
            "Send an object with the tool's name as a string, and one object of arguments. Any \
             inputResponses must be an object, and any requestState a string",
        ),
        Refusal::TooDeep => {
            (format!("The message nests deeper than {MAX_DEPTH} levels"), "Retry with flatter data")
        }
        Refusal::RestTooWide(values) => (
            format!("The message has more than {values} values, not counting a tool's arguments"),
            "Retry with less in its params and _meta",
        ),
        Refusal::RestTooLong(bytes) => (
            format!("The message has more than {bytes} bytes, not counting a tool's arguments"),
            "Retry with less in its params and _meta",
        ),
        #[cfg(feature = "stdio")]
        Refusal::LineTooLong(bytes) => (
            format!("The message is longer than {bytes} bytes"),
            "Retry with less data, in several calls if need be",
        ),
        #[cfg(feature = "stdio")]
        Refusal::RepeatedId => (
            "An earlier request with this id is still in flight, and will get its own answer"
                .into(),
            "Send this one again with a new id",
        ),
        #[cfg(feature = "stdio")]
        Refusal::ShutDown => (
            "The server shut down before it came to this request".into(),
            "Retry once it has been started again",
        ),
    };
    format!("{cause}. Nothing was run. {fix}.")
}

/// rmcp's own sentence would quote the argument.
#[cfg(feature = "http")]
pub(in crate::mcp) fn header_differs(header: &str) -> String {
    format!(
        "The {header} header does not match its argument. Nothing was run. Send the same value in both."
    )
}

//! Requests that rmcp has no type for: those of other methods, and those with malformed params.

use rmcp::model::{CustomRequest, CustomResult, ErrorCode, ErrorData, ProtocolVersion};

use super::wrapped::Wrapped;
use super::{McpResult, RequestContext, wording};
use crate::contract::text::one_line;

/// The methods in which a server has a part of its own. rmcp answers a malformed `tools/call` itself.
const KNOWN: [&str; 11] = [
    "initialize",
    "prompts/get",
    "prompts/list",
    "resources/list",
    "resources/read",
    "resources/templates/list",
    "subscriptions/listen",
    "tasks/cancel",
    "tasks/get",
    "tasks/update",
    "tools/list",
];

/// The wrapped handler may know the method. If not, the error is true, and short.
pub(super) async fn request(
    wrapped: &Wrapped,
    request: CustomRequest,
    context: RequestContext,
) -> McpResult<CustomResult> {
    let known = KNOWN
        .into_iter()
        .find(|method| *method == request.method && is_in_revision(method, &context));
    let answer = wrapped.handler().on_custom_request(request, context).await;
    answer.map_err(|error| match (error.code, known) {
        (ErrorCode::METHOD_NOT_FOUND, Some(method)) => {
            ErrorData::invalid_params(wording::bad_params(method), None)
        }
        (ErrorCode::METHOD_NOT_FOUND, None) => {
            ErrorData::new(error.code, one_line(&error.message, 200).into_owned(), error.data)
        }
        _ => error,
    })
}

/// A method that the request's revision lacks is unknown, whatever its params.
fn is_in_revision(method: &str, context: &RequestContext) -> bool {
    let is_stateless =
        context.protocol_version().is_some_and(|version| version >= ProtocolVersion::V_2026_07_28);
    match method {
        "initialize" => !is_stateless,
        "subscriptions/listen" => is_stateless,
        _ => true,
    }
}

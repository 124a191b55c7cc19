//! Turns this crate's errors into MCP errors.

use http::StatusCode;
use rmcp::ErrorData;
use rmcp::model::ErrorCode;
use serde_json::json;

use crate::api::ApiError;
use crate::token::MissingToken;

impl From<ApiError> for ErrorData {
    fn from(error: ApiError) -> Self {
        let ApiError::Status { status, retry_after_seconds, .. } = error else {
            return Self::internal_error(error.to_string(), None);
        };
        let code = match status {
            StatusCode::UNAUTHORIZED | StatusCode::FORBIDDEN => ErrorCode::INVALID_REQUEST,
            StatusCode::NOT_FOUND => ErrorCode::RESOURCE_NOT_FOUND,
            StatusCode::CONFLICT | StatusCode::UNPROCESSABLE_ENTITY => ErrorCode::INVALID_PARAMS,
            _ => ErrorCode::INTERNAL_ERROR,
        };
        let data = json!({"status": status.as_u16(), "retry_after_seconds": retry_after_seconds});
        Self::new(code, error.to_string(), Some(data))
    }
}

impl From<MissingToken> for ErrorData {
    fn from(error: MissingToken) -> Self {
        Self::invalid_request(error.to_string(), None)
    }
}

//! How a request to the tracker fails.

use http::header::RETRY_AFTER;
use http::{Response, StatusCode};

use crate::model::ErrorBody;

#[derive(Debug, thiserror::Error)]
pub enum ApiError {
    #[error("the tracker answered {status}: {message}")]
    Status { status: StatusCode, message: String, retry_after_seconds: Option<u64> },
    #[error("the request to the tracker failed: {0}")]
    Transport(#[from] ureq::Error),
    #[error("the query cannot be encoded: {0}")]
    Query(#[from] serde_urlencoded::ser::Error),
    #[error("the tracker's JSON is not what was expected: {0}")]
    Json(#[from] serde_json::Error),
    #[error("the request was interrupted: {0}")]
    Interrupted(#[from] tokio::task::JoinError),
}

impl ApiError {
    pub(super) fn from_response(response: &Response<String>) -> Self {
        let message = match serde_json::from_str::<ErrorBody>(response.body()) {
            Ok(body) => body.message,
            Err(_) => response.body().clone(),
        };
        let retry_after = response.headers().get(RETRY_AFTER);
        let retry_after_seconds = retry_after.and_then(|value| value.to_str().ok()?.parse().ok());
        Self::Status { status: response.status(), message, retry_after_seconds }
    }

    /// The status of the response, if the tracker refused the request.
    pub fn status(&self) -> Option<StatusCode> {
        match self {
            Self::Status { status, .. } => Some(*status),
            _ => None,
        }
    }
}

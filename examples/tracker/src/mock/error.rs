//! The mock's error responses.

use axum::Json;
use axum::response::{IntoResponse, Response};
use http::StatusCode;
use http::header::RETRY_AFTER;

use crate::model::ErrorBody;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("the token `{0}` is not valid")]
    BadToken(String),
    #[error("the token is read-only")]
    ReadOnly,
    #[error("there is no {0}")]
    NotFound(String),
    #[error("issue {0} is locked")]
    Locked(u32),
    #[error("{0}")]
    Invalid(String),
    #[error("the token has made too many requests")]
    RateLimited,
    #[error("the repository is down for maintenance")]
    Maintenance,
    #[error("the storage failed")]
    Storage,
}

impl IntoResponse for Error {
    fn into_response(self) -> Response {
        let status = match self {
            Self::BadToken(_) => StatusCode::UNAUTHORIZED,
            Self::ReadOnly => StatusCode::FORBIDDEN,
            Self::NotFound(_) => StatusCode::NOT_FOUND,
            Self::Locked(_) => StatusCode::CONFLICT,
            Self::Invalid(_) => StatusCode::UNPROCESSABLE_ENTITY,
            Self::RateLimited => StatusCode::TOO_MANY_REQUESTS,
            Self::Storage => StatusCode::INTERNAL_SERVER_ERROR,
            Self::Maintenance => StatusCode::SERVICE_UNAVAILABLE,
        };
        let retry_after = matches!(self, Self::RateLimited).then_some([(RETRY_AFTER, "30")]);
        (status, retry_after, Json(ErrorBody { message: self.to_string() })).into_response()
    }
}

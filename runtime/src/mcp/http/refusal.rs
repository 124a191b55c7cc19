//! Why a request gets an HTTP error, and what its client is told.

use std::fmt;
use std::time::Duration;

use axum::response::{IntoResponse, Response};
use http::{HeaderValue, StatusCode, header};

/// The seconds that a 429 or a 503 asks its client to wait.
pub(super) const RETRY_AFTER: &str = "1";

#[derive(Clone, Copy, Debug)]
pub(super) enum Refusal {
    WrongPath,
    TooManyConnections,
    TooManyRequests,
    TooManySessions,
    TooManyOwnRequests { limit: usize },
    TooManyOwnSessions { limit: usize },
    NoRoomForBody,
    BodyTooLarge { max_bytes: usize },
    BodyTooSlow { limit: Duration },
    BodyBroken,
    InitializeTooLarge,
    SessionEnded,
    CannotResume,
    NeedsEventStream,
    NoResponse,
}

impl Refusal {
    fn status(self) -> StatusCode {
        match self {
            Self::WrongPath | Self::SessionEnded => StatusCode::NOT_FOUND,
            Self::TooManyConnections
            | Self::TooManyRequests
            | Self::TooManySessions
            | Self::NoRoomForBody => StatusCode::SERVICE_UNAVAILABLE,
            Self::TooManyOwnRequests { .. } | Self::TooManyOwnSessions { .. } => {
                StatusCode::TOO_MANY_REQUESTS
            }
            Self::BodyTooLarge { .. } | Self::InitializeTooLarge => StatusCode::PAYLOAD_TOO_LARGE,
            Self::BodyTooSlow { .. } => StatusCode::REQUEST_TIMEOUT,
            Self::BodyBroken | Self::CannotResume => StatusCode::BAD_REQUEST,
            Self::NeedsEventStream => StatusCode::NOT_ACCEPTABLE,
            Self::NoResponse => StatusCode::INTERNAL_SERVER_ERROR,
        }
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut full = |what: &str, setting: &str| {
            write!(
                formatter,
                "The server has no room for {what} just now (Http::{setting}). Nothing was run. \
                 Retry shortly."
            )
        };
        match self {
            Self::TooManyConnections => full("another connection", "max_connections"),
            Self::TooManyRequests => full("another request", "max_connections"),
            Self::TooManySessions => full("another session", "max_sessions"),
            Self::NoRoomForBody => full("a request of this size", "max_held_bytes"),
            Self::TooManyOwnRequests { limit } => write!(
                formatter,
                "You have {limit} requests and streams open, which is one caller's share of \
                 Http::max_connections. Nothing was run. Retry when one has ended."
            ),
            Self::TooManyOwnSessions { limit } => write!(
                formatter,
                "You have {limit} sessions in use, which is one caller's share of \
                 Http::max_sessions. Nothing was run. End one, then retry."
            ),
            Self::WrongPath => {
                formatter.write_str("Nothing is at this path. MCP is served at /mcp.")
            }
            Self::BodyTooLarge { max_bytes } => write!(
                formatter,
                "The request body exceeds {max_bytes} bytes. Nothing was run. Send less in one request."
            ),
            Self::BodyTooSlow { limit } => write!(
                formatter,
                "The request body did not arrive within {limit:?} (Http::transfer_timeout). \
                 Nothing was run. Send it again."
            ),
            Self::BodyBroken => {
                formatter.write_str("The request body broke off. Nothing was run. Send it again.")
            }
            Self::InitializeTooLarge => formatter.write_str(
                "The initialize request is too large for a session to keep. \
                 Send less in its capabilities and clientInfo.",
            ),
            Self::SessionEnded => {
                formatter.write_str("The session has ended. Open a new one with initialize.")
            }
            Self::CannotResume => formatter.write_str("No stream is kept for this Last-Event-ID."),
            Self::NeedsEventStream => formatter.write_str(
                "The server has begun this request, and needs an event stream to go on with it. \
                 Send \"Accept: application/json, text/event-stream\".",
            ),
            Self::NoResponse => formatter.write_str(
                "The request was cancelled, or its session ended, before it had a response. \
                 It may have run. Check before you send it again.",
            ),
        }
    }
}

impl std::error::Error for Refusal {}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        let mut response = (self.status(), self.to_string()).into_response();
        if matches!(self.status(), StatusCode::SERVICE_UNAVAILABLE | StatusCode::TOO_MANY_REQUESTS)
        {
            let wait = HeaderValue::from_static(RETRY_AFTER);
            response.headers_mut().insert(header::RETRY_AFTER, wait);
        }
        response
    }
}

//! What the model is told when a request to the tracker fails.

use std::io::ErrorKind;
use std::time::Duration;

use failure_first::Failure;
use http::Response;
use http::header::RETRY_AFTER;

use crate::model::ErrorBody;
use crate::token::Token;

const RETRY_LATER: &str = "Retry later, and tell the user if it goes on.";

/// The failure for a response that is no success. The status decides its code.
pub fn from_response(response: &Response<String>, token: &Token) -> Failure {
    let status = response.status();
    let message = match serde_json::from_str::<ErrorBody>(response.body()) {
        Ok(body) => body.message,
        Err(_) => response.body().clone(),
    };
    // The library redacts only `secret` arguments, and a tracker may quote the token that it refuses.
    let message = token.redact(&message);
    let cause = format!("the tracker answered {status}: {message}");
    let failure = Failure::from_status(status.as_u16(), cause, remedy(status.as_u16()));
    match retry_after(response) {
        Some(wait) => failure.retry_after(wait),
        None => failure,
    }
}

/// The failure for a request that got no whole response.
pub fn from_transport(error: ureq::Error) -> Failure {
    if was_never_sent(&error) {
        return Failure::unavailable("the tracker cannot be reached", RETRY_LATER).caused_by(error);
    }
    // The tracker may have acted. As a 504, this tells the model to check before it repeats a write.
    Failure::from_status(504, "the tracker did not answer", RETRY_LATER).caused_by(error)
}

fn remedy(status: u16) -> &'static str {
    match status {
        401 => "Ask the user for a valid token.",
        403 => "Ask the user for a token that may do this.",
        404 => "Check `owner` and `repo`. `search_issues` gives the numbers of the issues.",
        409 => "Tell the user: these tools cannot unlock an issue.",
        422 => "Correct that argument, then retry.",
        408 | 429 | 500.. => RETRY_LATER,
        _ => "Tell the user what the tracker answered.",
    }
}

/// Reads a `Retry-After` in seconds, the only form that the tracker sends.
fn retry_after(response: &Response<String>) -> Option<Duration> {
    let header = response.headers().get(RETRY_AFTER)?;
    let seconds = header.to_str().ok()?.parse().ok()?;
    Some(Duration::from_secs(seconds))
}

fn was_never_sent(error: &ureq::Error) -> bool {
    match error {
        ureq::Error::HostNotFound | ureq::Error::ConnectionFailed => true,
        ureq::Error::Io(error) => error.kind() == ErrorKind::ConnectionRefused,
        _ => false,
    }
}

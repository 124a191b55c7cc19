//! Reading a response, as JSON or as an event stream, and no more of it than the size limit.

use std::io;
use std::task::{Poll, ready};

use futures::StreamExt;
use futures::stream::{self, BoxStream};
use http::header::{CONTENT_TYPE, LOCATION};
use http::{Response, StatusCode};
use http_body_util::{BodyExt, LengthLimitError, Limited};
use hyper::body::Incoming;
use rmcp::model::{JsonRpcMessage, ServerJsonRpcMessage};
use serde_json::Value;
use sse_stream::{Sse, SseStream};

use super::fault::Fault;
use crate::program::client::MAX_MESSAGE_BYTES;
use crate::program::client::tap::Tap;

/// These are about the caller and not the call, even with a JSON-RPC error in the body.
const REFUSALS: [StatusCode; 3] =
    [StatusCode::UNAUTHORIZED, StatusCode::FORBIDDEN, StatusCode::TOO_MANY_REQUESTS];

pub type Events = BoxStream<'static, Result<Sse, sse_stream::Error>>;

pub fn header<'a>(response: &'a Response<Incoming>, name: &str) -> Option<&'a str> {
    response.headers().get(name)?.to_str().ok()
}

fn has_type(response: &Response<Incoming>, media_type: &str) -> bool {
    let declared = header(response, CONTENT_TYPE.as_str()).unwrap_or_default();
    let declared = declared.split(';').next().unwrap_or_default();
    declared.trim().eq_ignore_ascii_case(media_type)
}

pub fn is_event_stream(response: &Response<Incoming>) -> bool {
    response.status() == StatusCode::OK && has_type(response, "text/event-stream")
}

/// The answer to the open request, from a response that is no event stream.
pub async fn answer(
    response: Response<Incoming>,
    tap: &Tap,
) -> Result<ServerJsonRpcMessage, Fault> {
    let status = response.status();
    if status.is_redirection() {
        let location = header(&response, LOCATION.as_str()).unwrap_or_default().to_owned();
        return Err(Fault::Redirect { status, location });
    }
    if has_type(&response, "text/html") {
        if status.is_success() {
            return Err(Fault::HtmlPage);
        }
        return Err(Fault::Status { status, body: String::new() });
    }

    let body = match Limited::new(response.into_body(), MAX_MESSAGE_BYTES).collect().await {
        Ok(body) => body.to_bytes(),
        Err(_) if !status.is_success() => Default::default(),
        Err(error) if error.is::<LengthLimitError>() => return Err(Fault::TooLarge),
        Err(_) => return Err(Fault::EndedEarly),
    };
    // An error that answers the request may come with an HTTP error, such as 400.
    if !REFUSALS.contains(&status)
        && let Some(answer) = tap.received(&body)
        && tap.has_reply()
    {
        return Ok(answer);
    }
    if status.is_success() {
        Err(Fault::NotAnAnswer(text_of(&body)))
    } else {
        Err(Fault::Status { status, body: text_of(&body) })
    }
}

/// JSON is written anew, so that no needless escape hides a header's value in it.
fn text_of(body: &[u8]) -> String {
    match serde_json::from_slice::<Value>(body) {
        Ok(json) => json.to_string(),
        Err(_) => String::from_utf8_lossy(body).into_owned(),
    }
}

/// The events of a stream, up to its answer. It ends at a fault, which goes to `report`, and
/// where the connection breaks. That is no fault yet, as rmcp may resume the stream.
pub fn events(
    response: Response<Incoming>,
    tap: Tap,
    report: impl Fn(Fault) + Send + 'static,
) -> Events {
    let body = Limited::new(response.into_body(), MAX_MESSAGE_BYTES).map_err(|error| {
        if error.is::<LengthLimitError>() {
            io::Error::from(io::ErrorKind::FileTooLarge)
        } else {
            io::Error::other(error)
        }
    });
    let mut events = SseStream::new(body);
    let mut is_answered = false;
    let until_answer = stream::poll_fn(move |context| {
        // rmcp drops the stream soon after its answer, but would resume it if it ended first.
        if is_answered {
            return Poll::Pending;
        }
        let event = ready!(events.poll_next_unpin(context));
        let event = checked(event, &tap).unwrap_or_else(|fault| {
            report(fault);
            None
        });
        is_answered = tap.has_reply();
        Poll::Ready(event.map(Ok))
    });
    until_answer.boxed()
}

/// Shows the message of an event to the tap. `None` is the end of the stream.
fn checked(event: Option<Result<Sse, sse_stream::Error>>, tap: &Tap) -> Result<Option<Sse>, Fault> {
    let mut event = match event {
        None => return Ok(None),
        Some(Ok(event)) => event,
        Some(Err(sse_stream::Error::Body(error))) => {
            let kind = error.downcast_ref().map(io::Error::kind);
            let is_too_large = kind == Some(io::ErrorKind::FileTooLarge);
            return if is_too_large { Err(Fault::TooLarge) } else { Ok(None) };
        }
        Some(Err(error)) => return Err(Fault::BadStream(error.to_string())),
    };
    // Other events, such as pings, count only for their ids.
    let is_message = matches!(event.event.as_deref(), None | Some("" | "message"));
    event.data = event.data.filter(|data| is_message && !data.trim().is_empty());
    let Some(data) = &event.data else {
        return Ok(Some(event));
    };
    match tap.received(data.as_bytes()) {
        Some(JsonRpcMessage::Request(_) | JsonRpcMessage::Notification(_)) => Ok(Some(event)),
        Some(_) if tap.has_reply() => Ok(Some(event)),
        _ => Err(Fault::NotAnAnswer(text_of(data.as_bytes()))),
    }
}

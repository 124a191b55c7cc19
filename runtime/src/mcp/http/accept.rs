//! The `Accept` header, as HTTP reads it. rmcp wants both of its media types spelled out.

use axum::body::{Body, Bytes};
use axum::response::Response;
use futures::{StreamExt, stream};
use http::header::{ACCEPT, CONTENT_LENGTH, CONTENT_TYPE};
use http::request::Parts;
use http::{HeaderMap, HeaderValue, Method, StatusCode};
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::refusal::Refusal;
use crate::mcp::connection::NoEventStream;

const JSON: &str = "application/json";
const EVENTS: &str = "text/event-stream";
const BOTH: HeaderValue = HeaderValue::from_static("application/json, text/event-stream");

/// Enough of a JSON-RPC message to tell its kind.
#[derive(Deserialize)]
struct Message {
    id: Option<IgnoredAny>,
    method: Option<String>,
}

/// Which of the two types a client takes.
pub(super) struct Accepted {
    json: bool,
    events: bool,
}

impl Accepted {
    /// Reads the header, and leaves one that rmcp takes.
    pub(super) fn negotiate(request: &mut Parts) -> Self {
        if request.headers.get_all(ACCEPT).iter().eq([BOTH].iter()) {
            return Self { json: true, events: true };
        }
        let json = accepts(&request.headers, JSON);
        let events = accepts(&request.headers, EVENTS);
        // rmcp's 406 for any other request names the types to ask for.
        if events || (json && request.method == Method::POST) {
            request.headers.insert(ACCEPT, BOTH);
        }
        if !events {
            request.extensions.insert(NoEventStream);
        }
        Self { json, events }
    }

    /// A client that takes only one of the two types gets its response in that one.
    pub(super) async fn convert(self, response: Response) -> Result<Response, Refusal> {
        if !self.events && is_success_in(&response, EVENTS) {
            let (parts, events) = response.into_parts();
            Ok(labelled(Response::from_parts(parts, response_in(events).await?), JSON))
        } else if !self.json && is_success_in(&response, JSON) {
            Ok(labelled(response.map(as_event), EVENTS))
        } else {
            Ok(response)
        }
    }
}

/// The most specific range that covers `media_type` decides. No range at all accepts anything.
fn accepts(headers: &HeaderMap, media_type: &str) -> bool {
    let values = headers.get_all(ACCEPT).iter().filter_map(|value| value.to_str().ok());
    let ranges = values.flat_map(|value| value.split(','));
    let mut ranges = ranges.filter(|range| !range.trim().is_empty()).peekable();
    if ranges.peek().is_none() {
        return true;
    }
    let verdicts = ranges.filter_map(|range| {
        let mut parts = range.split(';').map(str::trim);
        let specificity = specificity(parts.next()?, media_type)?;
        Some((specificity, !parts.any(is_zero_weight)))
    });
    verdicts.max().is_some_and(|(_, is_accepted)| is_accepted)
}

/// `None` if `range` does not cover `media_type`.
fn specificity(range: &str, media_type: &str) -> Option<u8> {
    let (kind, _) = media_type.split_once('/')?;
    match range.strip_suffix("/*") {
        Some("*") => Some(0),
        Some(any_of) => any_of.eq_ignore_ascii_case(kind).then_some(1),
        None => range.eq_ignore_ascii_case(media_type).then_some(2),
    }
}

fn is_zero_weight(parameter: &str) -> bool {
    parameter.split_once('=').is_some_and(|(name, weight)| {
        name.trim().eq_ignore_ascii_case("q") && weight.trim().parse() == Ok(0.0)
    })
}

fn is_success_in(response: &Response, media_type: &str) -> bool {
    response.status() == StatusCode::OK
        && response.headers().get(CONTENT_TYPE).is_some_and(|sent| sent == media_type)
}

fn labelled(mut response: Response, media_type: &'static str) -> Response {
    response.headers_mut().insert(CONTENT_TYPE, HeaderValue::from_static(media_type));
    response.headers_mut().remove(CONTENT_LENGTH);
    response
}

/// rmcp's JSON has no line break, so it is one line of data.
fn as_event(json: Body) -> Body {
    let text = |text: &'static str| stream::iter([Ok(Bytes::from(text))]);
    Body::from_stream(text("data: ").chain(json.into_data_stream()).chain(text("\n\n")))
}

/// The JSON-RPC response of one of rmcp's event streams, in which a message is one line.
/// The notifications before it are dropped.
async fn response_in(events: Body) -> Result<Body, Refusal> {
    let mut chunks = events.into_data_stream();
    let mut line = Vec::new();
    while let Some(Ok(chunk)) = chunks.next().await {
        for piece in chunk.split_inclusive(|byte| *byte == b'\n') {
            line.extend_from_slice(piece);
            if !line.ends_with(b"\n") {
                continue;
            }
            if let Some(data) = line.strip_prefix(b"data:")
                && let Ok(Message { id, method }) = serde_json::from_slice(data)
            {
                let Some(method) = method else { return Ok(data.trim_ascii().to_vec().into()) };
                // A question would never be answered, and a subscription has nothing else to give.
                if id.is_some() || method == "notifications/subscriptions/acknowledged" {
                    return Err(Refusal::NeedsEventStream);
                }
            }
            line.clear();
        }
    }
    Err(Refusal::NoResponse)
}

//! Takes an `arguments` member that is not an object out of a request's body, before rmcp reads it.

use std::collections::BTreeMap;

use axum::body::{Body, Bytes};
use axum::extract::{Request, State};
use futures::{StreamExt, stream};
use http::{Method, header};
use serde::Deserialize;
use serde::de::IgnoredAny;

use crate::mcp::sent_arguments::SentArguments;

/// A message whose `arguments` are an object, or absent. Reading one builds none of its values.
#[derive(Deserialize)]
struct Ordinary {
    #[serde(rename = "params")]
    _params: Option<OrdinaryParams>,
}

#[derive(Deserialize)]
struct OrdinaryParams {
    #[serde(rename = "arguments", default)]
    _arguments: BTreeMap<String, IgnoredAny>,
}

/// Middleware. Any other request goes on as it came, for rmcp to accept or refuse.
pub(super) async fn set_aside(State(max_bytes): State<usize>, request: Request) -> Request {
    if request.method() != Method::POST {
        return request;
    }
    let (mut parts, body) = request.into_parts();
    let bytes = match read_within(body, max_bytes).await {
        Ok(bytes) => bytes,
        Err(body) => return Request::from_parts(parts, body),
    };
    if serde_json::from_slice::<Ordinary>(&bytes).is_err()
        && let Ok(mut message) = serde_json::from_slice(&bytes)
        && let Some(sent) = SentArguments::take_from_message(&mut message)
    {
        parts.extensions.insert(sent);
        parts.headers.remove(header::CONTENT_LENGTH);
        return Request::from_parts(parts, message.to_string().into());
    }
    Request::from_parts(parts, bytes.into())
}

/// The bytes of `body`. If it is too long or breaks off, the `Err` is a body that does the same.
async fn read_within(body: Body, max_bytes: usize) -> Result<Vec<u8>, Body> {
    let mut chunks = body.into_data_stream();
    let mut bytes = Vec::new();
    while let Some(chunk) = chunks.next().await {
        match chunk {
            Ok(chunk) if chunk.len() <= max_bytes - bytes.len() => bytes.extend_from_slice(&chunk),
            last => {
                let read = stream::iter([Ok(Bytes::from(bytes)), last]);
                return Err(Body::from_stream(read.chain(chunks)));
            }
        }
    }
    Ok(bytes)
}

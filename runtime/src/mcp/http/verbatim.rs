//! Puts the text of a success in place of [its mark](crate::mcp::verbatim), in what rmcp has written.

use std::sync::{Arc, LazyLock, OnceLock};

use axum::body::{Body, Bytes, HttpBody, to_bytes};
use axum::response::Response;
use futures::TryStreamExt;
use http::header::CONTENT_LENGTH;
use memchr::memmem::Finder;
use serde::Deserialize;

use crate::mcp::verbatim::{MARK, Verbatim};

static WRITTEN_MARK: LazyLock<Finder<'static>> =
    LazyLock::new(|| Finder::new(&MARK.to_string()).into_owned());

/// What is read of a marked message.
#[derive(Deserialize)]
struct Message {
    result: Success,
}

#[derive(Deserialize)]
struct Success {
    content: [Block; 1],
}

#[derive(Deserialize)]
struct Block {
    text: String,
}

/// For the response to one request.
#[derive(Default)]
pub(super) struct Completion {
    /// Empty on a stream that is resumed, whose call was an earlier request.
    text: Arc<OnceLock<String>>,
}

impl Completion {
    pub(super) fn verbatim(&self) -> Verbatim {
        Verbatim { text: Some(self.text.clone()) }
    }

    pub(super) async fn complete(self, response: Response) -> Response {
        let (mut parts, body) = response.into_parts();
        parts.headers.remove(CONTENT_LENGTH);
        // rmcp writes a message in one piece: a whole body, or one event of a stream.
        let body = if body.size_hint().exact().is_some() {
            Body::from(self.completed(to_bytes(body, usize::MAX).await.unwrap_or_default()))
        } else {
            Body::from_stream(body.into_data_stream().map_ok(move |event| self.completed(event)))
        };
        Response::from_parts(parts, body)
    }

    fn completed(&self, piece: Bytes) -> Bytes {
        let Some(start) = WRITTEN_MARK.find(&piece) else { return piece };
        let end = start + WRITTEN_MARK.needle().len();
        let with = |text: &String| [&piece[..start], text.as_bytes(), &piece[end..]].concat();
        let completed = match self.text.get() {
            Some(text) => Some(with(text)),
            None => text_in(&piece).as_ref().map(with),
        };
        completed.map_or(piece, Bytes::from)
    }
}

/// An event has other lines around its message.
fn text_in(piece: &[u8]) -> Option<String> {
    let json = &piece[memchr::memchr(b'{', piece)?..];
    let message = Message::deserialize(&mut serde_json::Deserializer::from_slice(json)).ok()?;
    let [block] = message.result.content;
    Some(block.text)
}

//! Ties each session of the older revision to the caller who opened it.
//!
//! To rmcp, whoever has a session's id may replay its replies, answer its questions or end it. So
//! the id that a client gets is rmcp's with a seal after it, which fits that caller alone. Nothing
//! is stored, and so nothing has to be forgotten when a session expires.

use std::hash::{BuildHasher, RandomState};

use axum::extract::{Request, State};
use axum::middleware::Next;
use axum::response::Response;
use http::HeaderValue;
use http::header::Entry;

use crate::work::Caller;

const SESSION_ID: &str = "mcp-session-id";

/// Stands in for an id whose seal does not fit, so that the answer is that to any unknown session.
const UNKNOWN: HeaderValue = HeaderValue::from_static("unknown");

/// A random key. It need not be shared, as a session never leaves its process.
#[derive(Clone, Default)]
pub(super) struct Seal(RandomState);

impl Seal {
    fn apply(&self, id: &str, owner: &str) -> String {
        format!("{id}.{:016x}", self.0.hash_one((id, owner)))
    }

    fn open(&self, sealed: &HeaderValue, owner: &str) -> Option<HeaderValue> {
        let (id, seal) = sealed.to_str().ok()?.rsplit_once('.')?;
        let fits = u64::from_str_radix(seal, 16) == Ok(self.0.hash_one((id, owner)));
        if fits { id.parse().ok() } else { None }
    }
}

/// Middleware that takes the seal off the id of a request, and puts it on that of the response.
pub(super) async fn bind(State(seal): State<Seal>, mut request: Request, next: Next) -> Response {
    let owner =
        request.extensions().get().map_or_else(|| Caller::anonymous().owner(), Caller::owner);
    if let Entry::Occupied(ids) = request.headers_mut().entry(SESSION_ID) {
        for id in ids {
            *id = seal.open(id, &owner).unwrap_or(UNKNOWN);
        }
    }
    let mut response = next.run(request).await;
    if let Some(id) = response.headers_mut().get_mut(SESSION_ID) {
        let sealed = id.to_str().ok().and_then(|id| seal.apply(id, &owner).parse().ok());
        *id = sealed.unwrap_or(UNKNOWN);
    }
    response
}

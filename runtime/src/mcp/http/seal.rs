//! Ties each session of the older revision to the caller who opened it.
//!
//! To rmcp, whoever has a session's id may replay its replies, answer its questions or end it. So
//! the id that a client gets is rmcp's with a seal after it, which fits that caller alone. Nothing
//! is stored, and so nothing has to be forgotten when a session expires.

use std::hash::{BuildHasher, RandomState};

use http::header::Entry;
use http::{HeaderMap, HeaderValue};

use crate::work::Caller;

const SESSION_ID: &str = "mcp-session-id";

/// Stands in for an id whose seal does not fit, so that the answer is that to any unknown session.
const UNKNOWN: HeaderValue = HeaderValue::from_static("unknown");

/// A random key. It need not be shared, as a session never leaves its process.
#[derive(Clone, Default)]
pub(super) struct Seal(RandomState);

impl Seal {
    /// Takes the seal off the id of a request.
    pub(super) fn take_off(&self, request: &mut HeaderMap, caller: &Caller) {
        if let Entry::Occupied(ids) = request.entry(SESSION_ID) {
            for id in ids {
                *id = self.open(id, &caller.owner()).unwrap_or(UNKNOWN);
            }
        }
    }

    /// Puts the seal on the id of a response.
    pub(super) fn put_on(&self, response: &mut HeaderMap, caller: &Caller) {
        if let Some(id) = response.get_mut(SESSION_ID) {
            let sealed = id.to_str().ok().map(|id| self.apply(id, &caller.owner()));
            *id = sealed.and_then(|id| id.parse().ok()).unwrap_or(UNKNOWN);
        }
    }

    fn apply(&self, id: &str, owner: &str) -> String {
        format!("{id}.{:016x}", self.0.hash_one((id, owner)))
    }

    fn open(&self, sealed: &HeaderValue, owner: &str) -> Option<HeaderValue> {
        let (id, seal) = sealed.to_str().ok()?.rsplit_once('.')?;
        let fits = u64::from_str_radix(seal, 16) == Ok(self.0.hash_one((id, owner)));
        if fits { id.parse().ok() } else { None }
    }
}

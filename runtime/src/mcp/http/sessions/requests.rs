//! The requests that a session has in flight, and their ids.
//!
//! rmcp gives a response to the latest request with its id. So an id that is in flight is refused.
//! One that a client may use again, though rmcp may still send a response for it, gets an alias.

use std::collections::{HashMap, HashSet};
use std::sync::{LazyLock, Weak};

use rmcp::model::{JsonRpcMessage, RequestId, ServerJsonRpcMessage};
use tokio::sync::oneshot;
use uuid::Uuid;

use crate::mcp::http::slots::Busy;

/// Past this many cancelled requests, they are not told apart, and every request gets an alias.
const MAX_CANCELLED: usize = 64;

/// What an alias starts with. No client ever sees it, so no client's own id has it.
static ALIAS: LazyLock<String> = LazyLock::new(|| Uuid::new_v4().simple().to_string());

/// rmcp's number for the event stream of one request.
pub(super) type Channel = u64;

#[derive(Default)]
pub(super) struct Requests {
    /// By the id that rmcp knows, until rmcp has routed the response.
    open: HashMap<RequestId, Request>,
    /// From the id that the client knows to that one, until there is a response.
    unanswered: HashMap<RequestId, RequestId>,
    /// rmcp does not say when the handler of such a request has ended.
    cancelled: HashSet<RequestId>,
    aliases: u64,
}

pub(super) struct Request {
    pub channel: Channel,
    /// Alive while the client is connected to the stream that it was first given.
    stream: Weak<Busy>,
    /// Whether it still was when the response came.
    pub was_connected: bool,
    /// Dropped when the request is over.
    _over: oneshot::Sender<()>,
}

impl Request {
    pub(super) fn new(channel: Channel, stream: Weak<Busy>, over: oneshot::Sender<()>) -> Self {
        Self { channel, stream, was_connected: false, _over: over }
    }
}

impl Requests {
    pub(super) fn is_in_flight(&self, id: &RequestId) -> bool {
        self.unanswered.contains_key(id)
    }

    /// Notes a request, and gives the id that rmcp is to know it by.
    pub(super) fn begin(&mut self, id: RequestId, request: Request) -> RequestId {
        let may_be_answered_twice = self.open.contains_key(&id)
            || self.cancelled.contains(&id)
            || self.cancelled.len() == MAX_CANCELLED;
        let known_as = if may_be_answered_twice { self.alias(&id) } else { id.clone() };
        self.open.insert(known_as.clone(), request);
        self.unanswered.insert(id, known_as.clone());
        known_as
    }

    /// Ends the request that the client knows as `id`, if it has no response yet.
    pub(super) fn cancel(&mut self, id: &RequestId) -> Option<(RequestId, Request)> {
        let known_as = self.unanswered.remove(id)?;
        if self.cancelled.len() < MAX_CANCELLED {
            self.cancelled.insert(id.clone());
        }
        self.open.remove_entry(&known_as)
    }

    /// Frees the client's id, as its response is on the way. `false` if nothing waits for that.
    pub(super) fn answer(&mut self, known_as: &RequestId) -> bool {
        let Some(request) = self.open.get_mut(known_as) else { return false };
        request.was_connected = request.stream.strong_count() > 0;
        self.unanswered.remove(behind_alias(known_as).as_ref().unwrap_or(known_as));
        true
    }

    /// rmcp has routed the response.
    pub(super) fn finish(&mut self, known_as: &RequestId) -> Option<Request> {
        self.open.remove(known_as)
    }

    /// It holds the client's id, so a response that is replayed later needs no record of it.
    fn alias(&mut self, id: &RequestId) -> RequestId {
        self.aliases += 1;
        let id = id.clone().into_json_value();
        RequestId::String(format!("{}{}:{id}", *ALIAS, self.aliases).into())
    }
}

fn behind_alias(id: &RequestId) -> Option<RequestId> {
    let RequestId::String(text) = id else { return None };
    let (_, id) = text.strip_prefix(&*ALIAS)?.split_once(':')?;
    serde_json::from_str(id).ok()
}

/// The id of the request that `message` is the response to.
pub(super) fn answered_id(message: &ServerJsonRpcMessage) -> Option<&RequestId> {
    match message {
        JsonRpcMessage::Response(response) => Some(&response.id),
        JsonRpcMessage::Error(error) => error.id.as_ref(),
        _ => None,
    }
}

/// `message` with the client's own id, if it is the response to an alias.
pub(super) fn without_alias(message: &ServerJsonRpcMessage) -> Option<ServerJsonRpcMessage> {
    let id = behind_alias(answered_id(message)?)?;
    let mut message = message.clone();
    match &mut message {
        JsonRpcMessage::Response(response) => response.id = id,
        JsonRpcMessage::Error(error) => error.id = Some(id),
        _ => {}
    }
    Some(message)
}

//! The requests that rmcp has been given, and has not answered.
//!
//! rmcp knows a request only by its id. The handler of a cancelled request still answers, and if
//! the client has used the id again by then, that answer would pass for the new request's. So such a
//! request goes through rmcp under an alias.

use std::collections::{HashMap, HashSet};
use std::hash::BuildHasher;

use rmcp::model::{GetMeta, RequestId, ServerJsonRpcMessage, ServerResult};

/// How many of the latest cancels are remembered, at least. A cancelled handler ends in a moment.
const MAX_CANCELLED: usize = 16_384;

#[derive(Default)]
pub(super) struct InFlight {
    /// By the client's id.
    requests: HashMap<RequestId, Request>,
    /// The client's id for each alias.
    aliased: HashMap<RequestId, RequestId>,
    /// Hashes of ids, as an id may be long.
    cancelled: HashSet<u64>,
    cancelled_earlier: HashSet<u64>,
    memory: usize,
}

struct Request {
    alias: Option<RequestId>,
    memory: usize,
}

impl InFlight {
    pub(super) fn count(&self) -> usize {
        self.requests.len()
    }

    pub(super) fn memory(&self) -> usize {
        self.memory
    }

    pub(super) fn contains(&self, id: &RequestId) -> bool {
        self.requests.contains_key(id)
    }

    /// Adds a request, and makes `id` the one that rmcp is to know it by.
    pub(super) fn begin(&mut self, id: &mut RequestId, memory: usize) {
        let alias = self
            .was_cancelled(id)
            .then(|| RequestId::String(uuid::Uuid::new_v4().to_string().into()));
        self.memory += memory;
        self.requests.insert(id.clone(), Request { alias: alias.clone(), memory });
        if let Some(alias) = alias {
            self.aliased.insert(alias.clone(), std::mem::replace(id, alias));
        }
    }

    /// Removes a request that the client has cancelled, and makes `id` the one that rmcp knows.
    pub(super) fn cancel(&mut self, id: &mut RequestId) {
        let Some(request) = self.remove(id) else { return };
        if self.cancelled.len() == MAX_CANCELLED {
            self.cancelled_earlier = std::mem::take(&mut self.cancelled);
        }
        self.cancelled.insert(self.hash(id));
        if let Some(alias) = request.alias {
            *id = alias;
        }
    }

    /// Gives a message from rmcp the client's ids, and removes the request that it answers.
    pub(super) fn note_sent(&mut self, message: &mut ServerJsonRpcMessage) {
        if !self.aliased.is_empty() {
            self.restore_subscription_id(message);
        }
        let id = match message {
            ServerJsonRpcMessage::Response(response) => Some(&mut response.id),
            ServerJsonRpcMessage::Error(error) => error.id.as_mut(),
            _ => None,
        };
        if let Some(id) = id {
            if let Some(clients) = self.aliased.get(id) {
                *id = clients.clone();
            }
            self.remove(id);
        }
    }

    /// A subscription is named by the id of its request.
    fn restore_subscription_id(&self, message: &mut ServerJsonRpcMessage) {
        let clients = |id: Option<RequestId>| self.aliased.get(&id?).cloned();
        match message {
            ServerJsonRpcMessage::Notification(notice) => {
                if let Some(id) = clients(notice.notification.get_meta().subscription_id()) {
                    notice.notification.get_meta_mut().set_subscription_id(id);
                }
            }
            ServerJsonRpcMessage::Response(response) => {
                if let ServerResult::SubscriptionsListenResult(result) = &mut response.result
                    && let Some(id) = clients(result.meta.subscription_id())
                {
                    result.meta.set_subscription_id(id);
                }
            }
            _ => {}
        }
    }

    fn remove(&mut self, id: &RequestId) -> Option<Request> {
        let request = self.requests.remove(id)?;
        self.memory -= request.memory;
        if let Some(alias) = &request.alias {
            self.aliased.remove(alias);
        }
        Some(request)
    }

    fn was_cancelled(&self, id: &RequestId) -> bool {
        !self.cancelled.is_empty() && {
            let hash = self.hash(id);
            self.cancelled.contains(&hash) || self.cancelled_earlier.contains(&hash)
        }
    }

    fn hash(&self, id: &RequestId) -> u64 {
        self.requests.hasher().hash_one(id)
    }
}

//! A cap on the responses that are kept for clients to resume. rmcp keeps every one for a minute.

use std::collections::VecDeque;
use std::sync::{Mutex, Weak};

use super::requests::Channel;
use super::session::Session;
use crate::sync::lock;

/// For each of the two queues.
const MAX_BYTES: usize = 8 << 20;

/// What rmcp holds for a request beside its response.
const CHANNEL_BYTES: usize = 4 * 1024;

/// The kept responses of all sessions. Those that are likely to be asked for have a queue of their
/// own, so that ordinary traffic does not push them out.
#[derive(Default)]
pub(super) struct Replays {
    /// Their client had hung up.
    pub unsent: Queue,
    pub sent: Queue,
}

#[derive(Default)]
pub(super) struct Queue(Mutex<Kept>);

#[derive(Default)]
struct Kept {
    oldest_first: VecDeque<Replay>,
    bytes: usize,
}

struct Replay {
    session: Weak<Session>,
    channel: Channel,
    bytes: usize,
}

impl Queue {
    /// Notes a response of `bytes`, and has the oldest ones forgotten until it fits or is alone.
    pub(super) fn push(&self, session: Weak<Session>, channel: Channel, bytes: usize) {
        let bytes = bytes + CHANNEL_BYTES;
        let mut kept = lock(&self.0);
        while kept.bytes + bytes > MAX_BYTES
            && let Some(oldest) = kept.oldest_first.pop_front()
        {
            kept.bytes -= oldest.bytes;
            if let Some(session) = oldest.session.upgrade() {
                // On a task, as that session may be waiting for a client that does not read.
                tokio::spawn(async move { session.forget(oldest.channel).await });
            }
        }
        kept.bytes += bytes;
        kept.oldest_first.push_back(Replay { session, channel, bytes });
    }
}

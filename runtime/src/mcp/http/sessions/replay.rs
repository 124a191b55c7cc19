//! The event streams of answered requests, which are kept for clients to resume.
//!
//! rmcp would keep any number of them, and go through all of a session's at each of its messages.

use std::collections::{HashMap, VecDeque};
use std::sync::{Arc, Mutex, Weak};
use std::time::Duration;

use rmcp::transport::streamable_http_server::session::ServerSseMessage;
use tokio::time::Instant;

use super::footprint::footprint;
use super::requests::Channel;
use crate::sync::lock;

const KEPT_FOR: Duration = Duration::from_secs(60);

/// For each of the two queues.
const MAX_BYTES: usize = 8 << 20;

/// What an event takes beside its JSON.
const EVENT_BYTES: usize = 1024;

/// Those of one session.
#[derive(Default)]
pub(super) struct Streams(Mutex<HashMap<Channel, Stream>>);

struct Stream {
    events: Vec<ServerSseMessage>,
    ended_at: Instant,
}

/// The cap on those of all sessions. Those that are likely to be asked for have a queue of their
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
    oldest_first: VecDeque<Entry>,
    bytes: usize,
}

struct Entry {
    streams: Weak<Streams>,
    channel: Channel,
    bytes: usize,
}

impl Streams {
    /// The events that follow the one with this id. `None` if its stream is not kept.
    pub(super) fn after(&self, last_event_id: &str) -> Option<Vec<ServerSseMessage>> {
        let (last, channel) = parse_event_id(last_event_id)?;
        let streams = lock(&self.0);
        let stream = streams.get(&channel).filter(|it| it.ended_at.elapsed() < KEPT_FOR)?;
        let is_later = |event: &&ServerSseMessage| {
            let id = event.event_id.as_deref().and_then(parse_event_id);
            id.is_some_and(|(number, _)| number > last)
        };
        Some(stream.events.iter().filter(is_later).cloned().collect())
    }
}

impl Queue {
    /// Adds a stream to `streams`, and forgets the oldest of any session until it fits or is alone.
    pub(super) fn keep(
        &self,
        streams: &Arc<Streams>,
        channel: Channel,
        events: Vec<ServerSseMessage>,
    ) {
        let size = |event: &ServerSseMessage| EVENT_BYTES + footprint(&event.message.as_deref());
        let bytes = events.iter().map(size).sum();
        lock(&streams.0).insert(channel, Stream { events, ended_at: Instant::now() });

        let mut kept = lock(&self.0);
        while kept.bytes + bytes > MAX_BYTES
            && let Some(oldest) = kept.oldest_first.pop_front()
        {
            kept.bytes -= oldest.bytes;
            if let Some(streams) = oldest.streams.upgrade() {
                lock(&streams.0).remove(&oldest.channel);
            }
        }
        kept.bytes += bytes;
        kept.oldest_first.push_back(Entry { streams: Arc::downgrade(streams), channel, bytes });
    }
}

/// The id of the empty event with which rmcp opens a request's stream.
pub(super) fn first_event_id(channel: Channel) -> String {
    format!("0/{channel}")
}

/// An event's number and its stream. `None` unless that stream is a request's.
fn parse_event_id(id: &str) -> Option<(usize, Channel)> {
    let (number, channel) = id.split_once('/')?;
    Some((number.parse().ok()?, channel.parse().ok()?))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn kept(numbers: &[usize]) -> Arc<Streams> {
        let event = |number| ServerSseMessage::priming(format!("{number}/7"), Duration::ZERO);
        let streams = Arc::default();
        Queue::default().keep(&streams, 7, numbers.iter().map(event).collect());
        streams
    }

    fn ids_after(streams: &Streams, last: &str) -> Option<Vec<String>> {
        Some(streams.after(last)?.into_iter().filter_map(|event| event.event_id).collect())
    }

    #[test]
    fn a_stream_is_resumed_after_the_event_that_is_named() {
        let streams = kept(&[9, 10, 11]);
        assert_eq!(ids_after(&streams, "0/7").unwrap(), ["9/7", "10/7", "11/7"]);
        assert_eq!(ids_after(&streams, "9/7").unwrap(), ["10/7", "11/7"]);
        assert_eq!(ids_after(&streams, "11/7").unwrap(), [""; 0]);
        for unknown in ["0/8", "0", "x/7", ""] {
            assert_eq!(ids_after(&streams, unknown), None, "{unknown}");
        }
    }

    #[tokio::test(start_paused = true)]
    async fn it_can_be_resumed_for_a_minute() {
        let streams = kept(&[1]);
        tokio::time::advance(Duration::from_secs(59)).await;
        assert!(streams.after("0/7").is_some());
        tokio::time::advance(Duration::from_secs(1)).await;
        assert!(streams.after("0/7").is_none());
    }
}

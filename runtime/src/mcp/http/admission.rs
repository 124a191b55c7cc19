//! Lets a request in: it takes a place among the open ones, and its body is read in time and
//! within the bytes that may be held at once, both as text and once it is parsed.

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use axum::body::{Body, BodyDataStream, HttpBody};
use futures::StreamExt;
use http::Method;
use http::request::Parts;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::time::{Instant, timeout, timeout_at};

use super::limits::Limits;
use super::refusal::Refusal;
use crate::input::Weight;
use crate::mcp::message::SHORT;
use crate::work::{Caller, CallerLimit, CallerSlot};

/// A body of up to this size needs no room. So large ones never keep out a cancel or a poll.
const SMALL_BODY: usize = 16 * 1024;

/// Likewise for the memory that its values take once it is parsed, which can be 100 times its text.
const SMALL_TREE: usize = 64 * 1024;

/// Room is counted in these, as a semaphore gives out no more than `u32::MAX` at a time.
const ROOM_UNIT: usize = 1024;

tokio::task_local! {
    /// rmcp calls its session manager on the request's task, and passes it nothing of ours.
    static CURRENT: Arc<Ticket>;
}

pub(super) struct Admission {
    places: Arc<Semaphore>,
    places_per_caller: CallerLimit,
    text_room: Arc<Semaphore>,
    /// Taken after the other, and never before, so that no two requests wait for each other.
    tree_room: Arc<Semaphore>,
    room_units: u32,
    max_body: usize,
    max_values: usize,
    transfer_timeout: Duration,
}

/// What an open request holds. A session keeps it while a call goes on without its connection.
pub(super) struct Ticket {
    pub caller: Caller,
    _place: (CallerSlot, OwnedSemaphorePermit),
    _room: [Option<OwnedSemaphorePermit>; 2],
    refusal: OnceLock<Refusal>,
}

impl Ticket {
    /// That of the request which this task is serving.
    pub(super) fn current() -> Option<Arc<Self>> {
        CURRENT.try_with(Arc::clone).ok()
    }

    /// Runs `serving` with this as the current ticket. An `Err` is from [`refuse`].
    pub(super) async fn while_serving<F: Future>(
        self: &Arc<Self>,
        serving: F,
    ) -> Result<F::Output, Refusal> {
        let response = CURRENT.scope(self.clone(), serving).await;
        self.refusal.get().map_or(Ok(response), |refusal| Err(*refusal))
    }
}

/// Makes `refusal` the response to the current request, in place of rmcp's 500 for any error.
pub(super) fn refuse(refusal: Refusal) -> Refusal {
    _ = CURRENT.try_with(|ticket| ticket.refusal.set(refusal));
    refusal
}

impl Admission {
    pub(super) fn new(
        limits: &Limits,
        per_caller: &CallerLimit,
        max_body: usize,
        max_values: usize,
    ) -> Self {
        let room_units = units(limits.max_held_bytes);
        let semaphore =
            |permits: usize| Arc::new(Semaphore::new(permits.min(Semaphore::MAX_PERMITS)));
        Self {
            places: semaphore(limits.max_connections),
            // Beside each call, a client may have a stream open, or send a cancel.
            places_per_caller: CallerLimit::new(per_caller.share(limits.max_connections, 2)),
            text_room: semaphore(room_units as usize),
            tree_room: semaphore(room_units as usize),
            room_units,
            max_body,
            max_values,
            transfer_timeout: limits.transfer_timeout,
        }
    }

    /// The request's ticket, and the whole of its body if it is a `POST`.
    pub(super) async fn admit(
        &self,
        request: &Parts,
        body: Body,
    ) -> Result<(Arc<Ticket>, Vec<u8>), Refusal> {
        let caller = request.extensions.get().cloned().unwrap_or_else(Caller::anonymous);
        let place = self.place_for(&caller)?;
        let (json, text_room) = match request.method {
            Method::POST => self.read(body).await?,
            _ => (Vec::new(), None),
        };
        let room = [text_room, self.room_to_parse(&json).await?];
        let ticket = Ticket { caller, _place: place, _room: room, refusal: OnceLock::new() };
        Ok((Arc::new(ticket), json))
    }

    fn place_for(&self, caller: &Caller) -> Result<(CallerSlot, OwnedSemaphorePermit), Refusal> {
        let own = self.places_per_caller.try_acquire(caller);
        let own = own.map_err(|limit| Refusal::TooManyOwnRequests { limit })?;
        let place = self.places.clone().try_acquire_owned();
        Ok((own, place.map_err(|_| Refusal::TooManyRequests)?))
    }

    /// A large body takes all its room at once, so that two half-read ones never wait for each other.
    async fn read(&self, body: Body) -> Result<(Vec<u8>, Option<OwnedSemaphorePermit>), Refusal> {
        let declared = body.size_hint().upper().and_then(|bytes| usize::try_from(bytes).ok());
        let mut chunks = body.into_data_stream();
        let mut bytes = Vec::new();
        let deadline = Instant::now() + self.transfer_timeout;
        if self.read_past(SMALL_BODY, &mut chunks, &mut bytes, deadline).await? {
            return Ok((bytes, None));
        }

        let waiting_since = Instant::now();
        let wanted = declared.unwrap_or(self.max_body).min(self.max_body);
        let mut room = self.wait_for(&self.text_room, wanted).await?;
        let deadline = deadline + waiting_since.elapsed();
        self.read_past(usize::MAX, &mut chunks, &mut bytes, deadline).await?;
        let unused = room.num_permits().saturating_sub(units(bytes.len()) as usize);
        drop(room.split(unused));
        Ok((bytes, Some(room)))
    }

    async fn room_to_parse(&self, json: &[u8]) -> Result<Option<OwnedSemaphorePermit>, Refusal> {
        if json.len() <= SHORT {
            return Ok(None);
        }
        // More values than the limit are not built, and its text has room already.
        let values = Weight::of_json(json).values.min(self.max_values);
        let memory = Weight { values, ..Weight::default() }.memory();
        if memory <= SMALL_TREE {
            return Ok(None);
        }
        self.wait_for(&self.tree_room, memory).await.map(Some)
    }

    /// Reads until `bytes` holds more than `enough`. `true` if the body ended first.
    async fn read_past(
        &self,
        enough: usize,
        chunks: &mut BodyDataStream,
        bytes: &mut Vec<u8>,
        deadline: Instant,
    ) -> Result<bool, Refusal> {
        let too_slow = Refusal::BodyTooSlow { limit: self.transfer_timeout };
        while bytes.len() <= enough {
            let Some(chunk) = timeout_at(deadline, chunks.next()).await.map_err(|_| too_slow)?
            else {
                return Ok(true);
            };
            let chunk = chunk.map_err(|_| Refusal::BodyBroken)?;
            if chunk.len() > self.max_body - bytes.len() {
                return Err(Refusal::BodyTooLarge { max_bytes: self.max_body });
            }
            bytes.extend_from_slice(&chunk);
        }
        Ok(false)
    }

    /// A body that is larger than all the room takes all of it, and so goes alone.
    async fn wait_for(
        &self,
        room: &Arc<Semaphore>,
        bytes: usize,
    ) -> Result<OwnedSemaphorePermit, Refusal> {
        let wanted = units(bytes).min(self.room_units);
        match timeout(self.transfer_timeout, room.clone().acquire_many_owned(wanted)).await {
            Ok(Ok(room)) => Ok(room),
            _ => Err(Refusal::NoRoomForBody),
        }
    }
}

fn units(bytes: usize) -> u32 {
    u32::try_from(bytes.div_ceil(ROOM_UNIT)).unwrap_or(u32::MAX)
}

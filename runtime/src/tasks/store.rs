//! What must hold wherever tasks are kept.

use std::time::Duration;

use futures::future::BoxFuture;

use super::Record;
use super::rates::RateStore;
use super::results::ResultStore;
use crate::contract::Failure;
use crate::work::CallIdentity;

/// The figures of a [`TaskStore`](super::TaskStore), which says what each means.
#[derive(Clone, Copy, Debug)]
pub(super) struct Settings {
    pub capacity: usize,
    pub capacity_per_caller: Option<usize>,
    pub retention: Duration,
    pub join_window: Duration,
    pub result_bytes: u64,
    pub result_bytes_per_caller: u64,
    #[cfg(feature = "redis")]
    pub lease: Duration,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            capacity: 10_000,
            capacity_per_caller: None,
            retention: Duration::from_secs(3600),
            join_window: Duration::from_secs(60),
            result_bytes: 500_000_000,
            result_bytes_per_caller: 100_000_000,
            #[cfg(feature = "redis")]
            lease: Duration::from_secs(10),
        }
    }
}

pub(super) enum Reservation {
    New,
    /// The call is a retry of this task.
    Joined(Box<Record>),
    /// There is no such task, and no room for a new one.
    Refused(Failure),
}

/// Whether the replica that runs a task still has the right to it.
pub(super) enum Lease {
    Held,
    CancelRequested,
    /// Someone has been told that the task is lost, and that stands.
    #[cfg_attr(not(feature = "redis"), expect(dead_code))]
    Revoked,
}

/// What becomes of a task once a caller has its reply.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum AfterDelivery {
    Keep,
    /// Nobody was given the id, so the task goes, unless another call has joined it.
    Forget,
}

/// An `Err` is the failure to show for a store that cannot be used just now.
pub(super) type StoreFuture<'a, T> = BoxFuture<'a, Result<T, Failure>>;

/// Each method is atomic. The replica that reserved a task is the only one that ever runs it.
pub(super) trait Store: Send + Sync {
    /// Where it keeps the results that replies were cut from.
    fn results(&self) -> &dyn ResultStore;

    /// In a store that other replicas read: where they count their calls.
    fn rates(&self) -> Option<&dyn RateStore> {
        None
    }

    /// In a store that other replicas read: the key that they share, or `offer` if it is the first.
    #[cfg(any(feature = "http", feature = "redis"))]
    fn confirmation_key<'a>(&'a self, _offer: &'a str) -> Option<StoreFuture<'a, String>> {
        None
    }

    /// Takes a slot for `record`, unless a task with the same `identity` can be joined. At
    /// capacity, the oldest task whose reply was delivered gives way. `share` caps the owner's
    /// tasks whose reply was not.
    fn reserve<'a>(
        &'a self,
        record: &'a mut Record,
        identity: Option<&'a CallIdentity>,
        share: Option<usize>,
    ) -> StoreFuture<'a, Reservation>;

    fn get<'a>(&'a self, id: &'a str) -> StoreFuture<'a, Option<Record>>;

    /// Stores the reply, unless the lease has been revoked.
    fn finish<'a>(&'a self, record: &'a Record) -> StoreFuture<'a, Lease>;

    /// A caller has the reply, so a new call is no longer a retry, and the task may give way.
    fn delivered<'a>(&'a self, id: &'a str, then: AfterDelivery) -> StoreFuture<'a, ()>;

    /// Undoes a reservation, even one yet to arrive. For a call that has joined it, `record` is the end.
    fn withdraw<'a>(&'a self, record: &'a Record) -> StoreFuture<'a, ()>;

    /// How often to [`renew`](Self::renew), in a store that other replicas read.
    fn heartbeat(&self) -> Option<Duration> {
        None
    }

    /// Extends the lease, and stores the progress.
    fn renew<'a>(&'a self, record: &'a Record) -> StoreFuture<'a, Lease>;

    /// Marks the task, for the replica that runs it to see at its next renewal.
    fn request_cancel<'a>(&'a self, id: &'a str) -> StoreFuture<'a, ()>;
}

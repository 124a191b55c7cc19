//! Whether there is room to run a call. A call that is refused counts against no limit.

mod breaker;
mod concurrency;
mod rate;

use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use tokio::runtime::Handle;
use tokio_util::task::task_tracker::TaskTrackerToken;

use self::breaker::{CircuitBreaker, Entry};
pub(crate) use self::concurrency::ConcurrencyLimit;
use self::concurrency::Slot;
use self::rate::RateLimit;
use super::{Changes, List, Shutdown, wording};
use crate::contract::{Code, Contract, Failure};
use crate::sync::lock;

/// The limits that one tool declares, for all its callers together.
pub(crate) struct ToolLimits {
    concurrency: Option<ConcurrencyLimit>,
    rate: Option<Mutex<RateLimit>>,
    breaker: Option<Arc<Mutex<CircuitBreaker>>>,
    hides_when_open: bool,
}

/// Leave to run one call. It is held for as long as the work runs, replied to or not.
pub(crate) struct Permit {
    breaker: Option<BreakerReport>,
    _tool_slot: Option<Slot>,
    _server_slot: Slot,
    _unfinished: TaskTrackerToken,
}

/// What a running call owes its tool's breaker: how it ended.
struct BreakerReport {
    breaker: Arc<Mutex<CircuitBreaker>>,
    entry: Entry,
    is_made: AtomicBool,
    /// Set if an open breaker takes the tool off the list.
    announcer: Option<Announcer>,
}

/// Tells clients when a tool leaves the list, and when it is back.
struct Announcer {
    changes: Changes,
    runtime: Handle,
}

impl ToolLimits {
    pub(crate) fn new(contract: &Contract) -> Self {
        Self {
            concurrency: contract.max_running.map(ConcurrencyLimit::new),
            rate: contract.rate.map(|rate| Mutex::new(RateLimit::new(rate))),
            breaker: contract
                .breaker
                .map(|breaker| Arc::new(Mutex::new(CircuitBreaker::new(breaker)))),
            hides_when_open: contract.breaker.is_some_and(|breaker| breaker.hide),
        }
    }

    /// Whether the breaker is open and keeps the tool off the list.
    pub(crate) fn is_hidden(&self) -> bool {
        self.hides_when_open
            && self.breaker.as_ref().is_some_and(|breaker| lock(breaker).is_open(Instant::now()))
    }

    /// Lets a call in if the server's cap and all of these limits have room.
    pub(crate) fn admit(
        &self,
        server: &ConcurrencyLimit,
        shutdown: &Shutdown,
        changes: &Changes,
    ) -> Result<Permit, Failure> {
        if shutdown.is_closed() {
            return Err(wording::shutting_down());
        }
        let server_slot = acquire(server, "the server")?;
        // The breaker stays locked until the call is in, so that only one call is its trial.
        let mut breaker = self.breaker.as_deref().map(lock);
        if let Some(breaker) = &breaker {
            breaker.check(Instant::now())?;
        }
        // So does the rate, so that no call is refused for a slot that is about to be given back.
        let mut rate = self.rate.as_ref().map(lock);
        let tool_slot =
            self.concurrency.as_ref().map(|limit| acquire(limit, "this tool")).transpose()?;
        if let Some(rate) = &mut rate {
            rate.try_acquire(Instant::now())?;
        }
        let entry = breaker.as_mut().map(|breaker| breaker.enter());
        Ok(Permit {
            breaker: entry.and_then(|entry| self.report(entry, changes)),
            _tool_slot: tool_slot,
            _server_slot: server_slot,
            _unfinished: shutdown.unfinished.token(),
        })
    }

    fn report(&self, entry: Entry, changes: &Changes) -> Option<BreakerReport> {
        let announcer = || Announcer { changes: changes.clone(), runtime: Handle::current() };
        Some(BreakerReport {
            breaker: self.breaker.clone()?,
            entry,
            is_made: AtomicBool::new(false),
            announcer: self.hides_when_open.then(announcer),
        })
    }
}

fn acquire(limit: &ConcurrencyLimit, whose: &str) -> Result<Slot, Failure> {
    limit.try_acquire().ok_or_else(|| wording::busy(whose, limit.max))
}

impl Permit {
    /// Tells the breaker how the call went: `None` for a success. Only the first time counts.
    pub(super) fn record(&self, code: Option<Code>) {
        let Some(report) = &self.breaker else { return };
        let mut breaker = lock(&report.breaker);
        if !report.is_made.swap(true, SeqCst)
            && let Some(cooldown) = breaker.record(report.entry, code, Instant::now())
            && let Some(announcer) = &report.announcer
        {
            announcer.hide_for(cooldown);
        }
    }
}

impl Drop for Permit {
    fn drop(&mut self) {
        // A trial that never ended must not leave the breaker waiting. This code blames nobody.
        self.record(Some(Code::ExecBusy));
    }
}

impl Announcer {
    fn hide_for(&self, cooldown: Duration) {
        let changes = self.changes.clone();
        changes.announce(List::Tools);
        self.runtime.spawn(async move {
            tokio::time::sleep(cooldown).await;
            changes.announce(List::Tools);
        });
    }
}

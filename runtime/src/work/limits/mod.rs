//! Whether there is room to run a call. A call that is refused counts against no limit.

mod breaker;
mod concurrency;
mod per_caller;
mod rate;
mod scoped;

use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use tokio::runtime::Handle;
use tokio_util::task::task_tracker::TaskTrackerToken;

use self::breaker::{CircuitBreaker, Entry};
pub(crate) use self::concurrency::ConcurrencyLimit;
use self::concurrency::Slot;
pub(crate) use self::per_caller::{CallerLimit, CallerSlot};
use self::rate::RateLimit;
use self::scoped::Scoped;
use super::{Caller, Changes, List, Shutdown, wording};
use crate::contract::{Code, Contract, Failure};
use crate::sync::lock;

/// The caps on the running calls of all tools.
#[derive(Clone)]
pub(crate) struct MaxRunning {
    pub in_all: ConcurrencyLimit,
    pub per_caller: CallerLimit,
}

/// Holds the calls of one tool to the limits of its contract.
pub(crate) struct Limiter {
    concurrency: Option<ConcurrencyLimit>,
    rate: Option<Scoped<RateLimit>>,
    breaker: Option<Scoped<CircuitBreaker>>,
    hides_when_open: bool,
}

/// Leave to run one call. It is held for as long as the work runs, replied to or not.
pub(crate) struct Permit {
    breaker: Option<BreakerReport>,
    /// The rate that has counted the call, and the time that it has for it.
    counted: Option<(Arc<Mutex<RateLimit>>, Instant)>,
    _tool_slot: Option<Slot>,
    _caller_slot: CallerSlot,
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

impl Default for MaxRunning {
    fn default() -> Self {
        Self { in_all: ConcurrencyLimit::new(256), per_caller: CallerLimit::default() }
    }
}

impl Limiter {
    pub(crate) fn new(contract: &Contract) -> Self {
        Self {
            concurrency: contract.max_running.map(ConcurrencyLimit::new),
            rate: contract.rate.map(|rate| Scoped::new(rate.by, RateLimit::new(rate))),
            breaker: contract.breaker.map(|it| Scoped::new(it.by, CircuitBreaker::new(it))),
            hides_when_open: contract.breaker.is_some_and(|breaker| breaker.hide),
        }
    }

    /// Whether the breaker is open and keeps the tool off the list.
    pub(crate) fn is_hidden(&self) -> bool {
        let Some(Scoped::All(breaker)) = &self.breaker else { return false };
        self.hides_when_open && lock(breaker).is_open(Instant::now())
    }

    /// Lets a call in if the server's caps and all of these limits have room.
    pub(crate) fn admit(
        &self,
        caller: &Caller,
        server: &MaxRunning,
        shutdown: &Shutdown,
        changes: &Changes,
    ) -> Result<Permit, Failure> {
        if shutdown.is_closed() {
            return Err(wording::shutting_down());
        }
        // First, so that a caller at its limit never holds what another needs, even for a moment.
        let caller_slot = server.per_caller.try_acquire(caller).map_err(wording::caller_busy)?;
        let server_slot = acquire(&server.in_all, "the server")?;
        let breaker = self.breaker.as_ref().map(|breaker| breaker.of(caller, Instant::now()));
        let rate = self.rate.as_ref().map(|rate| rate.of(caller, Instant::now()));

        // The breaker stays locked until the call is in, so that only one call is its trial.
        let mut locked_breaker = breaker.as_deref().map(lock);
        if let Some(breaker) = &locked_breaker {
            breaker.check(Instant::now())?;
        }
        // So does the rate. It comes before the tool's slot, which a caller past its rate must not hold.
        let mut locked_rate = rate.as_deref().map(lock);
        let now = Instant::now();
        if let Some(rate) = &mut locked_rate {
            rate.check(now)?;
        }
        let tool_slot =
            self.concurrency.as_ref().map(|limit| acquire(limit, "this tool")).transpose()?;
        if let Some(rate) = &mut locked_rate {
            rate.count(now);
        }
        let entry = locked_breaker.as_mut().map(|breaker| breaker.enter());
        drop((locked_rate, locked_breaker));

        Ok(Permit {
            breaker: breaker
                .zip(entry)
                .map(|(breaker, entry)| self.report(breaker, entry, changes)),
            counted: rate.map(|rate| (rate, now)),
            _tool_slot: tool_slot,
            _caller_slot: caller_slot,
            _server_slot: server_slot,
            _unfinished: shutdown.unfinished.token(),
        })
    }

    fn report(
        &self,
        breaker: Arc<Mutex<CircuitBreaker>>,
        entry: Entry,
        changes: &Changes,
    ) -> BreakerReport {
        let announcer = || Announcer { changes: changes.clone(), runtime: Handle::current() };
        let announcer = self.hides_when_open.then(announcer);
        BreakerReport { breaker, entry, is_made: AtomicBool::new(false), announcer }
    }
}

fn acquire(limit: &ConcurrencyLimit, whose: &str) -> Result<Slot, Failure> {
    limit.try_acquire().ok_or_else(|| wording::busy(whose, limit.max))
}

impl Permit {
    /// Gives the permit up, as the calls of all replicas leave its rate no room during `wait`.
    pub(crate) fn give_up_for(self, wait: Duration) {
        if let Some((rate, began)) = &self.counted {
            lock(rate).take_back(*began, Instant::now() + wait);
        }
    }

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

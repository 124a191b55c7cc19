//! Whether there is room to run a call: the server's cap, and the tool's own limits and breaker.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use tokio::runtime::Handle;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;
use tokio_util::task::task_tracker::TaskTrackerToken;

use crate::changes::{Changes, List};
use crate::contract::Contract;
use crate::failure::{Code, Failure};
use crate::tool::Served;
use crate::{lock, wording};

/// All the work of one server.
#[derive(Default)]
pub(crate) struct Load {
    running: AtomicUsize,
    /// Everything that a shutdown waits for.
    pub unfinished: TaskTracker,
    /// Set when the server takes no more calls.
    pub is_closed: AtomicBool,
    /// Fires when the grace period of a shutdown is over.
    pub halt: CancellationToken,
    pub changes: Changes,
}

/// The state of one tool's limits, for all callers together.
#[derive(Default)]
pub(crate) struct Gate(Mutex<Counts>);

#[derive(Default)]
struct Counts {
    running: usize,
    /// When each call of the last period began.
    recent: VecDeque<Instant>,
    failures_in_a_row: usize,
    /// Once this has passed, one call is let through to see whether the tool has recovered.
    open_until: Option<Instant>,
    is_probing: bool,
}

/// A place among the running calls. It is held for as long as the work runs, replied to or not.
pub(crate) struct Permit {
    load: Arc<Load>,
    tool: Arc<Served>,
    is_probe: bool,
    is_settled: AtomicBool,
    /// For the timer that lists a hidden tool again.
    runtime: Option<Handle>,
    _unfinished: TaskTrackerToken,
}

pub(crate) fn admit(
    tool: &Arc<Served>,
    load: &Arc<Load>,
    max_running: usize,
) -> Result<Permit, Failure> {
    if load.is_closed.load(SeqCst) {
        return Err(wording::shutting_down());
    }
    let one_more = |running| (running < max_running).then_some(running + 1);
    if load.running.fetch_update(SeqCst, SeqCst, one_more).is_err() {
        return Err(wording::busy("the server", max_running));
    }
    let entered = lock(&tool.gate.0).enter(tool.contract);
    Ok(Permit {
        is_probe: entered.inspect_err(|_| _ = load.running.fetch_sub(1, SeqCst))?,
        load: load.clone(),
        tool: tool.clone(),
        is_settled: AtomicBool::new(false),
        runtime: tool.contract.breaker.filter(|breaker| breaker.hide).map(|_| Handle::current()),
        _unfinished: load.unfinished.token(),
    })
}

impl Counts {
    /// Whether the call is a breaker's probe. A call that is refused counts against nothing.
    fn enter(&mut self, contract: &Contract) -> Result<bool, Failure> {
        if let Some(until) = self.open_until {
            match until.checked_duration_since(Instant::now()) {
                Some(wait) => return Err(wording::breaker_open(wait)),
                None if self.is_probing => {
                    return Err(wording::breaker_open(Duration::from_secs(1)));
                }
                None => {}
            }
        }
        if let Some(max) = contract.max_running.filter(|max| self.running >= *max) {
            return Err(wording::busy("this tool", max));
        }
        if let Some(rate) = contract.rate {
            let now = Instant::now();
            self.recent.drain(..self.recent.partition_point(|began| *began + rate.per <= now));
            if let Some(oldest) = self.recent.front().filter(|_| self.recent.len() >= rate.calls) {
                return Err(wording::rate_limited(rate.calls, rate.per, *oldest + rate.per - now));
            }
            self.recent.push_back(now);
        }
        self.running += 1;
        self.is_probing = self.open_until.is_some();
        Ok(self.is_probing)
    }
}

impl Served {
    /// Whether its breaker is open and keeps it off the list.
    pub(crate) fn is_hidden(&self) -> bool {
        self.contract.breaker.is_some_and(|breaker| breaker.hide)
            && lock(&self.gate.0).open_until.is_some_and(|until| Instant::now() < until)
    }
}

impl Permit {
    /// Tells the breaker how the call went: `None` for a success. Only the first word counts.
    pub(crate) fn settle(&self, code: Option<Code>) {
        let Some(breaker) = self.tool.contract.breaker else { return };
        let mut counts = lock(&self.tool.gate.0);
        // A call that began before the breaker opened says nothing about the time since.
        if self.is_settled.swap(true, SeqCst) || (counts.open_until.is_some() && !self.is_probe) {
            return;
        }
        counts.is_probing = false;
        match code {
            None => (counts.failures_in_a_row, counts.open_until) = (0, None),
            Some(code) if code.is_tools_fault() => {
                counts.failures_in_a_row = counts.failures_in_a_row.saturating_add(1);
                if counts.failures_in_a_row >= breaker.failures {
                    counts.open_until = Some(Instant::now() + breaker.cooldown);
                    self.announce_hiding(breaker.cooldown);
                }
            }
            Some(_) => {}
        }
    }

    fn announce_hiding(&self, cooldown: Duration) {
        let Some(runtime) = &self.runtime else { return };
        let changes = self.load.changes.clone();
        changes.announce(List::Tools);
        runtime.spawn(async move {
            tokio::time::sleep(cooldown).await;
            changes.announce(List::Tools);
        });
    }
}

impl Drop for Permit {
    fn drop(&mut self) {
        // A call that never ran must not leave the breaker waiting for its probe.
        self.settle(Some(Code::ExecBusy));
        lock(&self.tool.gate.0).running -= 1;
        self.load.running.fetch_sub(1, SeqCst);
    }
}

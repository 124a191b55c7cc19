//! A circuit breaker: it pauses a tool that keeps failing, and later lets one trial call through.

use std::time::{Duration, Instant};

use super::scoped;
use crate::contract::{Breaker, Code, Failure};
use crate::work::wording;

/// What a caller is told to wait while the trial call runs.
const WAIT_FOR_TRIAL: Duration = Duration::from_secs(1);

#[derive(Clone)]
pub(super) struct CircuitBreaker {
    settings: Breaker,
    state: State,
}

#[derive(Clone, Copy)]
enum State {
    /// Calls run.
    Closed { failures_in_a_row: usize },
    /// Calls are refused. The first one after `until` is the trial.
    Open { until: Instant },
    /// The trial is running, and other calls are refused.
    HalfOpen { since: Instant },
}

/// How a call got past the breaker.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Entry {
    Ordinary,
    Trial,
}

impl CircuitBreaker {
    pub(super) fn new(settings: Breaker) -> Self {
        Self { settings, state: State::Closed { failures_in_a_row: 0 } }
    }

    /// Whether the cooldown is still running.
    pub(super) fn is_open(&self, now: Instant) -> bool {
        matches!(self.state, State::Open { until } if now < until)
    }

    /// Whether a call may start. It changes nothing, as another limit may yet refuse the call.
    pub(super) fn check(&self, now: Instant) -> Result<(), Failure> {
        let wait = match self.state {
            State::Open { until } if now < until => until - now,
            State::HalfOpen { .. } => WAIT_FOR_TRIAL,
            State::Open { .. } | State::Closed { .. } => return Ok(()),
        };
        Err(wording::breaker_open(self.settings.by, wait))
    }

    /// Notes that a call which passed [`check`](Self::check) starts.
    pub(super) fn enter(&mut self) -> Entry {
        let State::Open { until } = self.state else { return Entry::Ordinary };
        self.state = State::HalfOpen { since: until };
        Entry::Trial
    }

    /// Notes how a call ended: `None` for a success. If that opens the breaker, it gives the cooldown.
    pub(super) fn record(
        &mut self,
        entry: Entry,
        code: Option<Code>,
        now: Instant,
    ) -> Option<Duration> {
        let failures_before = match (self.state, entry) {
            (State::Closed { failures_in_a_row }, _) => failures_in_a_row,
            (State::HalfOpen { since }, Entry::Trial) => {
                // If this trial shows nothing either way, the next call is another.
                self.state = State::Open { until: since };
                self.settings.failures
            }
            // A call that began before the breaker opened says nothing about the time since.
            (State::Open { .. } | State::HalfOpen { .. }, _) => return None,
        };
        let failures_in_a_row = match code {
            None => 0,
            Some(code) if code.is_tools_fault() => failures_before.saturating_add(1),
            Some(_) => return None,
        };
        if failures_in_a_row < self.settings.failures {
            self.state = State::Closed { failures_in_a_row };
            return None;
        }
        self.state = State::Open { until: now + self.settings.cooldown };
        Some(self.settings.cooldown)
    }
}

impl scoped::State for CircuitBreaker {
    fn is_as_new(&self, _: Instant) -> bool {
        matches!(self.state, State::Closed { failures_in_a_row: 0 })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::contract::By;

    const COOLDOWN: Duration = Duration::from_secs(30);
    const FAULT: Option<Code> = Some(Code::ExecInternal);
    const CALLERS_MISTAKE: Option<Code> = Some(Code::ExecNotFound);

    /// A breaker that opens at two failures, after calls that ended with `codes`.
    fn after(codes: &[Option<Code>], now: Instant) -> CircuitBreaker {
        let mut breaker = CircuitBreaker::new(Breaker {
            failures: 2,
            cooldown: COOLDOWN,
            hide: true,
            by: By::All,
        });
        for code in codes {
            let entry = breaker.enter();
            breaker.record(entry, *code, now);
        }
        breaker
    }

    #[test]
    fn only_a_success_resets_the_count() {
        let now = Instant::now();
        assert!(after(&[FAULT, None, FAULT], now).check(now).is_ok());
        let open = after(&[FAULT, CALLERS_MISTAKE, FAULT], now);
        assert_eq!(open.check(now).unwrap_err().inner.retry_after, Some(COOLDOWN));
        assert!(open.is_open(now));
        assert!(!open.is_open(now + COOLDOWN));
    }

    #[test]
    fn one_trial_runs_after_the_cooldown_and_decides() {
        let now = Instant::now();
        let later = now + COOLDOWN;
        for (code, is_closed) in [(None, true), (FAULT, false)] {
            let mut breaker = after(&[FAULT, FAULT], now);
            assert!(breaker.check(later).is_ok());
            let trial = breaker.enter();
            assert!(breaker.check(later).is_err());
            breaker.record(trial, code, later);
            assert_eq!(breaker.check(later).is_ok(), is_closed);
        }
    }

    #[test]
    fn a_trial_that_shows_nothing_is_followed_by_another() {
        let now = Instant::now();
        let mut breaker = after(&[FAULT, FAULT], now);
        let trial = breaker.enter();
        breaker.record(trial, CALLERS_MISTAKE, now + COOLDOWN);
        assert!(breaker.check(now + COOLDOWN).is_ok());
        assert!(breaker.enter() == Entry::Trial);
    }

    #[test]
    fn a_call_from_before_it_opened_does_not_close_it() {
        let now = Instant::now();
        let mut breaker = after(&[FAULT, FAULT], now);
        breaker.record(Entry::Ordinary, None, now);
        assert!(breaker.check(now).is_err());
    }
}

//! A cap on how many calls start in a sliding period.

use std::collections::VecDeque;
use std::time::Instant;

use super::scoped::State;
use crate::contract::{Failure, Rate};
use crate::work::wording;

#[derive(Clone)]
pub(super) struct RateLimit {
    rate: Rate,
    /// When each call of the last period began, oldest first.
    recent: VecDeque<Instant>,
    /// Until when the calls of all replicas are known to fill the period.
    full_until: Option<Instant>,
}

impl RateLimit {
    pub(super) fn new(rate: Rate) -> Self {
        Self { rate, recent: VecDeque::new(), full_until: None }
    }

    /// Refuses a call that starts `now`, if it must, with the time until one would be let in.
    pub(super) fn check(&mut self, now: Instant) -> Result<(), Failure> {
        let Rate { calls, per, .. } = self.rate;
        let expired = self.recent.partition_point(|began| *began + per <= now);
        self.recent.drain(..expired);
        let oldest = self.recent.front().filter(|_| self.recent.len() >= calls);
        match self.full_until.filter(|until| now < *until).or(oldest.map(|began| *began + per)) {
            Some(until) => Err(wording::rate_limited(self.rate, until - now)),
            None => Ok(()),
        }
    }

    /// Notes that a call which passed [`check`](Self::check) starts.
    pub(super) fn count(&mut self, now: Instant) {
        self.recent.push_back(now);
    }

    /// Takes back the call that `began`, as other replicas leave no room before `until`.
    pub(super) fn take_back(&mut self, began: Instant, until: Instant) {
        if let Some(index) = self.recent.iter().rposition(|it| *it == began) {
            self.recent.remove(index);
        }
        self.full_until = Some(until);
    }
}

impl State for RateLimit {
    fn is_as_new(&self, now: Instant) -> bool {
        self.recent.back().is_none_or(|began| *began + self.rate.per <= now)
            && self.full_until.is_none_or(|until| until <= now)
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;
    use crate::contract::By;

    const SECOND: Duration = Duration::from_secs(1);
    const RATE: Rate = Rate { calls: 2, per: Duration::from_secs(10), by: By::All };

    /// The seconds that a call `at` that time is told to wait, if it is refused.
    fn wait(limit: &mut RateLimit, at: Instant) -> Option<u64> {
        let refusal = limit.check(at).map(|()| limit.count(at)).err()?;
        Some(refusal.inner.retry_after.unwrap().as_secs())
    }

    #[test]
    fn the_period_slides_and_a_refused_call_does_not_count() {
        let start = Instant::now();
        let mut limit = RateLimit::new(RATE);
        let waits =
            [0, 4, 7, 9, 10, 11, 14].map(|second| wait(&mut limit, start + second * SECOND));
        assert_eq!(waits, [None, None, Some(3), Some(1), None, Some(3), None]);
        assert_eq!([23, 24].map(|second| limit.is_as_new(start + second * SECOND)), [false, true]);
    }

    #[test]
    fn a_call_that_is_taken_back_does_not_count_and_its_wait_holds_for_the_next() {
        let start = Instant::now();
        let mut limit = RateLimit::new(RATE);
        limit.count(start);
        limit.take_back(start, start + 3 * SECOND);
        assert!(!limit.is_as_new(start));
        let waits = [1, 3, 3, 4].map(|second| wait(&mut limit, start + second * SECOND));
        assert_eq!(waits, [Some(2), None, None, Some(9)]);
    }
}

//! A cap on how many calls start in a sliding period.

use std::collections::VecDeque;
use std::time::Instant;

use crate::contract::{Failure, Rate};
use crate::work::wording;

pub(super) struct RateLimit {
    rate: Rate,
    /// When each call of the last period began, oldest first.
    recent: VecDeque<Instant>,
}

impl RateLimit {
    pub(super) fn new(rate: Rate) -> Self {
        Self { rate, recent: VecDeque::new() }
    }

    /// Counts a call that starts `now`, or refuses it with the time until one would be let in.
    pub(super) fn try_acquire(&mut self, now: Instant) -> Result<(), Failure> {
        let Rate { calls, per } = self.rate;
        let expired = self.recent.partition_point(|began| *began + per <= now);
        self.recent.drain(..expired);
        if self.recent.len() >= calls
            && let Some(oldest) = self.recent.front()
        {
            return Err(wording::rate_limited(calls, per, *oldest + per - now));
        }
        self.recent.push_back(now);
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    #[test]
    fn the_period_slides_and_a_refused_call_does_not_count() {
        let start = Instant::now();
        let mut limit = RateLimit::new(Rate { calls: 2, per: Duration::from_secs(10) });
        let mut wait_at = |second| {
            let refusal = limit.try_acquire(start + Duration::from_secs(second)).err()?;
            Some(refusal.inner.retry_after.unwrap().as_secs())
        };
        let waits = [0, 4, 7, 9, 10, 11, 14].map(&mut wait_at);
        assert_eq!(waits, [None, None, Some(3), Some(1), None, Some(3), None]);
    }
}

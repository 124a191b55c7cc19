//! The state of a rate or a breaker: one for all callers, or one for each.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::Instant;

use crate::contract::By;
use crate::sync::lock;
use crate::work::{Caller, Identity};

/// How many callers one limit remembers. Past that, it forgets those that it saw longest ago.
const MAX_CALLERS: usize = 50_000;

/// With fewer callers than this, a sweep is not worth its time.
const FIRST_SWEEP: usize = 64;

pub(super) trait State: Clone {
    /// Whether a new state would decide every call from `now` on in the same way.
    fn is_as_new(&self, now: Instant) -> bool;
}

pub(super) enum Scoped<T> {
    All(Arc<Mutex<T>>),
    ByCaller(Mutex<Callers<T>>),
}

pub(super) struct Callers<T> {
    new: T,
    entries: HashMap<Identity, Entry<T>>,
    /// The number of entries at which to look for those that can go.
    sweep_at: usize,
}

struct Entry<T> {
    state: Arc<Mutex<T>>,
    last_seen: Instant,
}

impl<T: State> Scoped<T> {
    pub(super) fn new(by: By, new: T) -> Self {
        match by {
            By::All => Self::All(Arc::new(Mutex::new(new))),
            By::Caller => {
                let callers = Callers { new, entries: HashMap::new(), sweep_at: FIRST_SWEEP };
                Self::ByCaller(Mutex::new(callers))
            }
        }
    }

    /// The state that counts for `caller`. It is not forgotten while it is held.
    pub(super) fn of(&self, caller: &Caller, now: Instant) -> Arc<Mutex<T>> {
        match self {
            Self::All(state) => state.clone(),
            Self::ByCaller(callers) => lock(callers).of(caller.identity(), now),
        }
    }
}

impl<T: State> Callers<T> {
    fn of(&mut self, identity: &Identity, now: Instant) -> Arc<Mutex<T>> {
        if let Some(entry) = self.entries.get_mut(identity) {
            entry.last_seen = now;
            return entry.state.clone();
        }
        if self.entries.len() >= self.sweep_at {
            self.sweep(now);
        }
        let state = Arc::new(Mutex::new(self.new.clone()));
        self.entries.insert(identity.clone(), Entry { state: state.clone(), last_seen: now });
        state
    }

    /// It leaves room for many more, so that its cost is spread over them.
    fn sweep(&mut self, now: Instant) {
        self.entries.retain(|_, entry| entry.is_held() || !lock(&entry.state).is_as_new(now));
        let surplus = self.entries.len().saturating_sub(MAX_CALLERS / 10 * 9);
        if surplus > 0 {
            let mut times: Vec<_> = self.entries.values().map(|entry| entry.last_seen).collect();
            let (_, &mut last_to_go, _) = times.select_nth_unstable(surplus - 1);
            self.entries.retain(|_, entry| entry.is_held() || entry.last_seen > last_to_go);
        }
        self.sweep_at = (2 * self.entries.len()).clamp(FIRST_SWEEP, MAX_CALLERS);
        self.entries.shrink_to(self.sweep_at);
    }
}

impl<T> Entry<T> {
    fn is_held(&self) -> bool {
        Arc::strong_count(&self.state) > 1
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    impl State for bool {
        fn is_as_new(&self, _: Instant) -> bool {
            !self
        }
    }

    /// Has one caller a millisecond set its state to `mark`. Gives the most that were remembered.
    fn pass_by(scoped: &Scoped<bool>, callers: usize, mark: bool) -> usize {
        let Scoped::ByCaller(all) = scoped else { unreachable!() };
        let start = Instant::now();
        let remembered = (0..callers).map(|number| {
            let now = start + Duration::from_millis(number as u64);
            *lock(&scoped.of(&Caller::new(number.to_string()), now)) = mark;
            lock(all).entries.len()
        });
        remembered.max().unwrap()
    }

    fn is_marked(scoped: &Scoped<bool>, id: &str) -> bool {
        *lock(&scoped.of(&Caller::new(id), Instant::now()))
    }

    #[test]
    fn a_caller_is_forgotten_once_its_state_makes_no_difference() {
        let scoped = Scoped::new(By::Caller, false);
        *lock(&scoped.of(&Caller::new("ada"), Instant::now())) = true;
        assert_eq!(pass_by(&scoped, 1_000, false), FIRST_SWEEP);
        assert!(is_marked(&scoped, "ada"));
    }

    #[test]
    fn at_the_cap_the_oldest_give_way_unless_they_have_a_call_running() {
        let scoped = Scoped::new(By::Caller, false);
        let running = scoped.of(&Caller::new("ada"), Instant::now());
        *lock(&running) = true;
        assert_eq!(pass_by(&scoped, MAX_CALLERS + 10_000, true), MAX_CALLERS);
        assert_eq!(
            ["ada", "59999", "20000", "0"].map(|id| is_marked(&scoped, id)),
            [true, true, true, false]
        );
    }
}

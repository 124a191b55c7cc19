//! A runtime for the protocol, whose thread also runs the bodies that it starts.
//!
//! Waking a thread for a body, and being woken for its reply, costs as much as all the rest of a
//! small call. So the thread that drives this runtime steps out of it, polls the body, and steps
//! back in. A second thread stands by, and drives from then on if the first stays out too long.
//! The first stands by in its turn once it is back. Until then, bodies go to the pool.
//!
//! Outside the runtime, a body may do all that it may on the pool.

use std::collections::VecDeque;
use std::io;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::thread::{self, ThreadId};
use std::time::{Duration, Instant};

use tokio::runtime::{Builder, Handle, Runtime};
use tokio::sync::Notify;

use super::pool::{Pool, Turn};
use super::runtime::drop_with_current_runtime;
use crate::sync::lock;

/// How long bodies may keep the protocol, and each other, waiting.
const MAX_AWAY: Duration = Duration::from_millis(1);

/// What tokio gives its own threads. The protocol needs it, however little a body may have.
const MIN_STACK: usize = 2 << 20;

pub(super) struct Driver {
    /// Locked by the thread that is in it. `None` once it is shut down.
    runtime: Mutex<Option<Runtime>>,
    pool: Arc<Pool>,
    state: Mutex<State>,
    /// Calls the driving thread out of the runtime.
    step_out: Notify,
    wake_standby: Condvar,
}

struct State {
    place: Place,
    standby: Standby,
    /// When the driving thread last stepped out.
    left_at: Instant,
    /// What it is to poll next.
    kept: VecDeque<Turn>,
}

/// Where the driving thread is.
#[derive(Clone, Copy, PartialEq)]
enum Place {
    Inside(ThreadId),
    Away(ThreadId),
    /// None has begun yet.
    Vacant,
    Closed,
}

#[derive(Clone, Copy, PartialEq)]
enum Standby {
    /// It looks again within [`MAX_AWAY`].
    Watching,
    /// It waits to be woken, so that an idle server takes no CPU.
    Asleep,
    /// It is still in the poll for which it was replaced, or has not started.
    Absent,
}

/// Starts a runtime that lasts as long as the current one.
pub(super) fn start(pool: &Arc<Pool>) -> io::Result<Handle> {
    let runtime = Builder::new_current_thread().enable_all().build()?;
    let handle = runtime.handle().clone();
    let state = State {
        place: Place::Vacant,
        standby: Standby::Absent,
        left_at: Instant::now(),
        kept: VecDeque::new(),
    };
    let driver = Arc::new(Driver {
        runtime: Mutex::new(Some(runtime)),
        pool: pool.clone(),
        state: Mutex::new(state),
        step_out: Notify::new(),
        wake_standby: Condvar::new(),
    });
    let closing = CloseOnDrop(driver.clone());
    driver.add_thread()?;
    driver.add_thread()?;
    _ = pool.driver.set(Arc::downgrade(&driver));
    drop_with_current_runtime(closing);
    Ok(handle)
}

impl Driver {
    /// Keeps `turn` for the calling thread, if that is driving and the other stands by.
    pub(super) fn schedule(&self, turn: Turn) {
        let mut state = lock(&self.state);
        let is_driving = state.place == Place::Inside(thread::current().id());
        if !is_driving || state.standby == Standby::Absent {
            drop(state);
            return self.pool.push(turn);
        }
        if state.kept.is_empty() {
            self.step_out.notify_one();
        }
        state.kept.push_back(turn);
    }

    fn add_thread(self: &Arc<Self>) -> io::Result<()> {
        let mut builder = thread::Builder::new().name("failure-first".into());
        if let Some(bytes) = self.pool.stack_size {
            builder = builder.stack_size(bytes.max(MIN_STACK));
        }
        let driver = self.clone();
        let take_turns = move || {
            while driver.stand_by() {
                driver.drive();
            }
        };
        builder.spawn(take_turns).map(drop)
    }

    /// Waits until this thread has to drive. `false` if the runtime is closed.
    fn stand_by(&self) -> bool {
        let mut state = lock(&self.state);
        loop {
            let time_left = MAX_AWAY.saturating_sub(state.left_at.elapsed());
            state = match state.place {
                Place::Closed => return false,
                Place::Vacant => break,
                Place::Away(_) if time_left.is_zero() => break,
                Place::Inside(_) if time_left.is_zero() => self.sleep(state),
                Place::Away(_) | Place::Inside(_) => self.watch(state, time_left),
            };
        }
        state.place = Place::Inside(thread::current().id());
        state.standby = Standby::Absent;
        let kept = std::mem::take(&mut state.kept);
        drop(state);
        for turn in kept {
            self.pool.push(turn);
        }
        true
    }

    fn sleep<'a>(&self, mut state: MutexGuard<'a, State>) -> MutexGuard<'a, State> {
        state.standby = Standby::Asleep;
        self.wake_standby.wait(state).unwrap_or_else(PoisonError::into_inner)
    }

    fn watch<'a>(&self, mut state: MutexGuard<'a, State>, time: Duration) -> MutexGuard<'a, State> {
        state.standby = Standby::Watching;
        self.wake_standby.wait_timeout(state, time).unwrap_or_else(PoisonError::into_inner).0
    }

    /// Returns when the other thread has taken over, or the runtime is closed.
    fn drive(&self) {
        let this = thread::current().id();
        loop {
            if let Some(runtime) = &*lock(&self.runtime) {
                runtime.block_on(self.step_out.notified());
            }
            let mut state = lock(&self.state);
            if state.place == Place::Closed {
                return;
            }
            state.place = Place::Away(this);
            state.left_at = Instant::now();
            if state.standby == Standby::Asleep {
                state.standby = Standby::Watching;
                self.wake_standby.notify_one();
            }
            while let Some(turn) = state.kept.pop_front() {
                drop(state);
                turn.run();
                state = lock(&self.state);
                if state.place != Place::Away(this) {
                    return;
                }
            }
            state.place = Place::Inside(this);
        }
    }
}

/// Dropping it drops the runtime's tasks. It does not wait for a body.
struct CloseOnDrop(Arc<Driver>);

impl Drop for CloseOnDrop {
    fn drop(&mut self) {
        let driver = &self.0;
        lock(&driver.state).place = Place::Closed;
        driver.wake_standby.notify_all();
        driver.step_out.notify_one();
        let runtime = lock(&driver.runtime).take();
        if let Some(runtime) = runtime {
            runtime.shutdown_background();
        }
    }
}

#[cfg(test)]
mod tests;

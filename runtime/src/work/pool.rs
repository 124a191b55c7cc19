//! The threads that run bodies.
//!
//! A body may block, async or not, and must not hold up the protocol, a deadline or another body.
//! Whenever a body is ready and no thread is free, the pool adds one. A body that waits holds no
//! thread, and the server's cap on running calls bounds those that block. The threads are not
//! tokio's, whose runtime could not shut down while one of them is stuck.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard};
#[cfg(feature = "stdio")]
use std::sync::{OnceLock, Weak};
use std::thread::{self, Thread};
use std::time::{Duration, Instant};

use async_task::Runnable;

use super::clock::{Brake, PausedClock};
#[cfg(feature = "stdio")]
use super::driver::Driver;
use super::log;
use crate::sync::lock;

/// A thread that has had nothing to do for this long ends.
const KEEP_IDLE: Duration = Duration::from_secs(10);

#[derive(Default)]
pub(crate) struct Pool {
    /// `None` leaves it to the standard library.
    pub stack_size: Option<usize>,
    /// It is offered each turn first.
    #[cfg(feature = "stdio")]
    pub(super) driver: OnceLock<Weak<Driver>>,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    ready: VecDeque<Turn>,
    /// A stack, so that a light load keeps one thread warm and lets the rest expire.
    idle: Vec<Thread>,
    /// Whether a thread is being woken or started. That thread wakes the next if it leaves a job
    /// behind, so a burst of short bodies wakes few threads, and a body behind a blocked one still
    /// gets its own.
    is_waking: bool,
}

/// One poll of a job.
pub(super) struct Turn {
    runnable: Runnable,
    is_first: bool,
    _brake: Option<Brake>,
}

impl Turn {
    pub(super) fn run(self) {
        // A job catches its body's panics. Any other ends that job alone, and its caller hears.
        _ = std::panic::catch_unwind(|| self.runnable.run());
    }
}

impl Pool {
    pub(crate) fn with_stack_size(bytes: usize) -> Self {
        Self { stack_size: Some(bytes), ..Self::default() }
    }

    /// Runs `job`. If no thread is free and none can be started, it is dropped before it begins.
    pub(crate) fn spawn(
        self: &Arc<Self>,
        job: impl Future<Output = ()> + Send + 'static,
        clock: Option<PausedClock>,
    ) {
        self.schedule(self.first_turn(job, clock));
    }

    /// The same for a job that is likely to be slow, which is not offered to the protocol's thread.
    pub(crate) fn spawn_slow(
        self: &Arc<Self>,
        job: impl Future<Output = ()> + Send + 'static,
        clock: Option<PausedClock>,
    ) {
        self.push(self.first_turn(job, clock));
    }

    fn first_turn(
        self: &Arc<Self>,
        job: impl Future<Output = ()> + Send + 'static,
        clock: Option<PausedClock>,
    ) -> Turn {
        let brake = clock.as_ref().map(PausedClock::brake);
        let pool = self.clone();
        let (runnable, task) = async_task::spawn(job, move |runnable| {
            let brake = clock.as_ref().map(PausedClock::brake);
            pool.schedule(Turn { runnable, is_first: false, _brake: brake });
        });
        task.detach();
        Turn { runnable, is_first: true, _brake: brake }
    }

    fn schedule(self: &Arc<Self>, turn: Turn) {
        #[cfg(feature = "stdio")]
        if let Some(driver) = self.driver.get().and_then(Weak::upgrade) {
            return driver.schedule(turn);
        }
        self.push(turn);
    }

    pub(super) fn push(self: &Arc<Self>, turn: Turn) {
        let mut state = lock(&self.state);
        state.ready.push_back(turn);
        self.wake_one(state);
    }

    /// Gets a thread on its way to the jobs that are ready, unless one is already.
    fn wake_one(self: &Arc<Self>, mut state: MutexGuard<'_, State>) {
        if state.ready.is_empty() || state.is_waking {
            return;
        }
        state.is_waking = true;
        let idle = state.idle.pop();
        drop(state);
        if let Some(thread) = idle {
            thread.unpark();
        } else if let Err(error) = self.add_thread() {
            log::error(format_args!("cannot start a thread, so a call is refused: {error}"));
            self.drop_unbegun();
        }
    }

    fn add_thread(self: &Arc<Self>) -> std::io::Result<()> {
        let mut builder = thread::Builder::new().name("failure-first".into());
        if let Some(bytes) = self.stack_size {
            builder = builder.stack_size(bytes);
        }
        let pool = self.clone();
        builder.spawn(move || pool.run_jobs()).map(drop)
    }

    /// The jobs that have begun stay, for the next thread that is free.
    fn drop_unbegun(&self) {
        let mut state = lock(&self.state);
        state.is_waking = false;
        let (unbegun, begun) = state.ready.drain(..).partition(|turn| turn.is_first);
        state.ready = begun;
        // Dropping a job may wake another, which takes the lock.
        drop(state);
        drop(unbegun);
    }

    fn run_jobs(self: &Arc<Self>) {
        let mut state = lock(&self.state);
        state.is_waking = false;
        loop {
            if let Some(turn) = state.ready.pop_front() {
                self.wake_one(state);
                turn.run();
                state = lock(&self.state);
            } else if let Some(woken) = self.sleep(state) {
                state = woken;
            } else {
                return;
            }
        }
    }

    /// Waits to be woken. `None` if that takes too long, and the thread should end.
    fn sleep<'a>(&'a self, mut state: MutexGuard<'a, State>) -> Option<MutexGuard<'a, State>> {
        let this = thread::current();
        let since = Instant::now();
        state.idle.push(this.clone());
        loop {
            drop(state);
            thread::park_timeout(KEEP_IDLE);
            state = lock(&self.state);
            match state.idle.iter().rposition(|thread| thread.id() == this.id()) {
                None => {
                    state.is_waking = false;
                    return Some(state);
                }
                Some(place) if since.elapsed() >= KEEP_IDLE => {
                    state.idle.remove(place);
                    return None;
                }
                Some(_) => {}
            }
        }
    }
}

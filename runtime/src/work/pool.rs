//! The threads that run bodies.
//!
//! A body may block, async or not, so no body may share a thread with the protocol, a deadline or
//! another body. Whenever a body is ready and no thread is free, the pool adds one. A body that
//! waits holds no thread, and the server's cap on running calls bounds those that block. The
//! threads are not tokio's, whose runtime could not shut down while one of them is stuck.

use std::collections::VecDeque;
use std::sync::{Mutex, MutexGuard};
use std::thread::{self, Thread};
use std::time::{Duration, Instant};

use async_task::Runnable;

use super::log;
use crate::sync::lock;

/// A thread that has had nothing to do for this long ends.
const KEEP_IDLE: Duration = Duration::from_secs(10);

static POOL: Mutex<Pool> =
    Mutex::new(Pool { ready: VecDeque::new(), idle: Vec::new(), is_waking: false });

struct Pool {
    ready: VecDeque<Runnable>,
    /// A stack, so that a light load keeps one thread warm and lets the rest expire.
    idle: Vec<Thread>,
    /// Whether a thread is being woken or started. That thread wakes the next if it leaves a job
    /// behind, so a burst of short bodies wakes few threads, and a body behind a blocked one still
    /// gets its own.
    is_waking: bool,
}

pub(super) fn spawn(job: impl Future<Output = ()> + Send + 'static) {
    let (runnable, task) = async_task::spawn(job, |runnable| {
        let mut pool = lock(&POOL);
        pool.ready.push_back(runnable);
        wake_one(pool);
    });
    task.detach();
    runnable.schedule();
}

/// Gets a thread on its way to the jobs that are ready, unless one is already.
fn wake_one(mut pool: MutexGuard<'_, Pool>) {
    if pool.ready.is_empty() || pool.is_waking {
        return;
    }
    pool.is_waking = true;
    let idle = pool.idle.pop();
    drop(pool);
    if let Some(thread) = idle {
        thread.unpark();
    } else if let Err(error) = thread::Builder::new().name("failure-first".into()).spawn(run_jobs) {
        lock(&POOL).is_waking = false;
        log::error(format_args!("cannot start a thread, so a call waits for a free one: {error}"));
    }
}

fn run_jobs() {
    let mut pool = lock(&POOL);
    pool.is_waking = false;
    loop {
        if let Some(runnable) = pool.ready.pop_front() {
            wake_one(pool);
            // A job catches its body's panics. Any other ends that job alone, and its caller hears.
            _ = std::panic::catch_unwind(|| runnable.run());
            pool = lock(&POOL);
        } else if let Some(woken) = sleep(pool) {
            pool = woken;
        } else {
            return;
        }
    }
}

/// Waits to be woken. `None` if that takes too long, and the thread should end.
fn sleep(mut pool: MutexGuard<'static, Pool>) -> Option<MutexGuard<'static, Pool>> {
    let this = thread::current();
    let since = Instant::now();
    pool.idle.push(this.clone());
    loop {
        drop(pool);
        thread::park_timeout(KEEP_IDLE);
        pool = lock(&POOL);
        match pool.idle.iter().rposition(|thread| thread.id() == this.id()) {
            None => {
                pool.is_waking = false;
                return Some(pool);
            }
            Some(place) if since.elapsed() >= KEEP_IDLE => {
                pool.idle.remove(place);
                return None;
            }
            Some(_) => {}
        }
    }
}

//! The tokio runtimes on which bodies wait and spawn, and the one on which calls are answered.
//!
//! A stop is tried on one that has nothing else to do. So whatever is busy there afterwards was
//! started by that body, and has outlived it. The library's own timers, such as a breaker's, are
//! on the runtime of the calls.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::time::Duration;

use tokio::runtime::{Builder, Handle};
use tokio::time::{Instant, sleep};

use super::Log;

const WORKERS: usize = 2;

/// How long an idle blocking thread lives, and how often a runtime is looked at.
const TICK: Duration = Duration::from_millis(1);

pub(super) struct Runtimes {
    log: Log,
    pub for_calls: Runtime,
    /// None is dropped before the end, as the server's state may hold a connection that it drives.
    for_bodies: RefCell<Vec<Rc<Runtime>>>,
}

pub(super) struct Runtime {
    /// `None` only while it is dropped.
    tokio: Option<tokio::runtime::Runtime>,
    pub handle: Handle,
    threads: Arc<AtomicUsize>,
}

impl Runtimes {
    pub(super) fn new(log: Log) -> Self {
        Self { for_calls: Runtime::start(log.clone()), for_bodies: RefCell::default(), log }
    }

    pub(super) fn latest(&self) -> Rc<Runtime> {
        let latest = self.for_bodies.borrow().last().cloned();
        latest.unwrap_or_else(|| self.add())
    }

    pub(super) async fn idle(&self) -> Rc<Runtime> {
        let latest = self.latest();
        if latest.is_idle_within(20 * TICK).await { latest } else { self.add() }
    }

    fn add(&self) -> Rc<Runtime> {
        let runtime = Rc::new(Runtime::start(self.log.clone()));
        self.for_bodies.borrow_mut().push(runtime.clone());
        runtime
    }
}

impl Runtime {
    fn start(log: Log) -> Self {
        let threads = Arc::new(AtomicUsize::new(0));
        let started = threads.clone();
        let stopped = threads.clone();
        let tokio = Builder::new_multi_thread()
            .enable_all()
            .worker_threads(WORKERS)
            .thread_keep_alive(TICK)
            // A thread is named by its parent, so it counts even before it gets a core.
            .thread_name_fn(move || {
                started.fetch_add(1, SeqCst);
                "verifier".into()
            })
            .on_thread_start(move || log.adopt_thread())
            .on_thread_stop(move || _ = stopped.fetch_sub(1, SeqCst))
            .build()
            .expect("the system gives the verifier its threads");
        Self { handle: tokio.handle().clone(), tokio: Some(tokio), threads }
    }

    pub(super) async fn run<T: Send + 'static>(
        &self,
        future: impl Future<Output = T> + Send + 'static,
    ) -> T {
        let ended = self.handle.spawn(future).await;
        ended.unwrap_or_else(|error| std::panic::resume_unwind(error.into_panic()))
    }

    /// Whether it comes to have no task, and no thread but its workers.
    pub(super) async fn is_idle_within(&self, time: Duration) -> bool {
        let until = Instant::now() + time;
        while self.handle.metrics().num_alive_tasks() > 0 || self.threads.load(SeqCst) > WORKERS {
            if Instant::now() >= until {
                return false;
            }
            sleep(TICK).await;
        }
        true
    }
}

impl Drop for Runtime {
    fn drop(&mut self) {
        // A closure that a body left behind may never return.
        if let Some(tokio) = self.tokio.take() {
            tokio.shutdown_background();
        }
    }
}

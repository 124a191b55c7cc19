//! A tokio runtime for what bodies wait on and spawn, apart from the one that serves.
//!
//! A runtime cannot be dropped while one of its blocking tasks hangs, as a `tokio::fs` read can.
//! If that were the author's runtime, `main` would never return. This one goes when the author's
//! does, and waits only a moment.

use std::sync::mpsc;
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use tokio::runtime::{Builder, Handle};

use super::log;

/// How long blocking tasks have to end, once the program is on its way out.
const LAST_WAIT: Duration = Duration::from_secs(1);

/// Starts a runtime with as many workers as the current one. `None` if no thread can be started.
pub(crate) fn start_runtime(stack_size: Option<usize>) -> Option<Handle> {
    let mut builder = Builder::new_multi_thread();
    builder.enable_all().thread_name("failure-first-tokio");
    builder.worker_threads(Handle::current().metrics().num_workers());
    if let Some(bytes) = stack_size {
        builder.thread_stack_size(bytes);
    }
    let (send_handle, handle) = mpsc::channel();
    let (release, released) = mpsc::channel();
    // A runtime may not be shut down from inside another, so a thread owns it.
    let thread = thread::Builder::new().name("failure-first-owner".into());
    let thread = thread.spawn(move || own(builder, &send_handle, &released)).ok()?;
    // A body may have left a connection or a task with the server's state, for use after serving.
    drop_with_current_runtime(Owner { release, thread: Some(thread) });
    handle.recv().ok()
}

pub(super) fn drop_with_current_runtime(guard: impl Send + 'static) {
    tokio::spawn(async move {
        let _guard = guard;
        std::future::pending::<()>().await;
    });
}

fn own(mut builder: Builder, send_handle: &mpsc::Sender<Handle>, released: &mpsc::Receiver<()>) {
    let Ok(runtime) = builder.build() else { return };
    _ = send_handle.send(runtime.handle().clone());
    _ = released.recv();
    let since = Instant::now();
    runtime.shutdown_timeout(LAST_WAIT);
    if since.elapsed() >= LAST_WAIT {
        log::error(format_args!("leaving while a blocking task that a tool started still runs"));
    }
}

/// Dropping it shuts the runtime down, and waits for that.
struct Owner {
    release: mpsc::Sender<()>,
    thread: Option<JoinHandle<()>>,
}

impl Drop for Owner {
    fn drop(&mut self) {
        _ = self.release.send(());
        if let Some(thread) = self.thread.take() {
            _ = thread.join();
        }
    }
}

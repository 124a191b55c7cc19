//! A clock that moves only when a case moves it, so that a slow machine gives the same replies.

use std::sync::mpsc;
use std::time::Duration;

/// How long a topic may take by the real clock.
const PATIENCE: Duration = Duration::from_secs(60);

/// Runs `cases` with tokio's clock stopped, and says whether they ended.
///
/// A paused runtime skips to its next timer whenever it is idle, as it is while a tool works on
/// another thread. It does not skip while a blocking task runs, so one runs beside the cases. That
/// task gives up after [`PATIENCE`], which turns a hang into a failure.
pub fn run_stopped(cases: impl Future<Output = ()>) -> bool {
    let mut builder = tokio::runtime::Builder::new_current_thread();
    let runtime = builder.enable_all().start_paused(true).build().unwrap();
    runtime.block_on(async {
        let (_running, ended) = mpsc::channel::<()>();
        let brake = tokio::task::spawn_blocking(move || ended.recv_timeout(PATIENCE));
        tokio::select! {
            biased;
            _ = brake => false,
            () = cases => true,
        }
    })
}

/// Moves the clock once, past a deadline. Work that then stops has all the time that it needs.
pub async fn jump(by: Duration) {
    tokio::time::advance(by).await;
}

/// Moves the clock until `future` is ready. This is for work that is known not to end meanwhile.
pub async fn run_until<T>(future: impl Future<Output = T>) -> T {
    let ticking = async {
        loop {
            jump(Duration::from_millis(50)).await;
        }
    };
    tokio::select! {
        biased;
        output = future => output,
        never = ticking => never,
    }
}

//! The life of one process group.
//!
//! It is watched from a thread of its own, so that it is killed on time even when the body that
//! started it is blocked, and even while the server's runtime shuts down.

use std::io;
use std::pin::pin;
use std::process::{ExitStatus, Stdio};
use std::sync::LazyLock;
use std::time::Duration;

use futures::FutureExt;
use tokio::io::AsyncWriteExt;
use tokio::runtime::{Builder, Handle};
use tokio::sync::oneshot;
use tokio::time::timeout;

use super::CommandOutput;
use super::capture::Capture;
use crate::failure::Failure;
use crate::run::Child;
use crate::wording;

/// How long a process that has left the group may keep the pipes open after the program exits.
const LINGER: Duration = Duration::from_millis(200);

type Ended = oneshot::Sender<Result<CommandOutput, Failure>>;

static WATCHER: LazyLock<io::Result<Handle>> = LazyLock::new(|| {
    let runtime = Builder::new_current_thread().enable_all().build()?;
    let handle = runtime.handle().clone();
    let thread = std::thread::Builder::new().name("failure-first-children".into());
    thread.spawn(move || runtime.block_on(std::future::pending::<()>()))?;
    Ok(handle)
});

pub(super) fn run(
    mut command: std::process::Command,
    input: Option<Vec<u8>>,
    max_output: usize,
    child: Child,
    ended: Ended,
) {
    if child.0.stop_reason().is_some() {
        return;
    }
    let watcher = match &*WATCHER {
        Ok(watcher) => watcher,
        Err(error) => return drop(ended.send(Err(Failure::internal(error)))),
    };
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    command.stdin(if input.is_some() { Stdio::piped() } else { Stdio::null() });
    command.stdout(Stdio::piped()).stderr(Stdio::piped());
    let program = command.get_program().to_string_lossy().into_owned();

    let _entered = watcher.enter();
    match tokio::process::Command::from(command).spawn() {
        Ok(process) => _ = watcher.spawn(watch(process, input, max_output, child, ended)),
        Err(error) => {
            let failure = wording::program_cannot_start(&program, error.kind());
            _ = ended.send(Err(failure.unwrap_or_else(|| error.into())));
        }
    }
}

async fn watch(
    mut process: tokio::process::Child,
    input: Option<Vec<u8>>,
    max_output: usize,
    child: Child,
    mut ended: Ended,
) {
    let (work, group) = (&child.0, process.id());
    let (mut stdout, mut stderr) = (Capture::new(max_output), Capture::new(max_output));
    let (stdin, out, err) = (process.stdin.take(), process.stdout.take(), process.stderr.take());
    let status = {
        let feed = async {
            if let Some((mut stdin, input)) = stdin.zip(input) {
                // A program may exit without reading.
                _ = stdin.write_all(&input).await;
            }
        };
        let mut pipes =
            pin!(async { _ = tokio::join!(feed, stdout.drain(out), stderr.drain(err)) }.fuse());
        let mut are_pipes_closed = false;
        let status = loop {
            tokio::select! {
                biased;
                status = process.wait() => break Some(status),
                () = work.stopped() => break None,
                () = ended.closed() => break None,
                () = &mut pipes => are_pipes_closed = true,
            }
        };
        _ = process.start_kill();
        kill_group(group).await;
        _ = process.wait().await;
        if !are_pipes_closed {
            // Whoever holds the pipes now has escaped the group. If the work is being stopped,
            // it is not over until they are gone, and no reply may say that it is.
            match status.is_none() && work.is_stopping() {
                true => pipes.await,
                false => _ = timeout(LINGER, pipes).await,
            }
        }
        status
    };
    let output = |status: Option<ExitStatus>| CommandOutput {
        exit_code: status.and_then(|status| status.code()),
        #[cfg(unix)]
        signal: status.as_ref().and_then(std::os::unix::process::ExitStatusExt::signal),
        #[cfg(not(unix))]
        signal: None,
        stdout: stdout.text(),
        stderr: stderr.text(),
    };
    match status {
        Some(status) => _ = ended.send(status.map(Some).map(output).map_err(Failure::from)),
        None if work.is_stopping() => work.offer_partial(&output(None)),
        None => {}
    }
}

/// A killed process runs no more of its own code, but takes a moment to go. One whose parent died
/// first may stay as a zombie, so the wait is short.
#[cfg(unix)]
async fn kill_group(leader: Option<u32>) {
    use rustix::process::{Pid, Signal, kill_process_group};

    let Some(group) = leader.and_then(|id| Pid::from_raw(id.try_into().ok()?)) else { return };
    if kill_process_group(group, Signal::KILL).is_ok() {
        tokio::time::sleep(Duration::from_millis(10)).await;
    }
}

#[cfg(not(unix))]
async fn kill_group(_: Option<u32>) {}

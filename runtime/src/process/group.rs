//! The life of one process group.
//!
//! It is watched from a thread of its own, so that it is killed on time even when the body that
//! started it is blocked, and even while the server's runtime shuts down.

use std::io;
use std::pin::pin;
use std::process::{ExitStatus, Stdio};
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use futures::FutureExt;
use tokio::io::AsyncWriteExt;
use tokio::process::ChildStdin;
use tokio::runtime::{Builder, Handle};
use tokio::sync::oneshot;
use tokio::time::timeout;
use tokio_util::task::task_tracker::TaskTrackerToken;

use super::capture::Capture;
use super::guard::Guard;
use super::{Command, CommandOutput, wording};
use crate::contract::Failure;
use crate::work::{Brake, Work};

/// How long a process that has left the group may keep the pipes open after the program exits.
const LINGER: Duration = Duration::from_millis(200);

type Ended = oneshot::Sender<Result<CommandOutput, Failure>>;

/// The runtime that watches every child process. Its thread starts with the first one.
static WATCHER: LazyLock<io::Result<Handle>> = LazyLock::new(|| {
    let runtime = Builder::new_current_thread().enable_all().build()?;
    let handle = runtime.handle().clone();
    let thread = std::thread::Builder::new().name("failure-first-children".into());
    thread.spawn(move || runtime.block_on(std::future::pending::<()>()))?;
    Ok(handle)
});

/// A running child process, and all that its watcher needs.
struct Child {
    process: tokio::process::Child,
    guard: Option<Guard>,
    input: Option<Vec<u8>>,
    max_output: usize,
    work: Arc<Work>,
    ended: Ended,
    /// The work does not end until this is dropped.
    _unfinished: TaskTrackerToken,
    _brake: Option<Brake>,
}

/// Starts the program, unless the work has been asked to stop.
pub(super) fn start(Command { mut command, work, input, max_output }: Command, ended: Ended) {
    // Taken before the check, so that the work cannot end between that and the start.
    let unfinished = work.children.token();
    if work.stop.is_asked() {
        return;
    }
    let watcher = match &*WATCHER {
        Ok(watcher) => watcher,
        Err(error) => {
            _ = ended.send(Err(Failure::internal(error)));
            return;
        }
    };
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    command.stdin(if input.is_some() { Stdio::piped() } else { Stdio::null() });
    command.stdout(Stdio::piped()).stderr(Stdio::piped());
    let program = command.get_program().to_string_lossy().into_owned();

    let _entered = watcher.enter();
    match tokio::process::Command::from(command).spawn() {
        Ok(process) => {
            let guard = Guard::of(&process);
            let child = Child {
                _brake: work.brake(),
                process,
                guard,
                input,
                max_output,
                work,
                ended,
                _unfinished: unfinished,
            };
            watcher.spawn(child.watch());
        }
        Err(error) => {
            // The name is cut, after which a secret in it would not be found.
            let program = work.secrets().redact(&program).into_owned();
            let failure = wording::program_cannot_start(&program, error.kind());
            _ = ended.send(Err(failure.unwrap_or_else(|| error.into())));
        }
    }
}

impl Child {
    /// Sends the output when the program exits. If it is stopped first, the output is the partial.
    async fn watch(mut self) {
        let mut stdout = Capture::new(self.max_output, self.work.secrets());
        let mut stderr = Capture::new(self.max_output, self.work.secrets());
        let status = self.run_to_end(&mut stdout, &mut stderr).await;
        let output = |status: Option<ExitStatus>| CommandOutput {
            exit_code: status.and_then(|status| status.code()),
            #[cfg(unix)]
            signal: status.as_ref().and_then(std::os::unix::process::ExitStatusExt::signal),
            #[cfg(not(unix))]
            signal: None,
            stdout: stdout.text(),
            stderr: stderr.text(),
        };
        if let Some(status) = status {
            _ = self.ended.send(status.map(Some).map(output).map_err(Failure::from));
        } else if self.work.stop.is_cut_short()
            && let Some(context) = self.work.reply_context()
        {
            context.offer_partial_value(&output(None));
        }
    }

    /// Feeds the program and reads its output until it exits or is no longer wanted, and then
    /// kills its group. `None` if it did not exit by itself.
    async fn run_to_end(
        &mut self,
        stdout: &mut Capture,
        stderr: &mut Capture,
    ) -> Option<io::Result<ExitStatus>> {
        let Self { process, guard, input, work, ended, .. } = self;
        let group = process.id();
        let feed = feed(process.stdin.take(), input.take());
        let read_stdout = stdout.drain(process.stdout.take());
        let read_stderr = stderr.drain(process.stderr.take());
        let mut pipes = pin!(async { _ = tokio::join!(feed, read_stdout, read_stderr) }.fuse());
        let mut are_pipes_closed = false;
        let status = loop {
            tokio::select! {
                biased;
                status = process.wait() => break Some(status),
                () = work.stop.asked() => break None,
                () = ended.closed() => break None,
                () = &mut pipes => are_pipes_closed = true,
            }
        };
        _ = process.start_kill();
        if let Some(guard) = guard.take() {
            guard.dismiss().await;
        }
        kill_group(group).await;
        _ = process.wait().await;
        if are_pipes_closed {
            return status;
        }
        // Whoever holds the pipes now has escaped the group. If the work is being stopped, it is
        // not over until they are gone, and no reply may say that it is.
        if status.is_none() && work.stop.is_cut_short() {
            pipes.await;
        } else {
            _ = timeout(LINGER, pipes).await;
        }
        status
    }
}

async fn feed(stdin: Option<ChildStdin>, input: Option<Vec<u8>>) {
    if let Some((mut stdin, input)) = stdin.zip(input) {
        // A program may exit without reading.
        _ = stdin.write_all(&input).await;
    }
}

/// Kills the group, and waits a moment for it to go. A killed process runs no more of its own code,
/// and one whose parent died first may stay as a zombie, so the wait is short.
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

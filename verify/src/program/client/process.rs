//! The server's process: starting it, keeping its log, and leaving nothing of it behind.

use std::collections::VecDeque;
use std::ffi::OsString;
use std::io;
use std::process::{ExitStatus, Stdio};
use std::str::FromStr;
use std::time::Duration;

use tokio::io::{AsyncBufReadExt, AsyncReadExt, BufReader};
use tokio::process::{Child, ChildStderr, ChildStdin, ChildStdout, Command};
use tokio::sync::watch;
use tokio::time::{sleep, timeout};

/// How long a server gets to exit by itself, which is what the TypeScript client allows.
const GRACE: Duration = Duration::from_secs(2);
/// How long output may still be on its way after the process has ended.
const DRAIN: Duration = Duration::from_millis(500);
const MAX_LOG_LINES: usize = 1_000;
const MAX_LOG_LINE_BYTES: u64 = 4_096;

/// A program and its arguments.
#[derive(Debug, Clone)]
pub struct ServerCommand {
    pub program: OsString,
    pub arguments: Vec<String>,
}

impl FromStr for ServerCommand {
    type Err = &'static str;

    fn from_str(line: &str) -> Result<Self, Self::Err> {
        let words = shlex::split(line).ok_or("a quote is left open. Close it, or escape it")?;
        let (program, arguments) = words
            .split_first()
            .ok_or("the command is empty. Name the program that starts the server")?;
        Ok(Self { program: program.into(), arguments: arguments.to_vec() })
    }
}

pub struct Process {
    child: Child,
    #[cfg(unix)]
    group: Option<rustix::process::Pid>,
    log: watch::Receiver<VecDeque<String>>,
}

impl Process {
    pub fn spawn(server: &ServerCommand) -> io::Result<(Self, ChildStdin, ChildStdout)> {
        let mut command = Command::new(&server.program);
        command
            .args(&server.arguments)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .kill_on_drop(true);
        // Launchers such as npx start the real server as a grandchild.
        #[cfg(unix)]
        command.process_group(0);

        let mut child = command.spawn()?;
        let stdin = child.stdin.take().expect("stdin is piped");
        let stdout = child.stdout.take().expect("stdout is piped");
        let stderr = child.stderr.take().expect("stderr is piped");
        let (lines, log) = watch::channel(VecDeque::new());
        tokio::spawn(keep_log(stderr, lines));
        let process = Self {
            #[cfg(unix)]
            group: child.id().and_then(|id| rustix::process::Pid::from_raw(id.try_into().ok()?)),
            child,
            log,
        };
        Ok((process, stdin, stdout))
    }

    /// Awaits `answer`, unless the process fails first. A closed pipe does not always tell:
    /// a child of the server may hold it open.
    pub async fn unless_crashed<T>(&mut self, answer: impl Future<Output = T>) -> Option<T> {
        let crash = async {
            match self.child.wait().await {
                Ok(status) if !status.success() => sleep(DRAIN).await,
                _ => std::future::pending().await,
            }
        };
        tokio::select! {
            biased;
            answer = answer => Some(answer),
            () = crash => None,
        }
    }

    /// How the process ended, if it does so soon. Its last words are then in the log.
    pub async fn wait_briefly(&mut self) -> Option<ExitStatus> {
        let status = timeout(GRACE, self.child.wait()).await.ok()?.ok()?;
        let end_of_log = async { while self.log.changed().await.is_ok() {} };
        timeout(DRAIN, end_of_log).await.ok();
        Some(status)
    }

    pub fn log(&self) -> Vec<String> {
        self.log.borrow().iter().cloned().collect()
    }
}

#[cfg(unix)]
impl Drop for Process {
    fn drop(&mut self) {
        if let Some(group) = self.group {
            // This fails when the group is already gone, which is the aim.
            rustix::process::kill_process_group(group, rustix::process::Signal::KILL).ok();
        }
    }
}

async fn keep_log(stderr: ChildStderr, log: watch::Sender<VecDeque<String>>) {
    let mut stderr = BufReader::new(stderr);
    loop {
        let mut line = Vec::new();
        let mut bounded = (&mut stderr).take(MAX_LOG_LINE_BYTES);
        let Ok(1..) = bounded.read_until(b'\n', &mut line).await else {
            return;
        };
        log.send_modify(|log| {
            if log.len() == MAX_LOG_LINES {
                log.pop_front();
            }
            log.push_back(String::from_utf8_lossy(&line).trim_end().to_owned());
        });
    }
}

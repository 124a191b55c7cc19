//! A server's process: its accounting, and a bound on its life.

use std::io::BufReader;
use std::path::PathBuf;
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};
use std::sync::mpsc;
use std::thread::{self, JoinHandle};
use std::time::Duration;

use anyhow::{Context, Result};

use crate::kernel;

/// How to start a server.
#[derive(Clone)]
pub struct Launch {
    pub program: PathBuf,
    pub arguments: Vec<String>,
    /// After this the server is killed, which ends any read that waits for it.
    pub lifetime: Duration,
}

impl Launch {
    pub fn new(program: PathBuf, arguments: &[&str]) -> Self {
        let arguments = arguments.iter().map(|&argument| argument.into()).collect();
        Self { program, arguments, lifetime: Duration::from_secs(60) }
    }

    /// One of the servers in this program.
    pub fn own(name: &str, transport: &str) -> Result<Self> {
        Ok(Self::new(std::env::current_exe()?, &["serve", name, transport]))
    }

    pub(super) fn start(&self) -> Result<(Process, ChildStdin, BufReader<ChildStdout>)> {
        let mut command = Command::new(&self.program);
        command.args(&self.arguments).env_remove("RUST_BACKTRACE").env_remove("RUST_LIB_BACKTRACE");
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut child = command.spawn().with_context(|| format!("cannot start {command:?}"))?;
        let (input, output) = child.stdin.take().zip(child.stdout.take()).context("no pipes")?;
        Ok((Process::watch(child, self), input, BufReader::with_capacity(1 << 16, output)))
    }
}

/// Dropping it kills the server.
pub struct Process {
    id: u32,
    launch: Launch,
    watchdog: Option<(mpsc::Sender<()>, JoinHandle<()>)>,
}

impl Process {
    fn watch(mut child: Child, launch: &Launch) -> Self {
        let id = child.id();
        let lifetime = launch.lifetime;
        let (alive, dropped) = mpsc::channel();
        let watchdog = thread::spawn(move || {
            _ = dropped.recv_timeout(lifetime);
            _ = child.kill();
            _ = child.wait();
        });
        Self { id, launch: launch.clone(), watchdog: Some((alive, watchdog)) }
    }

    /// User and system time of all its threads, ended ones too, from the kernel's clock for it.
    pub fn cpu_time(&self) -> Result<Duration> {
        kernel::cpu_time_of(self.id)
    }

    pub fn resident_mebibytes(&self) -> Result<f64> {
        self.mebibytes("VmRSS:")
    }

    /// The most that has been resident so far.
    pub fn peak_mebibytes(&self) -> Result<f64> {
        self.mebibytes("VmHWM:")
    }

    fn mebibytes(&self, label: &str) -> Result<f64> {
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.id))?;
        let line = status.lines().find_map(|line| line.strip_prefix(label));
        let kibibytes = line.and_then(|line| line.split_whitespace().next());
        Ok(kibibytes.with_context(|| self.gone())?.parse::<f64>()? / 1024.0)
    }

    /// What to say when the server has stopped answering.
    pub fn gone(&self) -> String {
        let Launch { program, arguments, lifetime } = &self.launch;
        format!(
            "the server ended, or was killed after {lifetime:?}; to see its log, run `{} {}`",
            program.display(),
            arguments.join(" ")
        )
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        if let Some((alive, watchdog)) = self.watchdog.take() {
            drop(alive);
            _ = watchdog.join();
        }
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;
    use crate::client::StdioServer;

    #[test]
    fn a_server_that_never_answers_is_killed() {
        let lifetime = Duration::from_millis(50);
        let launch = Launch { lifetime, ..Launch::new("sleep".into(), &["600"]) };
        let error = StdioServer::start(&launch).err().unwrap().to_string();
        assert!(error.contains("killed after 50ms"), "{error}");
    }
}

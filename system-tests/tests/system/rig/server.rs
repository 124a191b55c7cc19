//! A server process.

use std::fs;
use std::ops::Deref;
use std::process::{Child, Command, ExitStatus, Stdio};

use rustix::process::{Pid, Signal, kill_process};
use tempfile::NamedTempFile;

use super::wire::Wire;
use super::{Client, Revision, eventually, until};

/// It is its own client: the local one on stdio, an anonymous one over HTTP.
pub struct Server {
    client: Client,
    process: Process,
}

struct Process {
    child: Child,
    log: NamedTempFile,
}

impl Process {
    fn start(mut command: Command, stderr: Option<Stdio>) -> Self {
        let log = NamedTempFile::new().unwrap();
        let stderr = stderr.unwrap_or_else(|| log.as_file().try_clone().unwrap().into());
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(stderr);
        Self { child: command.spawn().unwrap(), log }
    }

    fn log(&self) -> String {
        String::from_utf8_lossy(&fs::read(&self.log).unwrap()).into_owned()
    }

    #[track_caller]
    fn logged(&self, words: &[&str]) -> String {
        eventually(&format!("{words:?} in the log"), || {
            let log = self.log();
            let mut lines = log.split_inclusive('\n').filter(|line| line.ends_with('\n'));
            lines.find(|line| words.iter().all(|word| line.contains(word))).map(str::to_owned)
        })
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
        if std::thread::panicking() {
            let log = self.log();
            let mut tail: Vec<_> = log.lines().rev().take(30).collect();
            tail.reverse();
            eprintln!("the end of the server's log:\n{}", tail.join("\n"));
        }
    }
}

impl Server {
    pub fn on_stdio(command: Command) -> Self {
        Self::with_stderr(command, None)
    }

    /// On stdio, with a standard error in place of its log.
    pub fn with_stderr(command: Command, stderr: Option<Stdio>) -> Self {
        let mut process = Process::start(command, stderr);
        let stdin = process.child.stdin.take().unwrap();
        let stdout = process.child.stdout.take().unwrap();
        Self { client: Client::new(Wire::stdio(stdin, stdout)), process }
    }

    pub fn on_http(command: Command) -> Self {
        let process = Process::start(command, None);
        let line = process.logged(&["serving on http://"]);
        let address = line.split_once("http://").unwrap().1.trim_end().trim_end_matches("/mcp");
        Self { client: Client::over_http(address.parse().unwrap(), Revision::Modern), process }
    }

    /// Another client of an HTTP server, which has not connected yet.
    pub fn client(&self, revision: Revision) -> Client {
        Client::over_http(self.wire.address(), revision)
    }

    /// All that it has written to standard error.
    pub fn log(&self) -> String {
        self.process.log()
    }

    /// Waits for a line of the log with all of `words`.
    #[track_caller]
    pub fn logged(&self, words: &[&str]) -> String {
        self.process.logged(words)
    }

    /// Waits until it can use its store.
    #[track_caller]
    pub fn wait_for_store(&self) {
        until("the store to answer", || self.status("unknown").code() == "EXEC_NOT_FOUND");
    }

    /// That it takes no task, and that its log has `cause` and no password.
    #[track_caller]
    pub fn is_refused_by_store(&self, cause: &str) {
        self.job("background", "refused").is("EXEC_UNAVAILABLE");
        // On a loaded machine, a first try may only time out.
        until(cause, || {
            self.status("unknown").is("EXEC_UNAVAILABLE");
            self.log().contains(cause)
        });
        assert!(!self.log().contains("swordfish"), "{}", self.log());
    }

    pub fn signal(&self, signal: Signal) {
        kill_process(Pid::from_child(&self.process.child), signal).unwrap();
    }

    #[track_caller]
    pub fn exit(&mut self) -> ExitStatus {
        eventually("the server to exit", || self.process.child.try_wait().unwrap())
    }

    /// A number from `/proc/PID/status`, such as `Threads`.
    pub fn measure(&self, name: &str) -> usize {
        let status = fs::read_to_string(format!("/proc/{}/status", self.process.child.id()));
        let status = status.unwrap();
        let line = status.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(':'));
        line.unwrap().split_whitespace().next().unwrap().parse().unwrap()
    }
}

impl Deref for Server {
    type Target = Client;

    fn deref(&self) -> &Client {
        &self.client
    }
}

/// A process that has died has no command line, even before it is reaped.
pub fn is_alive(process: u32) -> bool {
    fs::read(format!("/proc/{process}/cmdline")).is_ok_and(|line| !line.is_empty())
}

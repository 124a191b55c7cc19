//! A Valkey or Redis of a test's own.

use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::process::{Child, Command, Stdio};
use std::sync::Mutex;

use redis::FromRedisValue;
use rustix::process::{Pid, Signal, kill_process};
use tempfile::TempDir;

use super::{eventually, until};

pub struct Valkey {
    port: u16,
    process: Mutex<Child>,
    directory: TempDir,
}

impl Valkey {
    pub fn start() -> Self {
        // Another process may take the port before the server does.
        eventually("the store to start", || {
            let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
            let directory = TempDir::new().unwrap();
            Some(Self { port, process: launch(port, &directory)?.into(), directory })
        })
    }

    pub(super) fn port(&self) -> u16 {
        self.port
    }

    pub fn url(&self) -> String {
        format!("redis://127.0.0.1:{}", self.port)
    }

    pub fn run<T: FromRedisValue>(&self, words: &[&str]) -> T {
        let mut connection = redis::Client::open(self.url()).unwrap().get_connection().unwrap();
        redis::cmd(words[0]).arg(&words[1..]).query(&mut connection).unwrap()
    }

    pub fn set(&self, setting: &str, value: &str) {
        self.run::<()>(&["CONFIG", "SET", setting, value]);
    }

    /// Makes it a read-only replica that keeps its data. Its primary is itself, which never syncs.
    pub fn demote(&self) {
        self.run::<()>(&["REPLICAOF", "127.0.0.1", &self.port.to_string()]);
    }

    /// Makes it answer writes with MISCONF, until the setting `save` is empty again.
    pub fn fail_to_save(&self) {
        std::fs::create_dir(self.directory.path().join("dump.rdb")).unwrap();
        self.set("save", "3600 1");
        self.run::<()>(&["BGSAVE"]);
        until("the save to fail", || {
            self.run::<String>(&["INFO", "persistence"]).contains("rdb_last_bgsave_status:err")
        });
    }

    /// How often it has run `command`, in scripts too.
    pub fn count_calls(&self, command: &str) -> u64 {
        let statistics: String = self.run(&["INFO", "commandstats"]);
        let calls = statistics.split_once(&format!("cmdstat_{command}:calls="));
        calls.map_or(0, |(_, rest)| rest.split(',').next().unwrap().parse().unwrap())
    }

    /// Starts to record. The function gives every command that has been received since.
    pub fn monitor(&self) -> impl FnOnce() -> String {
        let mut connection = TcpStream::connect(("127.0.0.1", self.port)).unwrap();
        connection.write_all(b"MONITOR\r\n").unwrap();
        let mut lines = BufReader::new(connection).lines().map(Result::unwrap);
        assert_eq!(lines.next().unwrap(), "+OK");
        move || {
            self.run::<()>(&["ECHO", "end of the record"]);
            lines.take_while(|line| !line.contains("end of the record")).collect()
        }
    }

    pub fn signal(&self, signal: Signal) {
        kill_process(Pid::from_child(&self.process.lock().unwrap()), signal).unwrap();
    }

    pub fn stop(&self) {
        let mut process = self.process.lock().unwrap();
        _ = process.kill();
        _ = process.wait();
    }

    /// Starts it again on the same port, with what it last saved.
    pub fn resume(&self) {
        let process = eventually("the store to start", || launch(self.port, &self.directory));
        *self.process.lock().unwrap() = process;
    }
}

impl Drop for Valkey {
    fn drop(&mut self) {
        self.stop();
    }
}

/// `None` if it exits at once. Its own log says when it is ready, as the port may be another's.
fn launch(port: u16, directory: &TempDir) -> Option<Child> {
    let program = std::env::var_os("VALKEY_SERVER")
        .expect("VALKEY_SERVER names a valkey-server or a redis-server; .ci/valkey sets it");
    let log = directory.path().join("log");
    let mut process = Command::new(program)
        .args(["--bind", "127.0.0.1", "--port", &port.to_string(), "--save", ""])
        .current_dir(directory)
        .stdin(Stdio::null())
        .stdout(std::fs::File::create(&log).unwrap())
        .spawn()
        .expect("VALKEY_SERVER can be run");
    let is_up = eventually("the store to listen", || match process.try_wait().unwrap() {
        Some(_) => Some(false),
        None => std::fs::read_to_string(&log).unwrap().contains("Ready to accept").then_some(true),
    });
    is_up.then_some(process)
}

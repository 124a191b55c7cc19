//! A Valkey or Redis of a test's own.

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::process::Child;
use std::sync::Mutex;

use redis::{FromRedisValue, RedisResult};
use rustix::process::{Pid, Signal, kill_process};
use tempfile::TempDir;

use super::{Setup, eventually, until};

/// A node of a Cluster also listens this far above its port.
const BUS_OFFSET: u16 = 10_000;

pub struct Valkey {
    port: u16,
    setup: Setup,
    process: Mutex<Child>,
    directory: TempDir,
}

impl Valkey {
    pub fn start() -> Self {
        Self::start_with(Setup::default())
    }

    pub fn start_with(setup: Setup) -> Self {
        // Another process may take the port before the server does.
        eventually("the store to start", || {
            let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
            port.checked_add(BUS_OFFSET)?;
            let directory = TempDir::new().unwrap();
            let process = setup.launch(port, directory.path())?.into();
            Some(Self { port, setup: setup.clone(), process, directory })
        })
    }

    pub(super) fn port(&self) -> u16 {
        self.port
    }

    pub(super) fn address(&self) -> String {
        format!("127.0.0.1:{}", self.port)
    }

    /// Without credentials.
    pub fn url(&self) -> String {
        format!("{}://{}", self.setup.scheme(), self.address())
    }

    #[track_caller]
    pub fn run<T: FromRedisValue>(&self, words: &[&str]) -> T {
        self.try_run(words).unwrap()
    }

    pub fn try_run<T: FromRedisValue>(&self, words: &[&str]) -> RedisResult<T> {
        let url = match self.setup.password {
            Some(password) => self.url().replace("://", &format!("://:{password}@")),
            None => self.url(),
        };
        let client = match &self.setup.certificates {
            Some(certificates) => redis::Client::build_with_tls(url, certificates.for_client())?,
            None => redis::Client::open(url)?,
        };
        redis::cmd(words[0]).arg(&words[1..]).query(&mut client.get_connection()?)
    }

    #[track_caller]
    pub fn wait_until_it_says(&self, command: &[&str], words: &str) {
        // A sentinel closes the connections of a store that it promotes.
        until(words, || self.try_run::<String>(command).is_ok_and(|text| text.contains(words)));
    }

    pub fn keys(&self, pattern: &str) -> Vec<String> {
        self.run(&["KEYS", pattern])
    }

    /// Moves all of its keys to another node of its Cluster.
    pub fn migrate_keys_to(&self, target: &Self) {
        let port = target.port.to_string();
        let password = target.setup.password.unwrap();
        let keys = self.keys("*");
        let mut words =
            vec!["MIGRATE", "127.0.0.1", &port, "", "0", "60000", "AUTH", password, "KEYS"];
        words.extend(keys.iter().map(String::as_str));
        self.run::<()>(&words);
    }

    /// What its ACL has denied, but for the client's telling of its name, which may fail.
    pub fn denied_commands(&self) -> Vec<String> {
        let entries: Vec<HashMap<String, redis::Value>> = self.run(&["ACL", "LOG", "100"]);
        let objects = entries.iter().map(|it| String::from_redis_value_ref(&it["object"]).unwrap());
        objects.filter(|object| !object.starts_with("client")).collect()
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
        let launch = || self.setup.launch(self.port, self.directory.path());
        let process = eventually("the store to start", launch);
        *self.process.lock().unwrap() = process;
    }
}

impl Drop for Valkey {
    fn drop(&mut self) {
        self.stop();
    }
}

//! The directory, and the store, that a test shares with its servers.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use tempfile::TempDir;

use super::valkey::Valkey;
use super::{Server, acl, eventually, until};

pub struct Stage {
    valkey: Option<Valkey>,
    directory: TempDir,
}

impl Stage {
    pub fn new() -> Self {
        Self { valkey: None, directory: TempDir::new().unwrap() }
    }

    /// Its servers are replicas.
    pub fn with_redis() -> Self {
        Self { valkey: Some(Valkey::start()), ..Self::new() }
    }

    pub fn has_store(&self) -> bool {
        self.valkey.is_some()
    }

    pub fn valkey(&self) -> &Valkey {
        self.valkey.as_ref().expect("the stage has a store")
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.directory.path().join(name)
    }

    /// `flags` are those of the fixture server, with spaces between them.
    pub fn command(&self, flags: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_fixture-server"));
        command.arg("--stage").arg(self.directory.path()).args(flags.split_whitespace());
        if let Some(valkey) = &self.valkey {
            command.arg("--redis").arg(acl::with_account(&valkey.url()));
        }
        command.env("RUST_BACKTRACE", "0");
        command
    }

    /// A server on stdio, in a session of revision 2025-11-25.
    pub fn serve(&self, flags: &str) -> Server {
        let server = Server::on_stdio(self.command(flags));
        server.initialize();
        server
    }

    /// A server in an axum router, whose callers can have names.
    pub fn serve_router(&self, flags: &str) -> Server {
        Server::on_http(self.command(&format!("--router {flags}")))
    }

    /// Lets the bodies named `gate` finish.
    pub fn open(&self, gate: &str) {
        fs::write(self.path(&format!("open-{gate}")), "").unwrap();
    }

    /// What the bodies have done, in order: `start NAME`, then `done NAME` or `stop NAME`.
    pub fn journal(&self) -> Vec<String> {
        let journal = fs::read_to_string(self.path("journal")).unwrap();
        journal.split_inclusive('\n').filter_map(|it| Some(it.strip_suffix('\n')?.into())).collect()
    }

    pub fn count(&self, entry: &str) -> usize {
        self.journal().iter().filter(|line| *line == entry).count()
    }

    #[track_caller]
    pub fn wait_for(&self, entry: &str) {
        until(entry, || self.count(entry) > 0);
    }

    /// The ids of the processes that bodies have started, once there are `count`.
    #[track_caller]
    pub fn processes(&self, count: usize) -> Vec<u32> {
        eventually("the processes to start", || {
            let journal = self.journal();
            let ids = journal.iter().filter_map(|line| line.strip_prefix("pid ")?.parse().ok());
            Some(ids.collect::<Vec<_>>()).filter(|ids| ids.len() == count)
        })
    }
}

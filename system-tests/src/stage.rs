//! The directory that a test shares with its servers. A body waits there for the test to open its
//! gate, and writes what it did in the journal, so that no test has to take a reply's word for it.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::time::Duration;

pub const TICK: Duration = Duration::from_millis(10);

static STAGE: OnceLock<(PathBuf, File)> = OnceLock::new();

pub fn set(directory: &Path) -> io::Result<()> {
    let journal = File::options().create(true).append(true).open(directory.join("journal"))?;
    STAGE.get_or_init(|| (directory.to_owned(), journal));
    Ok(())
}

pub fn directory() -> &'static Path {
    &STAGE.wait().0
}

/// In one write, as replicas share the file.
pub fn note(event: &str, name: impl Display) {
    let mut journal = &STAGE.wait().1;
    journal.write_all(format!("{event} {name}\n").as_bytes()).expect("the journal is writable");
}

pub fn is_open(gate: &str) -> bool {
    directory().join(format!("open-{gate}")).exists()
}

pub async fn wait_for(gate: &str) {
    while !is_open(gate) {
        tokio::time::sleep(TICK).await;
    }
}

pub fn block_for(gate: &str) {
    while !is_open(gate) {
        std::thread::sleep(TICK);
    }
}

/// Notes `start`, and then either `done` or, if it is dropped first, `stop`.
pub struct Act {
    name: String,
    ending: &'static str,
}

impl Act {
    pub fn start(name: impl Display) -> Self {
        note("start", &name);
        Self { name: name.to_string(), ending: "stop" }
    }

    pub fn done(mut self) -> String {
        self.ending = "done";
        format!("did {}", self.name)
    }
}

impl Drop for Act {
    fn drop(&mut self) {
        note(self.ending, &self.name);
    }
}

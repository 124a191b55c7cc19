//! The work behind the tools. Both servers share it, so they differ only in how they report.

use std::io;
use std::path::Path;
use std::time::Duration;

use tokio::io::AsyncReadExt;

use super::stopwatch::Stopwatch;

const WORDS: [&str; 5] = ["mismatch", "failure", "timeout", "truncation", "partial"];
const MAX_FILE_BYTES: u64 = 1_000_000;

#[derive(Debug, thiserror::Error)]
#[error("the name is reserved")]
pub struct Reserved;

pub fn search(query: &str) -> Vec<String> {
    let watch = Stopwatch::start();
    let found = WORDS.into_iter().filter(|word| word.contains(query));
    let found = found.map(String::from).collect();
    watch.finish();
    found
}

pub async fn read(path: &Path) -> io::Result<String> {
    let watch = Stopwatch::start();
    let text = read_small_file(path).await;
    watch.finish();
    text
}

async fn read_small_file(path: &Path) -> io::Result<String> {
    let mut text = String::new();
    let mut file = tokio::fs::File::open(path).await?.take(MAX_FILE_BYTES + 1);
    let read = file.read_to_string(&mut text).await;
    if file.limit() == 0 {
        return Err(io::ErrorKind::FileTooLarge.into());
    }
    read.map(|_| text)
}

/// Takes `seconds`, and calls `report` with the seconds done.
pub async fn wait(seconds: u32, report: impl Fn(u32)) -> String {
    let watch = Stopwatch::start();
    for done in 1..=seconds {
        tokio::time::sleep(Duration::from_secs(1)).await;
        report(done);
    }
    watch.finish();
    format!("Worked for {seconds} s.")
}

pub fn rows(count: u32) -> impl ExactSizeIterator<Item = String> {
    (0..count).map(|index| format!("row-{}", index + 1))
}

/// Stands for a write: the log is the record of what was stored.
pub fn store(item: &str) -> Result<(), Reserved> {
    if matches!(item, "b" | "d") {
        tracing::info!(item, "rejected");
        return Err(Reserved);
    }
    tracing::info!(item, "stored");
    Ok(())
}

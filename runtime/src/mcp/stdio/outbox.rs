//! Messages on their way out. Those that wait are written together.
//!
//! A sender writes what the output takes at once. What is left is written by [`Outbox::keep_writing`].

use std::io;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use futures::FutureExt;
use rmcp::model::ServerJsonRpcMessage;
use tokio::io::AsyncWriteExt;
use tokio::sync::Notify;
use tokio::time::{Instant, sleep};

use super::guard::Output;
use super::{BUFFER, verbatim};
use crate::sync::lock;

pub(super) struct Outbox {
    waiting: Mutex<Vec<u8>>,
    writer: tokio::sync::Mutex<Writer>,
    /// The bytes that are waiting, or left of the write that is under way.
    unwritten: AtomicUsize,
    max_bytes: usize,
    last_write: Mutex<Instant>,
    /// How long a client may read nothing before it counts as stalled.
    patience: Duration,
    has_work: Notify,
    has_room: Notify,
}

/// A write that is under way. It is kept here, as a flush may be dropped midway.
struct Writer {
    output: Output,
    bytes: Vec<u8>,
    written: usize,
    /// The first error that has cost a reply.
    error: Option<io::Error>,
}

impl Outbox {
    pub(super) fn new(output: Output, max_bytes: usize, patience: Duration) -> Self {
        let writer = Writer { output, bytes: Vec::new(), written: 0, error: None };
        Self {
            waiting: Mutex::default(),
            writer: writer.into(),
            unwritten: AtomicUsize::new(0),
            max_bytes,
            last_write: Mutex::new(Instant::now()),
            patience,
            has_work: Notify::new(),
            has_room: Notify::new(),
        }
    }

    pub(super) fn is_full(&self) -> bool {
        self.unwritten.load(SeqCst) > self.max_bytes
    }

    pub(super) fn queue(&self, message: ServerJsonRpcMessage) -> io::Result<()> {
        let mut waiting = lock(&self.waiting);
        let start = waiting.len();
        verbatim::write(&mut waiting, message).inspect_err(|_| waiting.truncate(start))?;
        waiting.push(b'\n');
        self.unwritten.fetch_add(waiting.len() - start, SeqCst);
        Ok(())
    }

    /// For a message that has no sender to write it.
    pub(super) fn queue_line(&self, line: &str) {
        let mut waiting = lock(&self.waiting);
        waiting.extend_from_slice(line.as_bytes());
        waiting.push(b'\n');
        self.unwritten.fetch_add(line.len() + 1, SeqCst);
        self.has_work.notify_one();
    }

    pub(super) fn write_what_fits(&self) {
        if self.flush().now_or_never().is_none() {
            self.has_work.notify_one();
        }
    }

    /// Never returns.
    pub(super) async fn keep_writing(self: Arc<Self>) {
        loop {
            self.has_work.notified().await;
            self.flush().await;
        }
    }

    /// Waits until it is not full.
    pub(super) async fn room(&self) {
        loop {
            let changed = self.has_room.notified();
            if !self.is_full() {
                return;
            }
            self.has_work.notify_one();
            changed.await;
        }
    }

    /// Waits until nothing has been written for too long, counting from `since` at the earliest.
    pub(super) async fn stalled(&self, since: Instant) {
        loop {
            let idle = since.max(*lock(&self.last_write)).elapsed();
            if idle >= self.patience {
                return;
            }
            sleep(self.patience - idle).await;
        }
    }

    /// Writes all that is left, and ends the output. A reader that has gone is no error.
    pub(super) async fn finish(&self) -> io::Result<()> {
        self.flush().await;
        let writer = &mut *self.writer.lock().await;
        let ended = writer.output.shutdown().await;
        writer.note(ended);
        writer.error.take().map_or(Ok(()), Err)
    }

    async fn flush(&self) {
        let writer = &mut *self.writer.lock().await;
        loop {
            if writer.written == writer.bytes.len() {
                writer.bytes.clear();
                writer.bytes.shrink_to(BUFFER);
                std::mem::swap(&mut writer.bytes, &mut lock(&self.waiting));
                writer.written = 0;
                if writer.bytes.is_empty() {
                    let flushed = writer.output.flush().await;
                    return writer.note(flushed);
                }
            }
            let rest = &writer.bytes[writer.written..];
            let count = match writer.output.write(rest).await {
                Ok(count @ 1..) => count,
                failed => {
                    // Nobody will read these, and they must not pile up.
                    let count = rest.len();
                    writer.note(failed.and(Err(io::ErrorKind::WriteZero.into())));
                    count
                }
            };
            writer.written += count;
            *lock(&self.last_write) = Instant::now();
            if self.unwritten.fetch_sub(count, SeqCst) > self.max_bytes {
                self.has_room.notify_waiters();
            }
        }
    }
}

impl Writer {
    fn note(&mut self, outcome: io::Result<()>) {
        use io::ErrorKind::{BrokenPipe, ConnectionReset};

        if let Err(error) = outcome
            && !matches!(error.kind(), BrokenPipe | ConnectionReset)
        {
            self.error.get_or_insert(error);
        }
    }
}

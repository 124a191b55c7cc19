//! Messages on their way out. Those that wait are written together.

use std::io;
use std::sync::Mutex;

use rmcp::model::ServerJsonRpcMessage;
use tokio::io::AsyncWriteExt;

use super::guard::Output;
use super::{BUFFER, verbatim};
use crate::sync::lock;

pub(super) struct Outbox {
    waiting: Mutex<Vec<u8>>,
    writer: tokio::sync::Mutex<Writer>,
}

/// A write that is under way. It is kept here, as a send may be dropped midway.
struct Writer {
    output: Output,
    bytes: Vec<u8>,
    written: usize,
}

impl Outbox {
    pub(super) fn new(output: Output) -> Self {
        let writer = Writer { output, bytes: Vec::new(), written: 0 };
        Self { waiting: Mutex::default(), writer: writer.into() }
    }

    pub(super) fn queue(&self, message: ServerJsonRpcMessage) -> io::Result<()> {
        let mut waiting = lock(&self.waiting);
        let start = waiting.len();
        verbatim::write(&mut waiting, message).inspect_err(|_| waiting.truncate(start))?;
        waiting.push(b'\n');
        Ok(())
    }

    pub(super) async fn flush(&self) -> io::Result<()> {
        let Writer { output, bytes, written } = &mut *self.writer.lock().await;
        loop {
            if *written == bytes.len() {
                bytes.clear();
                bytes.shrink_to(BUFFER);
                std::mem::swap(bytes, &mut lock(&self.waiting));
                *written = 0;
                if bytes.is_empty() {
                    return output.flush().await;
                }
            }
            match output.write(&bytes[*written..]).await {
                Ok(count @ 1..) => *written += count,
                failed => {
                    // Nobody will read these, and they must not pile up.
                    *written = bytes.len();
                    return Err(failed.err().unwrap_or_else(|| io::ErrorKind::WriteZero.into()));
                }
            }
        }
    }
}

//! Both ends of a stream of any length, in bounded memory.

use std::collections::VecDeque;

use tokio::io::{AsyncRead, AsyncReadExt};

use crate::output::Text;

pub(super) struct Capture {
    /// How many bytes to keep of the start, and of the end.
    each_end: usize,
    head: Vec<u8>,
    tail: VecDeque<u8>,
    /// How many bytes between the two were dropped.
    missing: u64,
}

impl Capture {
    pub(super) fn new(each_end: usize) -> Self {
        Self { each_end, head: Vec::new(), tail: VecDeque::new(), missing: 0 }
    }

    /// Reads to the end, so that the writer never blocks on a full pipe.
    pub(super) async fn drain(&mut self, stream: Option<impl AsyncRead + Unpin>) {
        let Some(mut stream) = stream else { return };
        let mut buffer = vec![0; 64 * 1024];
        while let Ok(read @ 1..) = stream.read(&mut buffer).await {
            let (head, tail) = buffer[..read].split_at(read.min(self.each_end - self.head.len()));
            self.head.extend(head);
            self.tail.extend(tail);
            let excess = self.tail.len().saturating_sub(self.each_end);
            self.tail.drain(..excess);
            self.missing += excess as u64;
        }
    }

    pub(super) fn text(&self) -> Text {
        let tail = Vec::from(self.tail.clone());
        if self.missing == 0 {
            return Text::new(String::from_utf8_lossy(&[&self.head[..], &tail].concat()));
        }
        // The gap may have split a character on either side.
        let split = self.head.utf8_chunks().last().map_or(0, |chunk| chunk.invalid().len());
        let rest = tail.iter().take(3).take_while(|byte| *byte & 0xC0 == 0x80).count();
        Text::with_gap(
            &String::from_utf8_lossy(&self.head[..self.head.len() - split]),
            self.missing + (split + rest) as u64,
            &String::from_utf8_lossy(&tail[rest..]),
        )
    }
}

//! Both ends of a stream of any length, in bounded memory.

use std::collections::VecDeque;

use tokio::io::{AsyncRead, AsyncReadExt};

use crate::output::{Secrets, Text};

pub(super) struct Capture {
    /// How many bytes to keep of the start, and of the end.
    each_end: usize,
    secrets: Secrets,
    head: Vec<u8>,
    tail: VecDeque<u8>,
    /// How many bytes between the two were dropped.
    missing: u64,
}

impl Capture {
    pub(super) fn new(each_end: usize, secrets: Secrets) -> Self {
        // The margin is for finding a secret that the gap would split, and is not shown.
        let each_end = each_end.saturating_add(secrets.max_len());
        Self { each_end, secrets, head: Vec::new(), tail: VecDeque::new(), missing: 0 }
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
        let margin = self.secrets.max_len();
        let mut head_end = self.head.len() - margin;
        let mut tail_start = margin;
        // Half of a secret would not be found later, so the gap takes the whole of it.
        if let Some(secret) = self.secrets.around(&self.head, head_end) {
            head_end = secret.start;
        }
        if let Some(secret) = self.secrets.around(&tail, tail_start) {
            tail_start = secret.end;
        }
        // Likewise a character.
        head_end -= self.head[..head_end].utf8_chunks().last().map_or(0, |end| end.invalid().len());
        tail_start +=
            tail[tail_start..].iter().take(3).take_while(|byte| *byte & 0xC0 == 0x80).count();
        Text::with_gap(
            &String::from_utf8_lossy(&self.head[..head_end]),
            self.missing + (self.head.len() - head_end + tail_start) as u64,
            &String::from_utf8_lossy(&tail[tail_start..]),
        )
    }
}

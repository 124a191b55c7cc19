//! Lines that were read ahead, and wait until there is room to serve them.
//!
//! A line takes about a hundredth of the memory of a request in flight. So a client can write many
//! before it reads, and a cancel or the end of the input behind them is still heard.

use std::collections::{HashMap, VecDeque};

use rmcp::model::RequestId;

use super::reader::Line;
use crate::mcp::message::Kind;

/// The memory that an entry takes, apart from its line.
const ENTRY_BYTES: usize = 64;

#[derive(Default)]
pub(super) struct Backlog {
    lines: VecDeque<Line>,
    /// How many lines have left it. The next to leave has this number.
    taken: usize,
    /// For each id that was cancelled, the number of the first line that came after the cancel.
    cancelled: HashMap<RequestId, usize>,
    bytes: usize,
}

impl Backlog {
    pub(super) fn bytes(&self) -> usize {
        self.bytes
    }

    pub(super) fn first(&self) -> Option<&Line> {
        self.lines.front()
    }

    pub(super) fn push(&mut self, line: Line) {
        self.bytes += line.kept_bytes() + ENTRY_BYTES;
        self.lines.push_back(line);
    }

    /// Drops any waiting request with this id. `bytes` is the length of the notice.
    pub(super) fn cancel(&mut self, id: RequestId, bytes: usize) {
        if !self.lines.is_empty() {
            self.bytes += bytes + ENTRY_BYTES;
            self.cancelled.insert(id, self.taken + self.lines.len());
        }
    }

    /// Takes the first line. It is `None` also if that was cancelled.
    pub(super) fn pop(&mut self) -> Option<Line> {
        let line = self.lines.pop_front()?;
        let is_cancelled = !self.cancelled.is_empty()
            && matches!(line.kind(), Kind::Request(id)
                if self.cancelled.get(&id).is_some_and(|after| self.taken < *after));
        self.taken += 1;
        self.bytes -= line.kept_bytes() + ENTRY_BYTES;
        if self.lines.is_empty() {
            *self = Self::default();
        }
        (!is_cancelled).then_some(line)
    }
}

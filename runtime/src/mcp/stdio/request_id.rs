//! Finds the id of a request that cannot be parsed, so that it can still be answered.

use rmcp::model::RequestId;

/// How much of a member is kept. It is longer than any key that matters, and any sensible id.
const MAX_KEPT: usize = 256;

/// Reads a JSON object piece by piece, in constant memory, however long or deep it is.
#[derive(Default)]
pub(super) struct IdFinder {
    depth: usize,
    in_string: bool,
    is_escaped: bool,
    /// The start of the top-level member that is being read.
    member: Vec<u8>,
    id: Option<RequestId>,
    has_method: bool,
}

impl IdFinder {
    pub(super) fn feed(&mut self, bytes: &[u8]) {
        for &byte in bytes {
            let was_inside = self.depth > 0;
            match byte {
                _ if self.is_escaped => self.is_escaped = false,
                b'\\' if self.in_string => self.is_escaped = true,
                b'"' => self.in_string = !self.in_string,
                _ if self.in_string => {}
                b'{' | b'[' => self.depth += 1,
                b',' | b'}' if self.depth == 1 => {
                    self.end_member();
                    continue;
                }
                b'}' | b']' => self.depth = self.depth.saturating_sub(1),
                _ => {}
            }
            if was_inside && self.member.len() < MAX_KEPT {
                self.member.push(byte);
            }
        }
    }

    fn end_member(&mut self) {
        let member = self.member.trim_ascii_start();
        self.has_method |= member.starts_with(b"\"method\"");
        if let Some(value) = member
            .strip_prefix(b"\"id\"")
            .and_then(|rest| rest.trim_ascii_start().strip_prefix(b":"))
        {
            self.id = serde_json::from_slice(value).ok();
        }
        self.member.clear();
    }

    /// `None` for a notification, a response, or something that is no message at all.
    pub(super) fn finish(mut self) -> Option<RequestId> {
        self.end_member();
        if self.has_method { self.id } else { None }
    }
}

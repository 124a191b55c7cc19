//! Finds the kind and the id of a message without parsing it, so that any message can be answered.

use rmcp::model::RequestId;

/// How much of a member is kept. It is longer than any key that matters, and any sensible id.
const MAX_KEPT: usize = 256;

pub(in crate::mcp) enum Kind {
    Request(RequestId),
    Notification,
    /// The answer to a request of ours.
    Response(#[cfg_attr(not(feature = "stdio"), expect(dead_code))] Option<RequestId>),
    /// No message at all, or a request whose id cannot be read.
    Unknown,
}

impl Kind {
    pub(in crate::mcp) fn of(json: &[u8]) -> Self {
        let mut outline = Outline::default();
        outline.feed(json);
        outline.finish()
    }
}

/// Reads a JSON object piece by piece, in constant memory, however long or deep it is.
#[derive(Clone, Default)]
pub(in crate::mcp) struct Outline {
    depth: usize,
    in_string: bool,
    is_escaped: bool,
    /// The start of the top-level member that is being read.
    member: Vec<u8>,
    id: Option<RequestId>,
    has_id: bool,
    has_method: bool,
    has_outcome: bool,
}

impl Outline {
    pub(in crate::mcp) fn feed(&mut self, bytes: &[u8]) {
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
        self.has_outcome |= member.starts_with(b"\"result\"") || member.starts_with(b"\"error\"");
        if let Some(value) = member
            .strip_prefix(b"\"id\"")
            .and_then(|rest| rest.trim_ascii_start().strip_prefix(b":"))
        {
            self.has_id = true;
            self.id = serde_json::from_slice(value).ok();
        }
        self.member.clear();
    }

    pub(in crate::mcp) fn finish(mut self) -> Kind {
        self.end_member();
        match self.id {
            Some(id) if self.has_method => Kind::Request(id),
            None if self.has_method && !self.has_id => Kind::Notification,
            id if self.has_outcome && !self.has_method => Kind::Response(id),
            _ => Kind::Unknown,
        }
    }
}

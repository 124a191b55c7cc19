//! The members that every success has around its data.

use std::fmt::{Display, Write};
use std::sync::{Arc, Mutex};

use serde_json::Value;

use super::shorten::{head_end, size};
use super::{Remains, Remarks, Window};
use crate::contract::Contract;
use crate::input::Findings;
use crate::secrets::Secrets;
use crate::{lock, wording};

/// All that shapes the reply to one call, other than the returned value.
pub(crate) struct Frame {
    pub contract: &'static Contract,
    pub window: Window,
    pub secrets: Secrets,
    /// Less than the contract's, if the reply may later be given to a call that joined.
    pub(super) max_bytes: usize,
    /// `defaults` and `repaired`.
    arguments: String,
    pub hint: Mutex<Option<String>>,
    pub remains: Mutex<Option<Arc<dyn Remains>>>,
}

impl Frame {
    pub(crate) fn new(
        contract: &'static Contract,
        window: Window,
        findings: &mut Findings,
    ) -> Self {
        let max_bytes =
            contract.max_bytes - if contract.is_task() { crate::reply::JOINED_BYTES } else { 0 };
        Self {
            contract,
            window,
            secrets: Secrets::new(std::mem::take(&mut findings.secrets)),
            max_bytes,
            arguments: argument_members(findings, aside(max_bytes)),
            hint: Mutex::default(),
            remains: Mutex::default(),
        }
    }

    pub(crate) fn argument_members(&self) -> &str {
        &self.arguments
    }

    /// The room for each of a hint, a cause in a notice, and the notes on the arguments.
    pub(super) fn aside(&self) -> usize {
        aside(self.max_bytes)
    }

    /// The room for an account of partial work, which shares an error reply with its faults.
    pub(super) fn account_bytes(&self) -> usize {
        self.max_bytes.saturating_sub(400).max(400)
    }

    pub(super) fn source_cut(&self, remarks: &Remarks) -> Option<String> {
        let reason = self.secrets.hide(remarks.cut.as_deref()?);
        Some(wording::source_cut(&reason, self.aside()))
    }

    /// The end of the object: `close`, which ends the data, then the optional members. `hints`
    /// go before the one from the `Context`.
    pub(super) fn tail<const N: usize>(&self, close: &str, hints: [Option<&str>; N]) -> String {
        let mut tail = close.to_owned();
        let of_context = lock(&self.hint);
        let hints: Vec<_> = hints.into_iter().chain([of_context.as_deref()]).flatten().collect();
        let hint = hints.join(" ");
        if !hint.is_empty() {
            let hint = self.secrets.hide(&hint);
            tail.push_str(",\"hint\":");
            tail.push_str(&match size(&hint, self.aside()) <= self.aside() {
                true => quoted(&hint),
                false => quoted(&format!("{}...", &hint[..head_end(&hint, self.aside() - 3)])),
            });
        }
        tail.push_str(&self.arguments);
        tail.push('}');
        tail
    }
}

fn aside(max_bytes: usize) -> usize {
    (max_bytes / 5).min(2_000)
}

pub(super) fn quoted(text: &str) -> String {
    serde_json::to_string(text).unwrap_or_default()
}

/// The start of a JSON object, written member by member so that the order is ours.
pub(crate) struct Head(String);

impl Head {
    pub(crate) fn new(complete: bool, notice: Option<&str>) -> Self {
        let mut text = String::with_capacity(128);
        text.push_str(if complete { "{\"complete\":true" } else { "{\"complete\":false" });
        Self(text).optional("notice", notice.map(quoted))
    }

    /// For an object that is not a reply of its own.
    pub(super) fn bare(name: &str, json: impl Display) -> Self {
        Self(format!("{{\"{name}\":{json}"))
    }

    pub(crate) fn member(mut self, name: &str, json: impl Display) -> Self {
        _ = write!(self.0, ",\"{name}\":{json}");
        self
    }

    pub(crate) fn optional(self, name: &str, json: Option<impl Display>) -> Self {
        match json {
            Some(json) => self.member(name, json),
            None => self,
        }
    }

    /// Ends with the name of the member that holds the data, and the start of its value.
    pub(crate) fn open(self, name: &str, start: &str) -> String {
        self.member(name, start).0
    }
}

/// Names as many defaults and repairs as fit `room`, and counts the rest.
fn argument_members(findings: &Findings, room: usize) -> String {
    let mut members = String::new();
    if !findings.defaults.is_empty() {
        let room = if findings.repaired.is_empty() { room } else { room / 2 };
        let defaults =
            findings.defaults.iter().map(|(path, value)| format!("{}:{value}", quoted(path)));
        let more = |count| format!("\"...\":{}", quoted(&wording::and_more(count)));
        _ = write!(members, ",\"defaults\":{{{}}}", within(defaults, 0, room, more));
    }
    if !findings.repaired.is_empty() {
        let repairs = findings.repaired.iter().map(|sentence| quoted(sentence));
        let more = |count| Value::from(wording::and_more(count)).to_string();
        let room = room.saturating_sub(members.len()).max(room / 2);
        _ = write!(
            members,
            ",\"repaired\":[{}]",
            within(repairs, findings.more_repairs, room, more)
        );
    }
    members
}

fn within(
    parts: impl ExactSizeIterator<Item = String>,
    uncounted: usize,
    room: usize,
    more: impl FnOnce(usize) -> String,
) -> String {
    let (mut left, mut used) = (parts.len() + uncounted, 0);
    let fitting = parts.take_while(|part| {
        used += part.len() + 1;
        used <= room
    });
    let mut kept: Vec<_> = fitting.collect();
    left -= kept.len();
    if left > 0 {
        kept.push(more(left));
    }
    kept.join(",")
}

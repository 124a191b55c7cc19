//! Everything that goes into the reply to one call, other than the value that the tool returns.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

use super::partial::PartialSlot;
use super::shorten::Encoding;
use super::{
    Adjustments, Data, JOINED_BYTES, NextCall, Remarks, Secrets, SentCall, Success, wording,
};
use crate::contract::text::one_line;
use crate::contract::{Contract, Failure, Window};
use crate::sync::lock;

pub(crate) struct ReplyContext {
    pub contract: &'static Contract,
    pub sent: SentCall,
    pub secrets: Secrets,
    pub adjustments: Adjustments,
    pub(super) window: Window,
    /// The room for a success. See [`Self::max_bytes_of`].
    pub(super) max_bytes: usize,
    pub(super) partial: PartialSlot,
    /// What the body gave to `Context::hint`.
    hint: Mutex<Option<String>>,
    may_be_partial: AtomicBool,
}

impl ReplyContext {
    pub(crate) fn new(
        contract: &'static Contract,
        sent: SentCall,
        window: Window,
        secrets: Secrets,
        adjustments: Adjustments,
    ) -> Self {
        Self {
            contract,
            sent,
            secrets,
            adjustments,
            window,
            max_bytes: Self::max_bytes_of(contract),
            partial: PartialSlot::default(),
            hint: Mutex::default(),
            may_be_partial: AtomicBool::new(false),
        }
    }

    /// The tool's `max_bytes`, less the room to say later that a retry has joined its task.
    pub(crate) fn max_bytes_of(contract: &Contract) -> usize {
        if contract.is_task() { contract.max_bytes - JOINED_BYTES } else { contract.max_bytes }
    }

    pub(crate) fn set_hint(&self, hint: String) {
        *lock(&self.hint) = Some(hint);
    }

    /// For a value that a stop may have cut short. Its reply will say so.
    pub(crate) fn note_may_be_partial(&self) {
        self.may_be_partial.store(true, SeqCst);
    }

    pub(super) fn may_be_partial(&self) -> bool {
        self.may_be_partial.load(SeqCst)
    }

    /// How the text that the tool returns is written.
    pub(super) fn encoding(&self) -> Encoding {
        if self.contract.is_plain() { Encoding::Raw } else { Encoding::Json }
    }

    /// A success with this call's adjustments.
    pub(super) fn success(
        &self,
        notice: Option<String>,
        data: Data,
        hint: Option<&str>,
    ) -> Success {
        let notice =
            if self.may_be_partial() { Some(wording::may_be_partial(notice)) } else { notice };
        Success {
            is_plain: self.contract.is_plain(),
            hint: hint.map(str::to_owned),
            adjustments: self.adjustments.clone(),
            ..Success::new(notice, data)
        }
    }

    /// The one hint of a reply: `hints` and then the body's own, redacted and cut to fit.
    pub(super) fn hint(&self, hints: &[Option<&str>]) -> Option<String> {
        let of_body = lock(&self.hint);
        let hints: Vec<_> = hints.iter().copied().chain([of_body.as_deref()]).flatten().collect();
        let hint = hints.join(" ");
        if hint.is_empty() {
            return None;
        }
        let hint = self.secrets.redact(&hint);
        let room = self.room_for_a_remark();
        if self.contract.is_plain() {
            return Some(one_line(&hint, room).into_owned());
        }
        if Encoding::Json.size(&hint, room) <= room {
            return Some(hint.into_owned());
        }
        Some(format!("{}...", &hint[..Encoding::Json.head_end(&hint, room - "...".len())]))
    }

    /// The sentence for a source that says that it left something out.
    pub(super) fn source_cut(&self, remarks: &Remarks) -> Option<String> {
        let reason = self.secrets.redact(remarks.cut.as_deref()?);
        Some(wording::source_cut(&reason, self.room_for_a_remark()))
    }

    /// The call for the page at one of these places, of which a tool has at most one.
    pub(super) fn next_page(&self, offset: Option<u64>, cursor: Option<&str>) -> Option<NextCall> {
        match (offset, cursor) {
            (Some(offset), _) => Some(self.sent.with("offset", offset.into())),
            (None, Some(cursor)) => Some(self.sent.with("cursor", cursor.into())),
            (None, None) => None,
        }
    }

    pub(super) fn too_large(&self) -> Failure {
        wording::output_too_large(self.contract)
    }

    pub(super) fn room_for_a_remark(&self) -> usize {
        room_for_a_remark(self.max_bytes)
    }

    /// The room for an account of partial work, which shares an error reply with its faults.
    pub(super) fn room_for_a_partial(&self) -> usize {
        // With `store`, there is also a line that names the result.
        let for_other_lines = if self.contract.store.is_some() { 600 } else { 400 };
        self.max_bytes.saturating_sub(for_other_lines).max(400)
    }
}

/// The room for each of a hint, a cause in a notice, and the adjustments.
pub(super) fn room_for_a_remark(max_bytes: usize) -> usize {
    (max_bytes / 5).min(2_000)
}

#[cfg(test)]
impl ReplyContext {
    /// For a call of `contract` whose only secret is `hunter2`.
    pub(super) fn example(contract: &'static Contract, window: Window) -> Self {
        let sent = SentCall::without_arguments(contract.name.into());
        let secrets = Secrets::new(vec!["hunter2".into()]);
        Self::new(contract, sent, window, secrets, Adjustments::default())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::contract::OutputKind;

    const VALUE: Contract = Contract::example(OutputKind::Value);

    #[test]
    fn hints_are_joined_and_redacted() {
        let context = ReplyContext::example(&VALUE, Window::default());
        assert_eq!(context.hint(&[None]), None);
        context.set_hint("Not hunter2.".into());
        assert_eq!(context.hint(&[None, Some("First.")]).as_deref(), Some("First. Not [secret]."));
    }

    #[test]
    fn a_hint_takes_at_most_a_fifth_of_the_reply() {
        let context = ReplyContext::example(&VALUE, Window::default());
        let hint = context.hint(&[Some(&"x".repeat(200))]);
        assert_eq!(hint, Some(format!("{}...", "x".repeat(99))));
    }
}

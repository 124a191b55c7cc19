//! A reply that says that the call failed: lines for the model, and the same facts for programs.

use serde_json::{Map, Value, json};

use super::kept::{Keeping, Overflow, RESULT_ID};
use super::next::after_error;
use super::shorten::Encoding;
use super::{Account, Next, SentCall, details, wording};
use crate::contract::{Code, Contract, Failure, Fault, Keep, Retry};

#[derive(Clone, Debug)]
pub(crate) struct ErrorReply {
    content: Content,
    is_joined: bool,
    /// Whether its details are cut, or it has a line that says what is.
    pub(super) is_cut: bool,
    /// Its sentence follows the closing line.
    pub(super) next: Next,
    /// The author's text that follows the library's lines.
    details: Option<String>,
    /// It is gone before a reply is written.
    pub(super) overflow: Option<Box<Overflow>>,
}

/// The size of an error, and how its details are cut to that.
#[derive(Clone, Copy)]
pub(super) struct Budget {
    pub max_bytes: usize,
    pub keep: Keep,
    pub encoding: Encoding,
}

/// What an error of a tool with `store` says of its parts that are cut.
#[derive(Clone, Debug)]
struct Cut {
    line: String,
    keeping: Keeping,
}

#[derive(Clone, Debug)]
enum Content {
    Failure {
        failure: Failure,
        ran: Ran,
        /// What the work had done when it failed.
        partial: Option<Account>,
        cut: Option<Box<Cut>>,
    },
    /// As a task store gave it back. Another release may have written it, so it is not reworded.
    #[cfg(feature = "redis")]
    Stored { text: String, facts: Map<String, Value> },
}

/// Whether the tool ran, and what it may then have done. It decides whether a retry is safe.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Ran {
    No,
    /// It did not, but the call may be a retry of one for which it did.
    NotThisTime,
    /// The call asked about earlier work, and learned nothing of it.
    Unknown,
    ReadOnly,
    Idempotent,
    WithEffects,
}

impl Ran {
    /// For a tool that has started.
    pub(crate) fn of(contract: &Contract) -> Self {
        if contract.is_read_only() {
            Self::ReadOnly
        } else if contract.idempotent {
            Self::Idempotent
        } else {
            Self::WithEffects
        }
    }

    /// What a retry would bring after `failure`. Where its code does not tell, the effect does.
    pub(super) fn retry(self, failure: &Failure) -> Retry {
        let by_effect = if self == Self::WithEffects { Retry::Unsafe } else { Retry::Safe };
        failure.retry().unwrap_or(by_effect)
    }
}

impl ErrorReply {
    /// For a failure that no tool's `truncate` applies to.
    pub(crate) fn new(failure: Failure, ran: Ran, sent: Option<&SentCall>) -> Self {
        let max_bytes = details::DEFAULT_MAX_BYTES;
        let budget = Budget { max_bytes, keep: Keep::Ends, encoding: Encoding::Json };
        Self::within(failure, ran, None, sent, budget)
    }

    /// The sentence on what to do next, and then the failure's details, get the room that the
    /// other lines leave.
    pub(super) fn within(
        mut failure: Failure,
        ran: Ran,
        partial: Option<Account>,
        sent: Option<&SentCall>,
        Budget { max_bytes, keep, encoding }: Budget,
    ) -> Self {
        let details = failure.inner.details.take();
        let mut room = max_bytes.saturating_sub(text(&failure, ran, partial.as_ref(), None).len());
        let for_details = if details.is_some() { details::MIN_BYTES } else { 0 };
        let mut next = after_error(&failure, ran, partial.as_ref(), sent, max_bytes);
        let with_line_end = |sentence: &String| sentence.len() + 1;
        next.sentence.take_if(|sentence| with_line_end(sentence) + for_details > room);
        room -= next.sentence.as_ref().map_or(0, with_line_end);

        let whole_len = details.as_ref().map(String::len);
        let room = room.saturating_sub(wording::DETAILS.len());
        let details = details.map(|details| details::cut(details, room, keep, encoding));
        let content = Content::Failure { failure, ran, partial, cut: None };
        let is_cut = details.as_ref().map(String::len) != whole_len;
        Self { content, is_joined: false, is_cut, next, details, overflow: None }
    }

    /// With `details` that have been cut to fit already.
    pub(super) fn with_details(self, details: Option<String>) -> Self {
        Self { details, ..self }
    }

    /// With a `line` that says what is cut, and what has become of it.
    pub(super) fn with_cut(mut self, line: String, keeping: Keeping) -> Self {
        self.is_cut = true;
        match &mut self.content {
            Content::Failure { cut, .. } => *cut = Some(Box::new(Cut { line, keeping })),
            #[cfg(feature = "redis")]
            Content::Stored { .. } => {}
        }
        self
    }

    /// From what [`to_stored_text`](Self::to_stored_text) and [`to_facts`](Self::to_facts) once gave.
    #[cfg(feature = "redis")]
    pub(crate) fn stored(text: String, facts: Map<String, Value>, next: Next) -> Self {
        // The details are set apart again, as the note of a join goes before them.
        let (text, details) = match text.split_once(wording::DETAILS) {
            Some((lines, details)) => (lines.to_owned(), Some(details.to_owned())),
            None => (text, None),
        };
        let content = Content::Stored { text, facts };
        Self { content, is_joined: false, is_cut: false, next, details, overflow: None }
    }

    pub(super) fn code(&self) -> Code {
        match &self.content {
            Content::Failure { failure, .. } => failure.code(),
            #[cfg(feature = "redis")]
            Content::Stored { facts, .. } => {
                let code = facts.get("code").and_then(Value::as_str);
                code.and_then(Code::parse).unwrap_or(Code::ExecInternal)
            }
        }
    }

    pub(super) fn failure(&self) -> Option<&Failure> {
        match &self.content {
            Content::Failure { failure, .. } => Some(failure),
            #[cfg(feature = "redis")]
            Content::Stored { .. } => None,
        }
    }

    pub(super) fn note_joined(&mut self) {
        self.is_joined = true;
    }

    /// The text that the model reads.
    pub(crate) fn to_text(&self) -> String {
        self.write(self.next.sentence.as_deref())
    }

    /// The text without the sentence on what to do next, which is stored beside it.
    #[cfg(feature = "redis")]
    pub(crate) fn to_stored_text(&self) -> String {
        self.write(None)
    }

    fn write(&self, next: Option<&str>) -> String {
        let mut text = match &self.content {
            Content::Failure { failure, ran, partial, cut } => {
                text(failure, *ran, partial.as_ref(), cut.as_deref())
            }
            #[cfg(feature = "redis")]
            Content::Stored { text, .. } => text.clone(),
        };
        if self.is_joined {
            text.extend([" ", wording::JOINED]);
        }
        if let Some(next) = next {
            text.extend(["\n", next]);
        }
        if let Some(details) = &self.details {
            text.extend([wording::DETAILS, details]);
        }
        text
    }

    /// What goes in `_meta["failure-first/failure"]`.
    pub(crate) fn to_facts(&self) -> Map<String, Value> {
        let mut facts = match &self.content {
            Content::Failure { failure, ran, partial, cut } => {
                facts(failure, *ran, partial.as_ref(), cut.as_deref())
            }
            #[cfg(feature = "redis")]
            Content::Stored { facts, .. } => facts.clone(),
        };
        if self.is_joined {
            facts.insert("joined".into(), true.into());
        }
        facts
    }
}

fn text(failure: &Failure, ran: Ran, partial: Option<&Account>, cut: Option<&Cut>) -> String {
    let mut lines: Vec<_> = failure.faults().map(Fault::to_string).collect();
    if failure.inner.unlisted_faults > 0 {
        lines.push(wording::more_faults(failure.inner.unlisted_faults));
    }
    if let Some(partial) = partial {
        lines.push(partial.to_lines());
    }
    lines.extend(cut.map(|cut| cut.line.clone()));
    let retry = ran.retry(failure);
    lines.push(wording::closing_line(failure.code(), ran, retry, failure.inner.retry_after));
    lines.join("\n")
}

fn facts(
    failure: &Failure,
    ran: Ran,
    partial: Option<&Account>,
    cut: Option<&Cut>,
) -> Map<String, Value> {
    let faults = failure.faults().map(|Fault { code, field, message, fix }| {
        json!({"code": code.as_str(), "field": field, "message": message, "fix": fix})
    });
    let mut facts = Map::new();
    let mut add = |name: &str, value: Value| facts.insert(name.to_owned(), value);
    add("code", failure.code().as_str().into());
    add("stage", failure.code().stage().as_str().into());
    add("retry", json!(ran.retry(failure)));
    add("faults", faults.collect());

    let inner = &failure.inner;
    if inner.unlisted_faults > 0 {
        add("more_faults", inner.unlisted_faults.into());
    }
    if let Some(wait) = inner.retry_after {
        let millis = wait.as_nanos().div_ceil(1_000_000);
        add("retry_after_ms", u64::try_from(millis).unwrap_or(u64::MAX).into());
    }
    if let Some(id) = &inner.task_id {
        add("task_id", id.as_str().into());
    }
    if let Some(id) = cut.and_then(|cut| cut.keeping.id()) {
        add(RESULT_ID, id.into());
    }
    if let Some(incident) = &inner.incident {
        add("incident", incident.as_str().into());
    }
    if let Some(partial) = partial {
        partial.add_to(&mut facts);
    }
    facts
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    #[test]
    fn where_the_code_does_not_tell_the_effect_decides_whether_a_retry_is_safe() {
        let retry_of = |ran: Ran| ran.retry(&Failure::internal("oops"));
        assert_eq!(retry_of(Ran::ReadOnly), Retry::Safe);
        assert_eq!(retry_of(Ran::Idempotent), Retry::Safe);
        assert_eq!(retry_of(Ran::WithEffects), Retry::Unsafe);
        assert_eq!(Ran::WithEffects.retry(&Failure::denied("no", "Ask.")), Retry::Never);
    }

    #[cfg(feature = "redis")]
    #[test]
    fn a_join_is_noted_on_the_closing_line_whether_or_not_the_reply_was_stored() {
        let failure = Failure::rejected("no", "Fix it").with_details("a\nDETAILS:\nb\n");
        let reply = ErrorReply::new(failure, Ran::ReadOnly, None);
        let stored =
            ErrorReply::stored(reply.to_stored_text(), reply.to_facts(), reply.next.clone());
        assert_eq!(stored.to_text(), reply.to_text());
        for mut reply in [reply, stored] {
            reply.note_joined();
            let end =
                format!("Nothing was changed. {}\nDETAILS:\na\nDETAILS:\nb\n", wording::JOINED);
            assert!(reply.to_text().ends_with(&end), "{}", reply.to_text());
        }
    }

    #[test]
    fn the_text_and_the_facts_say_the_same() {
        let wait = Duration::from_micros(1_000_001);
        let failure = Failure::unavailable("it is down", "Wait").retry_after(wait);
        let budget = Budget { max_bytes: 512, keep: Keep::Head, encoding: Encoding::Json };
        let reply =
            ErrorReply::within(failure, Ran::ReadOnly, Some(Account::of(&[1, 2])), None, budget);
        assert_eq!(
            reply.to_text(),
            "EXEC_UNAVAILABLE: it is down. Wait.\n\
             PARTIAL: [1,2]\n\
             Stage: execution. Nothing was changed. Retry in 1s."
        );
        let fault = json!({"code": "EXEC_UNAVAILABLE", "field": null, "message": "it is down", "fix": "Wait"});
        let expected = json!({
            "code": "EXEC_UNAVAILABLE",
            "stage": "execution",
            "retry": "later",
            "faults": [fault],
            "retry_after_ms": 1001,
            "partial": [1, 2],
        });
        assert_eq!(Value::from(reply.to_facts()), expected);
    }
}

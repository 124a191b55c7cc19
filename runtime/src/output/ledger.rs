//! The outcomes of a batch as a reply, cut so that the failures are the last thing to go.

use std::cell::Cell;

use serde::Serialize;

use super::adjustments::first_within;
use super::items::{Encode, Items, Pushed, Written};
use super::json_text::Measured;
use super::kept::{self, Keeping, Lines, PartialRest};
use super::next::{Reason, is_short_wait};
use super::success::Omitted;
use super::wording::{self, Explanation};
use super::{
    Account, Data, JsonText, LargeIntegers, NextCall, ReplyContext, Secrets, Shaped, Success,
};
use crate::contract::text::{MAX_SENTENCE, one_line};
use crate::contract::{Failure, OutputKind, Retry};

/// A text in a result is cut no shorter than this; a result is left out instead.
const TEXT_FLOOR: usize = 64;

/// What became of one item of a batch.
pub(crate) enum ItemOutcome<T> {
    NotAttempted,
    InFlight,
    Succeeded(T),
    Failed(Failure),
}

impl<T> ItemOutcome<T> {
    pub(crate) fn is_done(&self) -> bool {
        matches!(self, Self::Succeeded(_) | Self::Failed(_))
    }
}

/// A batch's items, sorted into those that succeeded and the rest.
#[derive(Default)]
pub(crate) struct Ledger<'a> {
    /// Each with its label.
    succeeded: Vec<(&'a str, &'a dyn Encode)>,
    failed: Vec<Unsuccessful<'a>>,
    /// Those of `failed` that ran to a failure.
    failures: Vec<&'a Failure>,
    labels: &'a [String],
    /// The indices of the items that had no effect, and may well succeed if they are sent again.
    to_resend: Vec<usize>,
    /// Those of the items whose outcome is unknown.
    in_flight: Vec<usize>,
}

/// An item that did not succeed.
struct Unsuccessful<'a> {
    label: &'a str,
    explanation: Explanation<'a>,
    /// All of its details, if its message has only a part, and the tool has `store`.
    details: Option<&'a str>,
}

/// An entry of `failed`, as it is written.
#[derive(Serialize)]
struct FailedItem<'a> {
    item: &'a str,
    reason: &'a str,
    message: &'a str,
    fix: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    details: Option<&'a str>,
}

/// What a reply for the batch must say of its outcomes.
struct Cut<'a> {
    omitted: usize,
    is_shortened: bool,
    /// Whether a failure that is shown has lost words. It is known only in a tool with `store`.
    has_cut_failure: bool,
    /// The line, in the kept result, of the first outcome that may not be shown whole.
    first_unshown: Option<usize>,
    integers: &'a LargeIntegers,
}

impl<'a> Ledger<'a> {
    pub(crate) fn new<T: Serialize>(labels: &'a [String], outcomes: &'a [ItemOutcome<T>]) -> Self {
        let mut ledger = Self { labels, ..Self::default() };
        let mut not_attempted = Vec::new();
        for (index, (label, outcome)) in labels.iter().map(String::as_str).zip(outcomes).enumerate()
        {
            let without_details = |explanation| Unsuccessful { label, explanation, details: None };
            match outcome {
                ItemOutcome::Succeeded(value) => ledger.succeeded.push((label, value)),
                ItemOutcome::NotAttempted => {
                    not_attempted.push(without_details(wording::NOT_ATTEMPTED));
                    ledger.to_resend.push(index);
                }
                ItemOutcome::InFlight => {
                    ledger.failed.push(without_details(wording::OUTCOME_UNKNOWN));
                    ledger.in_flight.push(index);
                }
                ItemOutcome::Failed(failure) => {
                    let explanation = Explanation {
                        reason: failure.code().as_str(),
                        message: failure.cause(),
                        fix: failure.remedy(),
                    };
                    let details = failure.inner.details.as_deref();
                    ledger.failed.push(Unsuccessful { label, explanation, details });
                    ledger.failures.push(failure);
                    if failure.retry() == Some(Retry::Later) && is_short_wait(failure) {
                        ledger.to_resend.push(index);
                    }
                }
            }
        }
        // If the list is cut, these are what a caller can best do without.
        ledger.failed.extend(not_attempted);
        ledger
    }

    fn total(&self) -> usize {
        self.succeeded.len() + self.failed.len()
    }

    /// The call for the items that are worth sending again, and safe to.
    fn resend(&self, context: &ReplyContext) -> Option<NextCall> {
        // A tool that returns something else does more than its items, and would do that again.
        if context.contract.output.kind != OutputKind::Batch {
            return None;
        }
        let mut indices = self.to_resend.clone();
        if context.contract.is_safe_to_repeat() {
            indices.extend(&self.in_flight);
            indices.sort_unstable();
        }
        context.sent.for_items(self.labels, &indices, context.contract)
    }

    /// The reply for a batch that its body returned.
    pub(crate) fn reply(&self, context: &ReplyContext, hint: Option<&str>) -> Shaped {
        if self.succeeded.is_empty() && !self.failed.is_empty() {
            return Err(self.all_failed());
        }
        let first = Keeping::first(context.contract);
        let reply = self.success(context, hint, first, None)?;
        if !reply.wants_keeping() {
            return Ok(reply);
        }
        let lines = self.lines(context, &Secrets::default());
        let whole = lines.as_ref().and_then(|lines| lines.to_whole(false));
        let if_kept = |keeping| self.success(context, hint, keeping, lines.as_ref());
        Ok(reply.offering(whole, context.contract, if_kept))
    }

    fn success(
        &self,
        context: &ReplyContext,
        hint: Option<&str>,
        keeping: Keeping,
        lines: Option<&Lines>,
    ) -> Shaped {
        let hint_for = |of_a_text: Option<&str>| context.hint(&[of_a_text, hint]);
        let kept_offset = Cell::new(0);
        let success = self.fit(context, context.max_bytes, hint_for, |data, cut, hint| {
            let keeping = keeping.only_if(cut.first_unshown.is_some());
            let offset =
                lines.zip(cut.first_unshown).map_or(0, |(lines, line)| lines.start_of(line));
            kept_offset.set(offset);
            let mut notice = wording::truncated([
                (cut.omitted > 0).then(|| wording::results_omitted(cut.omitted)),
                cut.is_shortened.then(|| wording::texts_shortened(context.contract, 0, keeping)),
                cut.has_cut_failure.then(|| kept::wording::FAILURES_CUT.to_owned()),
                keeping.sentence(offset),
            ]);
            // Failed items are reported, so they do not make the reply incomplete.
            let is_complete = notice.is_none();
            if !self.failed.is_empty() {
                let partial =
                    wording::some_failed(self.failed.len(), self.total(), context.contract);
                notice = Some(match notice {
                    Some(truncated) => format!("{truncated} {partial}"),
                    None => partial,
                });
            }
            let is_complete = is_complete && !context.may_be_partial();
            Success { is_complete, keeping, ..context.success(notice, data, hint) }
                .with_integers(cut.integers)
        })?;
        let success = success.ok_or_else(|| context.too_large())?;
        // The outcomes that were cut may have fixes of their own, so reading them comes first.
        let (next, reason) = match success.keeping.next_call(kept_offset.get()) {
            Some(call) => (Some(call), Reason::Rest),
            None if self.failed.is_empty() => return Ok(success),
            None => (self.resend(context), Reason::Items),
        };
        Ok(success.then_if_room(next, reason, context.max_bytes))
    }

    /// The outcomes so far, to go with the failure of the whole call.
    pub(crate) fn account(&self, context: &ReplyContext) -> Option<Account> {
        let first_unshown = Cell::new(None);
        let wrap = |data: Data, cut: Cut<'_>, _: Option<&str>| {
            first_unshown.set(cut.first_unshown);
            Account::new(data.to_json(), cut.integers)
        };
        let fit = || self.fit(context, context.room_for_a_partial(), |_| None, wrap);
        let mut account = context.secrets.out_of_texts(fit).ok()??;
        if let Some(line) = first_unshown.get()
            && let Some(lines) = self.lines(context, &context.secrets)
        {
            account.rest =
                Some(PartialRest { whole: lines.to_whole(false), offset: lines.start_of(line) });
        }
        account.to_resend = self.resend(context).map(Box::new);
        Some(account)
    }

    /// Every outcome as it is kept, in the order of the reply. The results lose `secrets`.
    fn lines(&self, context: &ReplyContext, secrets: &Secrets) -> Option<Lines> {
        let mut lines = Lines::new(context.contract)?;
        for Unsuccessful { label, explanation, details } in &self.failed {
            lines.push(&FailedItem {
                item: &context.secrets.redact(label),
                reason: explanation.reason,
                message: explanation.message,
                fix: wording::item_fix(explanation, context.contract),
                details: *details,
            });
        }
        for (label, result) in &self.succeeded {
            let item = JsonText::of(&context.secrets.redact(label));
            lines.push_within(
                &format!(r#"{{"item":{},"succeeded":"#, item.as_str()),
                *result,
                "}",
                secrets,
            );
        }
        Some(lines)
    }

    /// If the items agree on what a retry would bring, that holds for the whole call.
    fn all_failed(&self) -> Failure {
        let mut failure = wording::all_failed(self.total());
        let retries = || self.failures.iter().map(|failure| failure.retry());
        let first = retries().next().flatten();
        if self.failures.len() == self.total() && retries().all(|retry| retry == first) {
            failure.inner.retry = first;
        }
        failure
    }

    /// What `wrap` makes of as many outcomes as fit `max`. `hint_for` is given the hint of a text
    /// in them, and makes the one that `wrap` gets.
    fn fit<T: Measured>(
        &self,
        context: &ReplyContext,
        max: usize,
        hint_for: impl Fn(Option<&str>) -> Option<String>,
        wrap: impl Fn(Data, Cut<'_>, Option<&str>) -> T,
    ) -> Result<Option<T>, Failure> {
        let mut failed = self.failed_within(context, max);
        let room = max.saturating_sub(failed.iter().map(String::len).sum());
        let mut succeeded = Items::new(room, context.contract.keep, TEXT_FLOOR);
        let first_cut_failure = self.first_cut_failure(context, max);
        let mut first_too_large = None;
        if failed.len() == self.failed.len() {
            let max_items = context.contract.max_items.unwrap_or(usize::MAX);
            for (index, (_, value)) in self.succeeded.iter().take(max_items).enumerate() {
                match succeeded.push(*value)? {
                    Pushed::Kept => {}
                    Pushed::NoRoom => break,
                    Pushed::TooLarge => first_too_large = first_too_large.or(Some(index)),
                }
            }
        }
        loop {
            let omitted = Omitted {
                failed: self.failed.len() - failed.len(),
                succeeded: self.succeeded.len() - succeeded.len(),
            };
            let hint = hint_for(succeeded.hint());
            let cut_failure = first_cut_failure.filter(|index| *index < failed.len());
            let first_unshown = |is_result_cut: bool| {
                let results = if is_result_cut {
                    0
                } else {
                    succeeded.len().min(first_too_large.unwrap_or(usize::MAX))
                };
                let is_cut = is_result_cut || omitted.total() > 0;
                cut_failure.or(is_cut.then_some(failed.len() + results))
            };
            let attempt = |integers: &LargeIntegers| {
                succeeded.enclose(max, |Written { json, is_shortened }| {
                    let data = Data::Batch {
                        total: self.total() as u64,
                        omitted,
                        failed: JsonText::array(failed.join(",")),
                        succeeded: JsonText::array(json),
                    };
                    let cut = Cut {
                        omitted: omitted.total(),
                        is_shortened,
                        has_cut_failure: cut_failure.is_some(),
                        first_unshown: first_unshown(is_shortened || integers.has_unlisted()),
                        integers,
                    };
                    wrap(data, cut, hint.as_deref())
                })
            };
            let integers = succeeded.large_integers(|index| format!("/succeeded/{index}"));
            let wrapped = if succeeded.len() > 1 {
                attempt(&integers)?
            } else {
                integers.as_many_as_fit(attempt)?
            };
            if wrapped.is_some() {
                return Ok(wrapped);
            }
            if !succeeded.pop() && failed.pop().is_none() {
                return Ok(None);
            }
        }
    }

    /// The longest message and fix in a reply of `max` bytes. They are shortened before a failure
    /// is left out.
    fn max_sentence(&self, max: usize) -> usize {
        (max / self.failed.len().max(1) / 4).clamp(80, MAX_SENTENCE)
    }

    /// The first failure that a reply of `max` bytes cannot show whole, in a tool with `store`.
    fn first_cut_failure(&self, context: &ReplyContext, max: usize) -> Option<usize> {
        context.contract.store?;
        let is_past = |text, max| one_line(text, usize::MAX).len() > max;
        self.failed.iter().position(|Unsuccessful { label, explanation, details }| {
            details.is_some()
                || is_past(label, max_label(max))
                || is_past(explanation.message, self.max_sentence(max))
                || is_past(explanation.fix, self.max_sentence(max))
        })
    }

    /// The JSON of as many failures as fit `max`.
    fn failed_within(&self, context: &ReplyContext, max: usize) -> Vec<String> {
        let max_sentence = self.max_sentence(max);
        let entries = self.failed.iter().map(|Unsuccessful { label, explanation, .. }| {
            let label = context.secrets.redact(label);
            let entry = FailedItem {
                item: &one_line(&label, max_label(max)),
                reason: explanation.reason,
                message: &one_line(explanation.message, max_sentence),
                fix: &one_line(wording::item_fix(explanation, context.contract), max_sentence),
                details: None,
            };
            JsonText::of(&entry).into_string()
        });
        first_within(entries, max)
    }
}

fn max_label(max: usize) -> usize {
    (max / 4).min(MAX_SENTENCE)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::contract::{Code, Contract, Window};

    const BATCH: Contract = Contract::example(OutputKind::Batch);

    fn reply(outcomes: &[ItemOutcome<String>]) -> Shaped {
        let labels: Vec<_> = (0..outcomes.len()).map(|index| index.to_string()).collect();
        let context = ReplyContext::example(&BATCH, Window::default());
        Ledger::new(&labels, outcomes).reply(&context, None)
    }

    fn denied() -> ItemOutcome<String> {
        ItemOutcome::Failed(Failure::denied("no", "Ask."))
    }

    #[test]
    fn results_are_cut_before_failures() {
        let long = || ItemOutcome::Succeeded("x".repeat(150));
        let value = reply(&[long(), long(), long(), denied()]).unwrap().to_value().unwrap();
        let failed =
            json!([{"item": "3", "reason": "EXEC_DENIED", "message": "no", "fix": "Ask."}]);
        assert_eq!(value["failed"], failed);
        assert_eq!(value["omitted"], json!({"failed": 0, "succeeded": 2}));
        assert_eq!(value["complete"], false);
    }

    #[test]
    fn items_that_all_fail_alike_decide_the_retry() {
        let failure = reply(&[denied(), denied()]).unwrap_err();
        assert_eq!(failure.code(), Code::ExecAllFailed);
        assert_eq!(failure.inner.retry, Some(Retry::Never));
        assert_eq!(reply(&[denied(), ItemOutcome::InFlight]).unwrap_err().inner.retry, None);
    }
}

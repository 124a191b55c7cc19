//! The outcomes of a batch as a reply, cut so that the failures are the last thing to go.

use serde::Serialize;

use super::adjustments::first_within;
use super::items::{Encode, Items, Pushed, Written};
use super::json_text::Measured;
use super::success::Omitted;
use super::wording::{self, Explanation};
use super::{Account, Data, JsonText, LargeIntegers, ReplyContext, Shaped, Success};
use crate::contract::Failure;
use crate::contract::text::{MAX_SENTENCE, one_line};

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
    succeeded: Vec<&'a dyn Encode>,
    /// Each other item's label, and what is said of it.
    failed: Vec<(&'a str, Explanation<'a>)>,
    /// Those of `failed` that ran to a failure.
    failures: Vec<&'a Failure>,
}

/// An entry of `failed`, as it is written.
#[derive(Serialize)]
struct FailedItem<'a> {
    item: &'a str,
    reason: &'a str,
    message: &'a str,
    fix: &'a str,
}

/// What a reply for the batch must say of its outcomes.
struct Cut<'a> {
    omitted: usize,
    is_shortened: bool,
    integers: &'a LargeIntegers,
}

impl<'a> Ledger<'a> {
    pub(crate) fn new<T: Serialize>(labels: &'a [String], outcomes: &'a [ItemOutcome<T>]) -> Self {
        let mut ledger = Self::default();
        let mut not_attempted = Vec::new();
        for (label, outcome) in labels.iter().map(String::as_str).zip(outcomes) {
            match outcome {
                ItemOutcome::Succeeded(value) => ledger.succeeded.push(value),
                ItemOutcome::NotAttempted => not_attempted.push((label, wording::NOT_ATTEMPTED)),
                ItemOutcome::InFlight => ledger.failed.push((label, wording::OUTCOME_UNKNOWN)),
                ItemOutcome::Failed(failure) => {
                    let explanation = Explanation {
                        reason: failure.code().as_str(),
                        message: failure.cause(),
                        fix: failure.remedy(),
                    };
                    ledger.failed.push((label, explanation));
                    ledger.failures.push(failure);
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

    /// The reply for a batch that its body returned.
    pub(crate) fn reply(&self, context: &ReplyContext, hint: Option<&str>) -> Shaped {
        if self.succeeded.is_empty() && !self.failed.is_empty() {
            return Err(self.all_failed());
        }
        let hint_for = |of_a_text: Option<&str>| context.hint(&[of_a_text, hint]);
        let success = self.fit(context, context.max_bytes, hint_for, |data, cut, hint| {
            let mut notice = wording::truncated([
                (cut.omitted > 0).then(|| wording::results_omitted(cut.omitted)),
                cut.is_shortened.then(|| wording::texts_shortened(context.contract, 0)),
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
            Success { is_complete, ..context.success(notice, data, hint) }
                .with_integers(cut.integers)
        })?;
        success.ok_or_else(|| context.too_large())
    }

    /// The outcomes so far, to go with the failure of the whole call.
    pub(crate) fn account(&self, context: &ReplyContext) -> Option<Account> {
        let wrap =
            |data: Data, cut: Cut<'_>, _: Option<&str>| Account::new(data.to_json(), cut.integers);
        self.fit(context, context.room_for_a_partial(), |_| None, wrap).ok()?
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
        if failed.len() == self.failed.len() {
            let max_items = context.contract.max_items.unwrap_or(usize::MAX);
            for value in self.succeeded.iter().take(max_items) {
                if succeeded.push(*value)? == Pushed::NoRoom {
                    break;
                }
            }
        }
        loop {
            let omitted = Omitted {
                failed: self.failed.len() - failed.len(),
                succeeded: self.succeeded.len() - succeeded.len(),
            };
            let hint = hint_for(succeeded.hint());
            let attempt = |integers: &LargeIntegers| {
                succeeded.enclose(max, |Written { json, is_shortened }| {
                    let data = Data::Batch {
                        total: self.total() as u64,
                        omitted,
                        failed: JsonText::array(failed.join(",")),
                        succeeded: JsonText::array(json),
                    };
                    wrap(
                        data,
                        Cut { omitted: omitted.total(), is_shortened, integers },
                        hint.as_deref(),
                    )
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

    /// The JSON of as many failures as fit `max`.
    fn failed_within(&self, context: &ReplyContext, max: usize) -> Vec<String> {
        // Long sentences are shortened before a failure is left out.
        let max_sentence = (max / self.failed.len().max(1) / 4).clamp(80, MAX_SENTENCE);
        let entries = self.failed.iter().map(|(label, explanation)| {
            let label = context.secrets.redact(label);
            let entry = FailedItem {
                item: &one_line(&label, (max / 4).min(MAX_SENTENCE)),
                reason: explanation.reason,
                message: &one_line(explanation.message, max_sentence),
                fix: &one_line(wording::item_fix(explanation, context.contract), max_sentence),
            };
            JsonText::of(&entry).into_string()
        });
        first_within(entries, max)
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::contract::{Code, Contract, OutputKind, Retry, Window};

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

//! The account of a batch, cut so that the failures are the last thing to go.

use serde::Serialize;

use super::Shaped;
use super::envelope::{Frame, Head};
use super::items::{Encode, Items, Pushed};
use crate::failure::Failure;
use crate::reply::Reply;
use crate::wording::{self, one_line};

/// A text in a result is cut no shorter than this; a result is left out instead.
const TEXT_FLOOR: usize = 64;

pub(super) enum Outcome<T, F = Failure> {
    NotAttempted,
    InFlight,
    Succeeded(T),
    Failed(F),
}

impl<T> Outcome<T> {
    pub(super) fn is_done(&self) -> bool {
        matches!(self, Self::Succeeded(_) | Self::Failed(_))
    }

    pub(super) fn map<'a, U>(&'a self, map: impl FnOnce(&'a T) -> U) -> Outcome<U, &'a Failure> {
        match self {
            Self::NotAttempted => Outcome::NotAttempted,
            Self::InFlight => Outcome::InFlight,
            Self::Succeeded(value) => Outcome::Succeeded(map(value)),
            Self::Failed(failure) => Outcome::Failed(failure),
        }
    }
}

#[derive(Default)]
pub(super) struct Ledger<'a> {
    succeeded: Vec<&'a dyn Encode>,
    /// Each label with its reason, message and fix.
    failed: Vec<(&'a str, [&'a str; 3])>,
    failures: Vec<&'a Failure>,
}

#[derive(Serialize)]
struct Failed<'a> {
    item: &'a str,
    reason: &'a str,
    message: &'a str,
    fix: &'a str,
}

impl<'a> Ledger<'a> {
    pub(super) fn new(
        items: impl Iterator<Item = (&'a String, Outcome<&'a dyn Encode, &'a Failure>)>,
    ) -> Self {
        let (mut ledger, mut not_attempted) = (Self::default(), Vec::new());
        for (label, outcome) in items {
            match outcome {
                Outcome::Succeeded(value) => ledger.succeeded.push(value),
                Outcome::NotAttempted => {
                    not_attempted.push((label.as_str(), wording::NOT_ATTEMPTED))
                }
                Outcome::InFlight => ledger.failed.push((label, wording::OUTCOME_UNKNOWN)),
                Outcome::Failed(failure) => {
                    let words = [failure.code().as_str(), failure.cause(), failure.remedy()];
                    ledger.failed.push((label, words));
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

    pub(super) fn reply(&self, frame: &Frame, hint: Option<&str>) -> Shaped {
        if self.succeeded.is_empty() && !self.failed.is_empty() {
            return Err(self.all_failed());
        }
        let head = |omitted: usize, is_shortened: bool| {
            let cut = wording::truncated([
                (omitted > 0).then(|| wording::results_omitted(omitted)),
                is_shortened.then(wording::texts_shortened),
            ]);
            let is_complete = cut.is_none();
            let partial = (!self.failed.is_empty())
                .then(|| wording::partial(self.failed.len(), self.total()));
            let notice =
                cut.into_iter().chain(partial).reduce(|cut, partial| format!("{cut} {partial}"));
            Head::new(is_complete, notice.as_deref()).member("total", self.total())
        };
        let text = self
            .write(frame, frame.max_bytes, head, |of_a_text| frame.tail("]", [of_a_text, hint]))?;
        text.map(Reply::success).ok_or_else(|| wording::output_too_large(frame.contract.max_bytes))
    }

    pub(super) fn account(&self, frame: &Frame) -> Option<String> {
        let head = |_, _| Head::bare("total", self.total());
        self.write(frame, frame.account_bytes(), head, |_| "]}".to_owned()).ok().flatten()
    }

    /// If the items agree on what a retry would bring, that holds for the whole call.
    fn all_failed(&self) -> Failure {
        let mut failure = wording::all_failed(self.total());
        let retries = || self.failures.iter().map(|failure| failure.code().retry());
        let first = retries().next().flatten();
        if self.failures.len() == self.total() && retries().all(|retry| retry == first) {
            failure.0.retry = first;
        }
        failure
    }

    fn write(
        &self,
        frame: &Frame,
        max: usize,
        head: impl Fn(usize, bool) -> Head,
        tail: impl Fn(Option<&str>) -> String,
    ) -> Result<Option<String>, Failure> {
        let mut failed = self.failed_within(frame, max);
        let room = max.saturating_sub(failed.iter().map(String::len).sum());
        let mut succeeded = Items::new(room, frame.contract.keep, TEXT_FLOOR);
        if failed.len() == self.failed.len() {
            for value in self.succeeded.iter().take(frame.contract.max_items.unwrap_or(usize::MAX))
            {
                if succeeded.push(*value)? == Pushed::NoRoom {
                    break;
                }
            }
        }
        loop {
            let omitted =
                [self.failed.len() - failed.len(), self.succeeded.len() - succeeded.len()];
            let counts = format!("{{\"failed\":{},\"succeeded\":{}}}", omitted[0], omitted[1]);
            let head = |is_shortened| {
                head(omitted[0] + omitted[1], is_shortened)
                    .optional("omitted", (omitted != [0, 0]).then_some(&counts))
                    .member("failed", format_args!("[{}]", failed.join(",")))
                    .open("succeeded", "[")
            };
            let text = succeeded.enclose(max, head, &tail)?;
            if text.is_some() || (!succeeded.pop() && failed.pop().is_none()) {
                return Ok(text);
            }
        }
    }

    /// The JSON of the first failures, up to the one that passes `max`.
    fn failed_within(&self, frame: &Frame, max: usize) -> Vec<String> {
        // Long words are shortened before a failure is left out.
        let each = (max / self.failed.len().max(1) / 4).clamp(80, wording::MAX_SENTENCE);
        let mut used = 0;
        let entries = self.failed.iter().map(|(label, [reason, message, fix])| {
            let label = frame.secrets.hide(label);
            let item = &one_line(&label, (max / 4).min(wording::MAX_SENTENCE));
            let (message, fix) = (&one_line(message, each), &one_line(fix, each));
            serde_json::to_string(&Failed { item, reason, message, fix }).unwrap_or_default()
        });
        let fitting = entries.take_while(|entry| {
            used += entry.len() + 1;
            used <= max
        });
        fitting.collect()
    }
}

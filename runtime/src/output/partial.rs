//! What a call has to show for itself if it ends before its body returns.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex};

use serde::Serialize;

use super::json::write_within;
use super::{ErrorReply, JsonText, Ran, Reply, ReplyContext, Success, wording};
use crate::contract::Failure;
use crate::sync::lock;

/// Work in progress that can be looked at from another thread, such as a batch.
pub(crate) trait Partial: Send + Sync {
    /// What there is to show, now that the call ends with `failure`.
    fn recover(&self, context: &ReplyContext, failure: &Failure) -> Option<Recovered>;
}

pub(crate) enum Recovered {
    /// Enough for a success that says that it is not complete.
    Success(Box<Success>),
    /// An account of what was done, to go with the failure.
    Account(JsonText),
}

impl Partial for JsonText {
    fn recover(&self, _: &ReplyContext, _: &Failure) -> Option<Recovered> {
        Some(Recovered::Account(self.clone()))
    }
}

pub(super) type PartialSlot = Mutex<Option<Arc<dyn Partial>>>;

impl ReplyContext {
    pub(crate) fn set_partial(&self, partial: Arc<dyn Partial>) {
        *lock(&self.partial) = Some(partial);
    }

    pub(crate) fn clear_partial(&self) {
        *lock(&self.partial) = None;
    }

    pub(crate) fn set_partial_value(&self, value: &impl Serialize) {
        self.set_partial(Arc::new(self.account_of(value)));
    }

    /// Keeps `value` as the partial, unless the body has left one.
    pub(crate) fn offer_partial_value(&self, value: &impl Serialize) {
        let account = self.account_of(value);
        lock(&self.partial).get_or_insert_with(|| Arc::new(account));
    }

    /// Offers the data of a success that came too late to count as one.
    pub(crate) fn offer_late_success(&self, success: Success) {
        if let Some(data) = success.into_authors_data() {
            self.offer_partial_value(&data);
        }
    }

    /// The reply for a call that ends with `failure`. It is a success if the partial is enough for one.
    pub(crate) fn best_reply(&self, failure: Failure, ran: Ran) -> Reply {
        match self.recover(&failure) {
            Some(Recovered::Success(success)) => Reply::Success(success),
            recovered => self.error_with(failure, ran, recovered),
        }
    }

    /// The reply for `failure`, with an account of the work so far. It is never a success.
    pub(crate) fn error_reply(&self, failure: Failure, ran: Ran) -> Reply {
        let recovered = self.recover(&failure);
        self.error_with(failure, ran, recovered)
    }

    fn error_with(&self, failure: Failure, ran: Ran, recovered: Option<Recovered>) -> Reply {
        let account = match recovered {
            Some(Recovered::Account(account)) => Some(self.secrets.redact_json(account)),
            Some(Recovered::Success(_)) | None => None,
        };
        let keep = self.contract.keep;
        Reply::Error(ErrorReply::within(
            failure,
            ran,
            account,
            self.max_bytes,
            keep,
            self.encoding(),
        ))
    }

    fn recover(&self, failure: &Failure) -> Option<Recovered> {
        let partial = lock(&self.partial).clone()?;
        // This runs the author's `Serialize`, which may be the very thing that panicked.
        catch_unwind(AssertUnwindSafe(|| partial.recover(self, failure))).ok()?
    }

    fn account_of(&self, value: &impl Serialize) -> JsonText {
        match write_within(value, self.room_for_a_partial(), self.contract.keep) {
            Ok(Some(written)) => JsonText::new(written.json),
            Ok(None) | Err(_) => JsonText::of(wording::PARTIAL_TOO_LARGE),
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;
    use crate::contract::{Contract, OutputKind, Window};

    const VALUE: Contract = Contract::example(OutputKind::Value);

    fn partial_of(context: &ReplyContext) -> Value {
        let Reply::Error(error) = context.best_reply(Failure::internal("oops"), Ran::ReadOnly)
        else {
            panic!("a value is not enough for a success");
        };
        error.to_facts()["partial"].take()
    }

    #[test]
    fn the_bodys_own_partial_wins_and_loses_its_secrets() {
        let context = ReplyContext::example(&VALUE, Window::default());
        context.set_partial_value(&json!({"tried": "hunter2"}));
        context.offer_partial_value(&"the output of a command");
        assert_eq!(partial_of(&context), json!({"tried": "[secret]"}));
    }

    #[test]
    fn a_partial_that_cannot_be_cut_says_so() {
        let context = ReplyContext::example(&VALUE, Window::default());
        context.set_partial_value(&"x".repeat(1_000));
        assert_eq!(partial_of(&context), "too large to show");
    }
}

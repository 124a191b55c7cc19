//! What a call has to show for itself if it ends before its body returns.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex};

use serde::Serialize;
use serde_json::{Map, Value};

use super::error_reply::Budget;
use super::items::{Encode, Items, Pushed};
use super::json_text::{Measured, Object};
use super::kept::{self, Lines, PartialRest};
use super::{
    EXACT_INTEGERS, ErrorReply, JsonText, LargeIntegers, NextCall, Ran, Reply, ReplyContext,
    Secrets, Success, wording,
};
use crate::contract::Failure;
use crate::sync::lock;

/// Work in progress that can be looked at from another thread, such as a batch.
pub(crate) trait Partial: Send + Sync {
    /// What there is to show, now that the call ends with `failure`.
    fn recover(&self, context: &ReplyContext, failure: &Failure) -> Option<Recovered>;

    /// Whether what it recovers is an account, which can be had while the work goes on.
    fn is_account(&self) -> bool {
        true
    }

    fn precedence(&self) -> Precedence {
        Precedence::Latest
    }
}

/// What a partial keeps its place against. A batch alone knows what became of each item.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Precedence {
    /// Nothing: the latest partial is shown.
    Latest,
    /// A value from `Context::partial`. This is a batch that is done, and that the body still has.
    OverValues,
    /// Another batch too. This is one that has items to go.
    OverAll,
}

pub(crate) enum Recovered {
    /// Enough for a success that says that it is not complete.
    Success(Box<Success>),
    Account(Account),
}

/// What was done, to go with a failure.
#[derive(Clone, Debug)]
pub(crate) struct Account {
    json: JsonText,
    /// Their pointers start at the facts of the error.
    integers: LargeIntegers,
    /// Set if it is cut, and the tool has `store`.
    pub(super) rest: Option<PartialRest>,
    /// For a batch, the call for those of its items that are worth sending again.
    pub(super) to_resend: Option<Box<NextCall>>,
}

impl Account {
    const POINTER: &str = "/partial";

    pub(super) fn new(json: JsonText, integers: &LargeIntegers) -> Self {
        Self { json, integers: integers.under(Self::POINTER), rest: None, to_resend: None }
    }

    /// For the library's own values.
    pub(super) fn of(value: &(impl Serialize + ?Sized)) -> Self {
        Self::new(JsonText::of(value), &LargeIntegers::default())
    }

    /// What the model reads. An error is only text, so no client rounds the integers in it.
    pub(super) fn to_lines(&self) -> String {
        wording::partial_line(self.json.as_str()) + self.note_on_integers()
    }

    pub(super) fn add_to(&self, facts: &mut Map<String, Value>) {
        facts.insert("partial".into(), self.json.to_value().unwrap_or_default());
        if let Some(integers) = self.integers.to_object().and_then(Object::into_value) {
            facts.insert(EXACT_INTEGERS.into(), integers);
        }
    }

    fn note_on_integers(&self) -> &'static str {
        if self.integers.is_empty() { "" } else { wording::LARGE_INTEGERS_IN_PARTIAL }
    }

    fn redact(mut self, secrets: &Secrets) -> Self {
        if !secrets.is_empty() && !self.integers.is_empty() {
            let mut value = self.json.to_value().unwrap_or_default();
            self.integers.restore(Self::POINTER, &mut value);
            self.json = JsonText::of(&value);
            self.integers.remove_secrets(secrets);
        }
        Self { json: secrets.redact_json(self.json), ..self }
    }
}

impl Measured for Account {
    fn size(&self) -> usize {
        self.json.size() + self.note_on_integers().len()
    }
}

impl Partial for Account {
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
        let account = Arc::new(self.account_of(value));
        let mut slot = lock(&self.partial);
        if slot.as_ref().is_none_or(|held| held.precedence() == Precedence::Latest) {
            *slot = Some(account);
        }
    }

    /// Makes `batch` the partial, unless another is under way.
    pub(crate) fn offer_batch(&self, batch: Arc<dyn Partial>) -> bool {
        let mut slot = lock(&self.partial);
        let is_free = slot.as_ref().is_none_or(|held| held.precedence() != Precedence::OverAll);
        if is_free {
            *slot = Some(batch);
        }
        is_free
    }

    /// Keeps `value` as the partial, unless the body has left one.
    pub(crate) fn offer_partial_value(&self, value: &impl Serialize) {
        let account = self.account_of(value);
        lock(&self.partial).get_or_insert_with(|| Arc::new(account));
    }

    /// Offers the data of a success that came too late to count as one.
    pub(crate) fn offer_late_success(&self, mut success: Success) {
        let mut whole = success.overflow.take().map(|overflow| overflow.into_whole());
        if let Some(whole) = &mut whole {
            whole.text = self.secrets.redact(&whole.text).into_owned();
        }
        let rest = success.wants_keeping().then_some(PartialRest { whole, offset: 0 });
        let integers = success.integers.clone();
        if let Some(mut data) = success.into_authors_data() {
            integers.restore("/value", &mut data);
            integers.restore("/items", &mut data);
            let mut account = self.account_of(&data);
            account.rest = rest.or(account.rest);
            lock(&self.partial).get_or_insert_with(|| Arc::new(account));
        }
    }

    /// The reply for a call that ends with `failure`. It is a success if the partial is enough for one.
    pub(crate) fn best_reply(&self, failure: Failure, ran: Ran) -> Reply {
        let account = match self.recover(&failure) {
            Some(Recovered::Success(success)) => return Reply::Success(success),
            Some(Recovered::Account(account)) => Some(account.redact(&self.secrets)),
            None => None,
        };
        if self.contract.store.is_some() {
            return kept::error_reply(failure, ran, account, self).into();
        }
        self.error_with(failure, ran, account)
    }

    /// The reply for `failure` while the work goes on, with an account of it so far. It is never a
    /// success, and keeps nothing: the work's own reply is yet to come.
    pub(crate) fn error_reply(&self, failure: Failure, ran: Ran) -> Reply {
        let has_account = lock(&self.partial).as_ref().is_some_and(|partial| partial.is_account());
        let mut account = None;
        if has_account && let Some(Recovered::Account(so_far)) = self.recover(&failure) {
            account = Some(Account { rest: None, ..so_far }.redact(&self.secrets));
        }
        self.error_with(failure, ran, account)
    }

    fn error_with(&self, failure: Failure, ran: Ran, account: Option<Account>) -> Reply {
        ErrorReply::within(failure, ran, account, Some(&self.sent), self.budget()).into()
    }

    pub(super) fn budget(&self) -> Budget {
        Budget { max_bytes: self.max_bytes, keep: self.contract.keep, encoding: self.encoding() }
    }

    fn recover(&self, failure: &Failure) -> Option<Recovered> {
        let partial = lock(&self.partial).clone()?;
        // This runs the author's `Serialize`, which may be the very thing that panicked.
        catch_unwind(AssertUnwindSafe(|| partial.recover(self, failure))).ok()?
    }

    fn account_of(&self, value: &dyn Encode) -> Account {
        let too_large = || (Account::of(wording::PARTIAL_TOO_LARGE), true);
        let fitting = self.secrets.out_of_texts(|| self.fitting_account_of(value));
        let (mut account, is_cut) = fitting.unwrap_or_else(too_large);
        if is_cut && self.contract.store.is_some() {
            let whole = Lines::whole_of(value, self.contract, &self.secrets);
            account.rest = Some(PartialRest { whole, offset: 0 });
        }
        account
    }

    /// With whether its texts are shortened.
    fn fitting_account_of(&self, value: &dyn Encode) -> Option<(Account, bool)> {
        let room = self.room_for_a_partial();
        let mut items = Items::new(room, self.contract.keep, 0);
        if items.push(value).ok()? != Pushed::Kept {
            return None;
        }
        let integers = items.large_integers(|_| String::new());
        let account = |json| Account::new(JsonText::new(json), &integers);
        let written = items.write(room, |_| account(String::new()).size()).ok()??;
        Some((account(written.json), written.is_shortened))
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;
    use crate::contract::{Contract, OutputKind, Window};
    use crate::output::{Json, ReturnedKind, ToolOutput};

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
    fn a_success_that_came_too_late_keeps_the_digits_of_a_wide_integer() {
        let context = ReplyContext::example(&VALUE, Window::default());
        let ReturnedKind::Value(shape) = Json::ERASE(Json((u64::MAX, u128::MAX))).0 else {
            panic!("a `Json` is a value");
        };
        context.offer_late_success(shape(&context).unwrap());
        assert_eq!(partial_of(&context), json!([u64::MAX, u128::MAX.to_string()]));
    }

    #[test]
    fn a_partial_that_cannot_be_cut_says_so() {
        let context = ReplyContext::example(&VALUE, Window::default());
        context.set_partial_value(&"x".repeat(1_000));
        assert_eq!(partial_of(&context), "too large to show");
    }
}

//! What to do after a reply: a last sentence for the model, and the same call for programs.

mod after_error;
mod sent;
mod wording;

use serde_json::{Map, Value, json};

pub(super) use self::after_error::{after_error, is_short_wait};
pub(crate) use self::sent::SentCall;
pub(super) use self::wording::Reason;
use super::Success;
use super::kept::RESULT_ID;

/// The name of the member that has the sentence.
pub(super) const NEXT: &str = "next";

/// How long a model is told to wait for a task, which is less than any client waits for a reply.
pub(crate) const TASK_WAIT_SECONDS: u64 = 30;

#[derive(Clone, Debug, Default)]
pub(crate) struct Next {
    /// `None` if there is nothing to say, or no room to say it.
    pub sentence: Option<String>,
    /// What goes in `_meta["failure-first/next"]`. `None` if the call is the model's to work out.
    pub call: Option<Value>,
}

/// A call that the library knows to be the way on.
#[derive(Clone, Debug)]
pub(crate) struct NextCall {
    tool: String,
    /// All of its arguments, if they are known.
    arguments: Option<Map<String, Value>>,
    /// Those that differ from the last call's. `None` if it is no repeat of that call.
    changes: Option<Map<String, Value>>,
}

impl Next {
    /// The sentence for `call` takes at most a third of a reply of `max_bytes`. It has all of the
    /// arguments if they fit, and else those that change.
    pub(super) fn new(call: &NextCall, reason: Reason, max_bytes: usize) -> Self {
        let whole = call.arguments.iter().map(wording::arguments);
        let changes = call.changes.iter().map(wording::changed_arguments);
        let mut sentences =
            whole.chain(changes).map(|arguments| wording::call(reason, &call.tool, &arguments));
        let sentence = sentences.find(|sentence| wording::fits(sentence, max_bytes / 3));
        Self { sentence, call: Some(call.to_json()) }
    }

    /// For programs alone, where the notice tells the model.
    pub(crate) fn unsaid(call: &NextCall) -> Self {
        Self { sentence: None, call: Some(call.to_json()) }
    }
}

impl NextCall {
    pub(crate) fn task_status(id: &str) -> Self {
        Self::of(
            "task_status",
            [("task_id", id.into()), ("wait_seconds", TASK_WAIT_SECONDS.into())],
        )
    }

    /// `find` is the text of a search that goes on.
    pub(super) fn read_result(id: &str, offset: u64, find: Option<&str>) -> Self {
        let place = [(RESULT_ID, id.into()), ("offset", offset.into())];
        Self::of("read_result", place.into_iter().chain(find.map(|text| ("find", text.into()))))
    }

    fn enable_tools(group: &str) -> Self {
        Self::of("enable_tools", [("group", group.into())])
    }

    fn of<'a>(tool: &str, arguments: impl IntoIterator<Item = (&'a str, Value)>) -> Self {
        let arguments = arguments.into_iter().map(|(name, value)| (name.to_owned(), value));
        Self { tool: tool.to_owned(), arguments: Some(arguments.collect()), changes: None }
    }

    fn to_json(&self) -> Value {
        match &self.arguments {
            Some(arguments) => json!({"name": self.tool, "arguments": arguments}),
            None => json!({"name": self.tool, "changed_arguments": self.changes}),
        }
    }
}

impl Success {
    /// With `call`, if there is one, as the way on. The caller sees to it that the sentence fits.
    pub(super) fn then(self, call: Option<NextCall>, reason: Reason, max_bytes: usize) -> Self {
        match call {
            Some(call) => Self { next: Next::new(&call, reason, max_bytes), ..self },
            None => self,
        }
    }

    /// How many bytes its text must lose to fit `max_bytes`. If that would leave less text than
    /// the sentence is long, the sentence goes instead.
    pub(super) fn excess_over(&mut self, max_bytes: usize) -> usize {
        let excess = self.len().saturating_sub(max_bytes);
        let left = self.authors_text().len().saturating_sub(excess);
        if excess > 0 && self.next.sentence.take_if(|sentence| left < sentence.len()).is_some() {
            return self.len().saturating_sub(max_bytes);
        }
        excess
    }

    /// Like [`then`](Self::then), for a reply whose data must not make way for the sentence.
    pub(super) fn then_if_room(
        self,
        call: Option<NextCall>,
        reason: Reason,
        max_bytes: usize,
    ) -> Self {
        let mut success = self.then(call, reason, max_bytes);
        let sentence = success.next.sentence.take();
        success.say_if_room(sentence, max_bytes);
        success
    }

    pub(super) fn say_if_room(&mut self, sentence: Option<String>, max_bytes: usize) {
        self.next.sentence = sentence;
        if self.next.sentence.is_some() && self.len() > max_bytes {
            self.next.sentence = None;
        }
    }
}

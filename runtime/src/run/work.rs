//! What a body and those who wait for it share.

use std::cell::RefCell;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};
use serde_json::Value;
use tokio::sync::Notify;

use super::Client;
use crate::caller::Caller;
use crate::contract::Contract;
use crate::failure::{Code, Failure};
use crate::output::{Frame, Recovered, account};
use crate::reply::{Ran, Reply, disclose};
use crate::secrets::Secrets;
use crate::{lock, wording};

#[derive(Default)]
pub(crate) struct Work {
    pub tool: Arc<str>,
    pub caller: Caller,
    pub client: Option<Arc<dyn Client>>,
    frame: OnceLock<Arc<Frame>>,
    deadline: OnceLock<Instant>,
    stop: OnceLock<Stop>,
    stop_asked: Notify,
    has_noticed_stop: AtomicBool,
    /// With whether it is only the count of a batch, which gives way to the author's own.
    progress: Mutex<Option<(Progress, bool)>>,
    pub progress_changed: Notify,
    children: AtomicUsize,
    child_gone: Notify,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Stop {
    Deadline,
    Requested,
    Shutdown,
    /// The body is over, so whatever it started should stop too.
    Ended,
}

impl Stop {
    pub(crate) fn failure(self, contract: &Contract) -> Failure {
        match self {
            Self::Deadline => wording::timed_out(contract.time_limit()),
            Self::Requested | Self::Ended => wording::cancelled(),
            Self::Shutdown => wording::stopped_at_shutdown(),
        }
    }
}

/// Part of version 1 of a stored task.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Progress {
    pub done: u64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub total: Option<u64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
}

thread_local! {
    static CURRENT: RefCell<Option<Arc<Work>>> = const { RefCell::new(None) };
}

/// The work whose body is running on this thread.
pub(crate) fn current() -> Option<Arc<Work>> {
    CURRENT.try_with(|current| current.borrow().clone()).ok().flatten()
}

/// Never returns once the current work has been asked to stop, so that it is dropped here.
pub(crate) async fn yield_if_stopped() {
    let is_stopping = |work: &Arc<Work>| work.stop_reason().is_some();
    if CURRENT.with_borrow(|current| current.as_ref().is_some_and(is_stopping)) {
        std::future::pending().await
    }
}

pub(super) struct Entered(Option<Arc<Work>>);

impl Drop for Entered {
    fn drop(&mut self) {
        CURRENT.set(self.0.take());
    }
}

/// A process that the work is not over without.
pub(crate) struct Child(pub Arc<Work>);

impl Drop for Child {
    fn drop(&mut self) {
        self.0.children.fetch_sub(1, SeqCst);
        self.0.child_gone.notify_waiters();
    }
}

impl Work {
    pub(crate) fn new(tool: Arc<str>, caller: Caller, client: Arc<dyn Client>) -> Self {
        Self { tool, caller, client: Some(client), ..Self::default() }
    }

    pub(super) fn enter(self: &Arc<Self>) -> Entered {
        Entered(CURRENT.replace(Some(self.clone())))
    }

    /// `None` until the arguments are checked, and in a function that is called directly.
    pub(crate) fn frame(&self) -> Option<&Arc<Frame>> {
        self.frame.get()
    }

    pub(crate) fn set_frame(&self, frame: Arc<Frame>) {
        _ = self.frame.set(frame);
    }

    pub(super) fn begin(&self, limit: Duration) {
        _ = self.deadline.set(Instant::now() + limit);
    }

    pub(crate) fn deadline(&self) -> Option<Instant> {
        self.deadline.get().copied()
    }

    /// The first reason stands, and is returned.
    pub(crate) fn stop(&self, reason: Stop) -> Stop {
        if self.stop.get().is_none() && self.stop.set(reason).is_ok() {
            self.stop_asked.notify_waiters();
        }
        self.stop_reason().unwrap_or(reason)
    }

    pub(crate) fn stop_reason(&self) -> Option<Stop> {
        self.stop.get().copied()
    }

    /// Whether it was asked to stop before its body was over.
    pub(crate) fn is_stopping(&self) -> bool {
        self.stop_reason().is_some_and(|stop| stop != Stop::Ended)
    }

    pub(crate) fn has_client_left(&self) -> bool {
        self.client.as_ref().is_some_and(|client| client.left().is_cancelled())
    }

    pub(crate) async fn stopped(&self) {
        let asked = self.stop_asked.notified();
        if self.stop_reason().is_none() {
            asked.await;
        }
    }

    /// Whether the work should stop, asked on behalf of a body that will act on the answer.
    pub(crate) fn notice_stop(&self) -> bool {
        let is_stopping = self.stop_reason().is_some();
        if is_stopping {
            self.has_noticed_stop.store(true, SeqCst);
        }
        is_stopping
    }

    pub(super) fn has_noticed_stop(&self) -> bool {
        self.has_noticed_stop.load(SeqCst)
    }

    pub(crate) fn progress(&self) -> Option<Progress> {
        lock(&self.progress).as_ref().map(|(progress, _)| progress.clone())
    }

    pub(crate) fn set_progress(&self, progress: Progress) {
        *lock(&self.progress) = Some((progress, false));
        self.progress_changed.notify_waiters();
    }

    pub(crate) fn count_progress(&self, done: u64, total: u64) {
        if let slot @ (None | Some((_, true))) = &mut *lock(&self.progress) {
            *slot = Some((Progress { done, total: Some(total), message: None }, true));
            self.progress_changed.notify_waiters();
        }
    }

    pub(crate) fn child(self: &Arc<Self>) -> Child {
        self.children.fetch_add(1, SeqCst);
        Child(self.clone())
    }

    pub(super) async fn children_gone(&self) {
        while self.children.load(SeqCst) > 0 {
            let gone = self.child_gone.notified();
            if self.children.load(SeqCst) > 0 {
                gone.await;
            }
        }
    }

    pub(crate) fn disclose(&self, failure: Failure) -> Failure {
        let none = Secrets::default();
        disclose(failure, &self.tool, self.frame().map_or(&none, |frame| &frame.secrets))
    }

    /// Keeps `value` to show with a failure, unless the body has left something better.
    pub(crate) fn offer_partial(&self, value: &impl Serialize) {
        if let Some(frame) = self.frame() {
            let json = account(value, frame);
            lock(&frame.remains).get_or_insert_with(|| Arc::new(json));
        }
    }

    /// Keeps the data of a success that came too late to be one.
    pub(super) fn keep_as_partial(&self, reply: Option<Reply>) {
        let envelope = reply.and_then(|reply| serde_json::from_str::<Value>(&reply.text).ok());
        let data =
            envelope.as_ref().and_then(|it| it.get("value").or(it.get("items")).or(it.get("text")));
        if let Some(data) = data.filter(|data| !data.is_null()) {
            self.offer_partial(data);
        }
    }

    /// The reply for `failure`, with whatever the body has left to show.
    pub(crate) fn conclude(&self, failure: Failure, ran: Ran) -> Reply {
        // The library's own words for a stop are not searched for secrets, lest a short one mangle them.
        let is_own = failure.0.task_id.is_some() || failure.code() == Code::TimeoutCancelled;
        self.with_remains(&if is_own { failure } else { self.disclose(failure) }, ran, true)
    }

    /// The reply for work that goes on: an account so far, but never a success in its place.
    pub(crate) fn still_running(&self, failure: Failure, ran: Ran) -> Reply {
        self.with_remains(&failure, ran, false)
    }

    fn with_remains(&self, failure: &Failure, ran: Ran, may_succeed: bool) -> Reply {
        let recovered = self.frame().and_then(|frame| {
            let remains = lock(&frame.remains).clone()?;
            // This runs the author's `Serialize`, which may be the very thing that panicked.
            let recover = std::panic::AssertUnwindSafe(|| remains.recover(frame, failure));
            Some((std::panic::catch_unwind(recover).ok()??, &frame.secrets))
        });
        match recovered {
            Some((Recovered::Reply(reply), _)) if may_succeed => reply,
            Some((Recovered::Account(mut text), secrets)) => {
                let mut json = serde_json::from_str(&text).unwrap_or_default();
                if !secrets.is_empty() {
                    secrets.hide_in(&mut json);
                    text = json.to_string();
                }
                Reply::failure(failure, ran, Some((text, json)))
            }
            _ => Reply::failure(failure, ran, None),
        }
    }
}

//! Asking work to stop. Nothing here stops it: the body is dropped at an `.await`, or looks for itself.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::time::Instant;

use tokio::sync::Notify;
use tokio_util::sync::CancellationToken;

use super::Role;
use super::wording::{self, Stopped};
use crate::contract::{Contract, Failure};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum StopReason {
    Deadline,
    /// The client, `task_cancel` or the body itself asked.
    Requested,
    Shutdown,
    /// The body is over, so whatever it started should stop too.
    BodyEnded,
}

impl StopReason {
    /// What the reply says of work that stopped for this reason.
    pub(super) fn failure(self, contract: &Contract, how: Stopped) -> Failure {
        match self {
            Self::Deadline => wording::timed_out(contract, how),
            Self::Requested | Self::BodyEnded => wording::cancelled(how),
            Self::Shutdown => wording::stopped_at_shutdown(contract, how),
        }
    }
}

/// What a body returns when it sees that it should stop.
pub(crate) fn gave_up() -> Failure {
    let mut failure = wording::cancelled(Stopped::Wholly);
    failure.inner.is_stop = true;
    failure
}

/// Whether one call's work should stop, and why.
#[derive(Default)]
pub(crate) struct StopSignal {
    reason: OnceLock<StopReason>,
    asked: Notify,
    is_seen_by_body: AtomicBool,
    is_seen_by_helper: AtomicBool,
    /// For a body that hears of a stop as rmcp's tools do.
    token: OnceLock<CancellationToken>,
    /// When it will be raised at the latest. Set when the work starts.
    pub deadline: OnceLock<Instant>,
}

impl StopSignal {
    /// Raises the signal. The first reason stands, and is returned.
    pub(crate) fn ask(&self, reason: StopReason) -> StopReason {
        if self.reason.get().is_none() && self.reason.set(reason).is_ok() {
            self.asked.notify_waiters();
            if let Some(token) = self.token.get() {
                // Nothing shows whether a body has looked at its token, so it is taken to have.
                self.is_seen_by_body.fetch_or(reason != StopReason::BodyEnded, SeqCst);
                token.cancel();
            }
        }
        self.reason.get().copied().unwrap_or(reason)
    }

    /// A token that is cancelled when the signal is raised. Ask for it before the work starts.
    pub(crate) fn token(&self) -> CancellationToken {
        self.token.get_or_init(CancellationToken::new).child_token()
    }

    pub(crate) fn is_asked(&self) -> bool {
        self.reason.get().is_some()
    }

    /// Whether the work was asked to stop before its body was over.
    pub(crate) fn is_cut_short(&self) -> bool {
        self.reason.get().is_some_and(|reason| *reason != StopReason::BodyEnded)
    }

    pub(crate) async fn asked(&self) {
        let asked = self.asked.notified();
        if !self.is_asked() {
            asked.await;
        }
    }

    /// [`is_asked`](Self::is_asked), for code that will act on the answer. After a yes, what the
    /// body returns may be only a part of the result.
    pub(crate) fn tell(&self, role: Role) -> bool {
        let is_asked = self.is_asked();
        if is_asked {
            self.seen_flag(role).store(true, SeqCst);
        }
        is_asked
    }

    pub(super) fn is_seen_by(&self, role: Role) -> bool {
        self.seen_flag(role).load(SeqCst)
    }

    fn seen_flag(&self, role: Role) -> &AtomicBool {
        match role {
            Role::Body => &self.is_seen_by_body,
            Role::Helper => &self.is_seen_by_helper,
        }
    }
}

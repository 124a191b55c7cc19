//! A *trial* is one call of one tool, on a copy of the server that is made for it.
//!
//! So no trial meets another's rate, breaker or task, and each has a deadline of its own.

mod harness;
mod log;
mod runtimes;
mod stand_in;

use std::time::Duration;

use failure_first::__private::STOP_GRACE;
use failure_first::Code;
use failure_first::testing::Reply;
use serde_json::Value;

pub(crate) use self::harness::{Harness, Identity};
pub(crate) use self::log::Log;
pub(crate) use self::stand_in::{Step, Steps};

/// How long the runtime gives work to stop.
pub(crate) const GRACE: Duration = STOP_GRACE;

/// What a panic says if it comes from a lock that another panic has poisoned.
pub(crate) const POISONED: &str = "PoisonError";

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Plan {
    /// The arguments are checked, and the body does not run.
    Check,
    /// The body runs, with a deadline no later than this.
    Run(Duration),
    /// The body runs, and is told to stop.
    Stop(Signal, Moment),
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Signal {
    Deadline,
    Cancel,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Moment {
    /// Just before the body's first line.
    Start,
    After(Duration),
    /// When the body has waited at an `.await` this many times. It is held there.
    Wait(usize),
}

pub(crate) struct Trial {
    pub arguments: Value,
    pub plan: Plan,
    /// For a task, the last word on it. A protocol error is an error without a code.
    pub reply: Reply,
    pub steps: Steps,
    /// What was logged meanwhile.
    pub log: String,
    /// Whether a task or a blocking closure that the body started outlived its stop.
    pub has_left_work: bool,
}

impl Trial {
    pub(crate) fn is(&self, code: Code) -> bool {
        self.reply.code() == Some(code.as_str())
    }

    /// [`is`](Self::is), or a `Lazy` that this ended early, and that has replied with what it had.
    pub(crate) fn met(&self, code: Code) -> bool {
        let notice = self.reply.json()["notice"].as_str().unwrap_or_default();
        self.is(code) || notice.contains(&format!(" {code}: "))
    }

    pub(crate) fn is_success(&self) -> bool {
        self.plan != Plan::Check && !self.reply.is_error() && !is_working(&self.reply)
    }

    pub(crate) fn is_invalid(&self) -> bool {
        self.reply.failure()["stage"] == "validation"
    }

    /// Whether the caller was refused, or the policy hides the tool, which is a protocol error.
    pub(crate) fn is_shut_out(&self) -> bool {
        self.is(Code::ExecDenied) || (self.reply.is_error() && self.reply.code().is_none())
    }

    pub(crate) fn has_stopped(&self) -> bool {
        self.met(Code::TimeoutCancelled) || self.met(Code::TaskCancelled)
    }

    pub(crate) fn is_still_running(&self) -> bool {
        self.met(Code::TimeoutStillRunning) || is_working(&self.reply)
    }

    /// Whether the deadline or a cancel came before the work had ended by itself.
    pub(crate) fn is_cut_short(&self) -> bool {
        self.has_stopped() || self.is_still_running()
    }

    pub(crate) fn faults(&self) -> &[Value] {
        self.reply.failure()["faults"].as_array().map_or(&[], Vec::as_slice)
    }

    pub(crate) fn first_line(&self) -> &str {
        self.reply.text().lines().next().unwrap_or_default()
    }
}

/// The id of the task, if the reply says that one is at work.
fn working_task(reply: &Reply) -> Option<&str> {
    if reply.code() == Some(Code::TimeoutStillRunning.as_str()) {
        return reply.failure()["task_id"].as_str();
    }
    reply.json()["task_id"].as_str()
}

fn is_working(reply: &Reply) -> bool {
    working_task(reply).is_some()
}

#[cfg(test)]
impl Trial {
    pub(crate) fn answered(result: rmcp::model::CallToolResult) -> Self {
        Self {
            arguments: Value::Null,
            plan: Plan::Run(GRACE),
            reply: result.into(),
            steps: Steps::default(),
            log: String::new(),
            has_left_work: false,
        }
    }
}

//! What is said about work that runs long.

use std::time::Duration;

use crate::contract::text::{count, duration};
use crate::contract::{Code, Failure};
use crate::output::{Ran, TASK_WAIT_SECONDS};

pub(super) fn working(id: &str, is_stopping: bool) -> String {
    let state =
        if is_stopping { "was told to stop, but is still running" } else { "is still running" };
    format!("The work {state}. There is no result yet. {}", ask_about(id))
}

pub(super) fn ended(id: &str) -> String {
    format!("The work has ended. Call task_status with task_id \"{id}\" for the result.")
}

pub(super) fn continues(after: Duration, id: &str) -> Failure {
    let cause = format!("the work did not finish within {}, and continues", duration(after));
    Failure::new(Code::TimeoutStillRunning, cause, wait_for(id)).of_task(Some(id))
}

pub(super) fn would_not_stop(id: Option<&str>, ran: Ran) -> Failure {
    let remedy = match id {
        Some(id) => wait_for(id),
        None if ran == Ran::ReadOnly => "Do not start it again yet. Wait, then retry.".into(),
        None => "Do not start it again yet. Wait, then check whether it took effect.".into(),
    };
    let cause = "the work was told to stop, but has not stopped yet";
    Failure::new(Code::TimeoutStillRunning, cause, remedy).of_task(id)
}

fn wait_for(id: &str) -> String {
    format!("Do not start it again. {}", ask_about(id))
}

fn ask_about(id: &str) -> String {
    format!("Call task_status with task_id \"{id}\" and wait_seconds {TASK_WAIT_SECONDS}.")
}

pub(super) fn lost(id: &str, ran: Ran) -> Failure {
    let remedy = if ran == Ran::ReadOnly {
        "Start it again."
    } else {
        "Check whether it took effect, then start it again if it did not."
    };
    let cause = "the server that ran the task is gone, so its outcome is unknown";
    Failure::new(Code::TaskLost, cause, remedy).of_task(Some(id))
}

pub(crate) fn unknown_task() -> Failure {
    Failure::not_found(
        "there is no such task: the id is wrong, has expired, or is another caller's",
        "Check the task_id. If it is right, check whether the work took effect before you start it again.",
    )
}

pub(crate) fn unknown_result() -> Failure {
    Failure::not_found(
        "there is no such result: the id is wrong, has expired, or is another caller's",
        "Check the result_id. If it is right, the result is gone: call its tool again only if that is safe to repeat.",
    )
}

pub(super) fn result_unreadable() -> Failure {
    Failure::unavailable(
        "the result is stored in a format that this server does not know",
        "Retry once every replica of the server is upgraded.",
    )
}

pub(super) fn too_many_tasks(capacity: usize, wait: Option<Duration>) -> Failure {
    let cause = format!(
        "the server is at its limit of {capacity} tasks that run or whose results nobody has fetched"
    );
    let remedy = "If you have tasks, get their results with task_status, which makes room. Or else wait, then retry.";
    no_slot(cause, remedy, wait)
}

pub(super) fn too_many_own_tasks(share: usize, wait: Option<Duration>) -> Failure {
    let cause = format!(
        "you are at your limit of {} that run or whose results you have not fetched",
        count(share, "task"),
    );
    no_slot(
        cause,
        "Get their results with task_status, which makes room. Or else wait, then retry.",
        wait,
    )
}

/// `wait` is the time until a result expires. Without one, all slots hold running work, which may
/// end at any moment, and the wait only paces the retries.
fn no_slot(cause: String, remedy: &str, wait: Option<Duration>) -> Failure {
    Failure::new(Code::ExecBusy, cause, remedy).retry_after(wait.unwrap_or(Duration::from_secs(10)))
}

#[cfg(feature = "redis")]
pub(super) fn no_memory_for_tasks() -> Failure {
    Failure::unavailable(
        "the task store is out of memory, and takes no new tasks",
        "Retry later. If it lasts, tell the user.",
    )
}

#[cfg(feature = "redis")]
pub(super) fn store_down() -> Failure {
    store_unusable("the task store cannot be reached")
}

#[cfg(feature = "redis")]
pub(super) fn store_refuses() -> Failure {
    store_unusable("the task store refused the server's request")
}

#[cfg(feature = "redis")]
pub(super) fn store_out_of_memory() -> Failure {
    store_unusable("the task store is out of memory")
}

#[cfg(feature = "redis")]
fn store_unusable(cause: &str) -> Failure {
    Failure::unavailable(cause, "Wait, then retry.").retry_after(Duration::from_secs(2))
}

#[cfg(feature = "redis")]
pub(super) fn record_unreadable() -> Failure {
    Failure::unavailable(
        "the task is stored in a format that this server does not know",
        "Retry once every replica of the server is upgraded.",
    )
}

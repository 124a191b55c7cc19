//! What is known about one task.

use std::time::UNIX_EPOCH;

use super::{Job, wording};
use crate::output::{Data, Next, NextCall, Progress, Ran, Reply, Success, TaskStatus};

#[derive(Clone)]
pub(crate) struct Record {
    pub id: String,
    pub owner: String,
    pub tool: String,
    /// What may be said of its effects if it is lost.
    pub ran: Ran,
    /// In milliseconds since 1970.
    pub created: u64,
    pub updated: u64,
    pub progress: Option<Progress>,
    pub is_stopping: bool,
    /// Set once, when the task ends or is found lost.
    pub reply: Option<Reply>,
    /// The key under which retries find it. It is kept here for a store that has lost its data.
    #[cfg(feature = "redis")]
    pub join_key: Option<String>,
}

impl Record {
    pub(super) fn new(job: &Job<'_>) -> Self {
        Self {
            id: uuid::Uuid::new_v4().simple().to_string(),
            owner: job.caller.owner(),
            tool: job.tool.to_owned(),
            ran: Ran::of(job.contract),
            created: now(),
            updated: now(),
            progress: None,
            is_stopping: false,
            reply: None,
            #[cfg(feature = "redis")]
            join_key: None,
        }
    }

    /// The success that stands for the task, and tells the model how to get its result.
    pub(super) fn handle(&self) -> Success {
        let (status, notice) = match self.reply {
            None => (TaskStatus::Working, wording::working(&self.id, self.is_stopping)),
            Some(_) => (TaskStatus::Completed, wording::ended(&self.id)),
        };
        let data = Data::Task { id: self.id.clone(), status, progress: self.progress.clone() };
        // A model that has started work in the background is not ordered to wait for it.
        let next = Next::unsaid(&NextCall::task_status(&self.id));
        Success { next, ..Success::new(Some(notice), data) }
    }

    /// The reply of a task whose outcome nobody knows.
    pub(super) fn lost(&self) -> Reply {
        Reply::error(wording::lost(&self.id, self.ran), self.ran)
    }
}

/// In milliseconds since 1970.
pub(super) fn now() -> u64 {
    UNIX_EPOCH.elapsed().map_or(0, |since| since.as_millis() as u64)
}

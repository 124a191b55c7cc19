//! What a call needs from the client that made it, whatever the protocol.

use std::any::Any;

use futures::future::BoxFuture;
use tokio_util::sync::CancellationToken;

use super::CallIdentity;
use crate::contract::Failure;

pub(crate) trait Client: Send + Sync {
    /// Fires when the client cancels the call or leaves, and after the reply.
    fn left(&self) -> &CancellationToken;

    fn wants_progress(&self) -> bool;

    fn send_progress(&self, report: ProgressReport) -> BoxFuture<'_, ()>;

    /// Whether it follows a task through the protocol, and not through `task_status`.
    fn takes_native_tasks(&self) -> bool;

    /// Asks the user whether the call may run. An answer counts only for just that call.
    fn confirm(&self, question: String, call: CallIdentity) -> BoxFuture<'_, Confirmation>;

    /// The protocol's own view of the request, which only the layer that made it can read.
    fn protocol_context(&self) -> &dyn Any;
}

/// One progress notification.
#[derive(Debug, PartialEq)]
pub(crate) struct ProgressReport {
    /// Larger than in the one before. Its whole part is what the work has done.
    pub progress: f64,
    pub total: Option<u64>,
    pub message: Option<String>,
}

pub(crate) struct Question {
    pub text: String,
    /// Comes back with the answer, so that it counts only for the arguments that the user saw.
    pub state: String,
}

pub(crate) enum Confirmation {
    Given,
    Refused(Failure),
    /// The client asks its user after this reply, and then calls again with the answer.
    Pending(Question),
}

//! What an operator learns of calls: a span for each, a record for the observers, and metrics.
//!
//! Nothing that a caller chose is a name or a label here. A tool's name is one that the server
//! has, and a field's is its [declared path](crate::input::declared_path).

#[cfg(feature = "opentelemetry")]
pub(crate) mod metrics;
mod outcome;
mod record;
pub(crate) mod span;

use std::time::Duration;

pub(crate) use self::outcome::{Outcome, Status};
pub use self::record::CallRecord;
use crate::output::Reply;
use crate::work::{Work, log};

/// The value of `mcp.method.name`, which also starts the name of a span.
const METHOD: &str = "tools/call";

/// The value of `gen_ai.operation.name`.
const OPERATION: &str = "execute_tool";

/// How a request came.
#[derive(Clone, Copy)]
pub(crate) struct Channel {
    /// `None` for a revision of the protocol that we do not know.
    pub revision: Option<&'static str>,
    /// OpenTelemetry's `network.transport`. `None` on a transport of the author's own.
    pub transport: Option<&'static str>,
}

/// Reports work that has ended after its call was answered. Call it in the span of that call.
pub(crate) fn work_ended(work: &Work, reply: &Reply, duration: Duration) {
    let parameters = work.reply_context().map(|context| context.contract.parameters);
    let outcome = Outcome::of(reply, parameters);
    span::note_work_ended(&outcome);
    log::ended(&work.tool, reply.code(), outcome.is_cut, duration);
    #[cfg(feature = "opentelemetry")]
    metrics::work_ended(&work.tool, &outcome, duration);
}

//! What an observer is told of a call.

use std::sync::Arc;
use std::time::Duration;

use super::Outcome;
use crate::contract::Code;
use crate::work::Caller;

/// One call of a tool, as an [observer](crate::Server::with_observer) sees it. It holds no
/// argument value, and no name that a caller made up.
///
/// A field is named by its path in the tool's declaration: `filter.since`, with `[]` for any item
/// of a list and `*` for any key of a map, as in `items[].labels.*`. A key that is not declared is
/// named by the object that it is in. The empty path stands for the arguments as a whole.
#[derive(Clone, Debug)]
pub struct CallRecord {
    pub(crate) tool: Option<Arc<str>>,
    pub(crate) caller: Caller,
    pub(crate) outcome: Outcome,
    pub(crate) duration: Duration,
    pub(crate) argument_bytes: Option<usize>,
    pub(crate) reply_bytes: Option<usize>,
    pub(crate) repaired: Vec<String>,
}

impl CallRecord {
    /// The tool's name, with any prefix. `None` if the server knows no tool of the name that was sent.
    pub fn tool(&self) -> Option<&str> {
        self.tool.as_deref()
    }

    /// Who made the call.
    pub fn caller(&self) -> &Caller {
        &self.caller
    }

    /// `OK`, or the [`Code`] of the reply, such as `PARAM_MISSING`.
    ///
    /// A call without a reply of this library's has `TOOL_ERROR` for a wrapped tool's `isError`,
    /// `PROTOCOL_ERROR` for a JSON-RPC error, or `DROPPED` if it was dropped before it was answered.
    pub fn code(&self) -> &str {
        self.outcome.status.as_str()
    }

    /// The time until the reply was ready. Work that goes on as a task takes longer.
    pub fn duration(&self) -> Duration {
        self.duration
    }

    /// The size of the arguments, as [their limit](crate::Server::with_max_argument_bytes) counts
    /// it. `None` if they were too large for the transport to parse.
    pub fn argument_bytes(&self) -> Option<usize> {
        self.argument_bytes
    }

    /// The size of the reply's text and of its media in base64. `None` if the call was answered
    /// without content: with a JSON-RPC error, a native task or a question for the user.
    pub fn reply_bytes(&self) -> Option<usize> {
        self.reply_bytes
    }

    /// Whether the reply has only a part of the result, such as a page that is not the last, or
    /// only a part of an error's details. The handle of a task is not cut.
    pub fn is_cut(&self) -> bool {
        self.outcome.is_cut
    }

    /// The fields whose slips were repaired, each once. A call with a refused field repairs none,
    /// unless it is the body that refuses it.
    pub fn repaired(&self) -> impl Iterator<Item = &str> {
        self.repaired.iter().map(String::as_str)
    }

    /// The fields that were refused, and why, each pair once.
    pub fn refused(&self) -> impl Iterator<Item = (&str, Code)> {
        self.outcome.refused.iter().map(|(path, code)| (path.as_str(), *code))
    }
}

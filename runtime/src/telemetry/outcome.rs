//! How a call ended, or the work that outlasted it.

use std::borrow::Cow;
use std::ops::RangeInclusive;

use crate::contract::{Code, Failure, Field, Stage};
use crate::input::declared_path;
use crate::output::Reply;

/// The error codes that JSON-RPC reserves, and from which MCP takes its own.
const RESERVED_CODES: RangeInclusive<i32> = -32_768..=-32_000;

#[derive(Clone, Debug)]
pub(crate) struct Outcome {
    pub status: Status,
    pub is_cut: bool,
    /// The declared path and the code of the faults in the arguments, each pair once.
    pub refused: Vec<(String, Code)>,
    /// The id under which the cause of a failure was logged.
    pub incident: Option<String>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Status {
    Ok,
    Failed(Code),
    WrappedOk,
    /// A wrapped handler's result has `isError`.
    WrappedError,
    /// A JSON-RPC error with this code.
    ProtocolError(i32),
    /// The future of the request was dropped before it had an answer.
    Dropped,
}

impl Outcome {
    /// Without the tool's `parameters`, it lists no faults.
    pub(crate) fn of(reply: &Reply, parameters: Option<&[Field]>) -> Self {
        let mut outcome = Self::from(reply.code().map_or(Status::Ok, Status::Failed));
        outcome.is_cut = reply.is_cut();
        if let Some(failure) = reply.failure()
            && let Some(parameters) = parameters
        {
            outcome.refused = refused(failure, parameters);
            outcome.incident = failure.inner.incident.clone();
        }
        outcome
    }
}

impl From<Status> for Outcome {
    fn from(status: Status) -> Self {
        Self { status, is_cut: false, refused: Vec::new(), incident: None }
    }
}

fn refused(failure: &Failure, parameters: &[Field]) -> Vec<(String, Code)> {
    let mut refused = Vec::new();
    for fault in failure.faults().filter(|fault| fault.code.stage() == Stage::Validation) {
        let path = fault.field.as_deref().map(|path| declared_path(parameters, path));
        let pair = (path.unwrap_or_default(), fault.code);
        if !refused.contains(&pair) {
            refused.push(pair);
        }
    }
    refused
}

impl Status {
    /// The `code` of the log.
    pub(crate) fn as_str(self) -> &'static str {
        match self {
            Self::Ok | Self::WrappedOk => "OK",
            Self::Failed(code) => code.as_str(),
            Self::WrappedError => "TOOL_ERROR",
            Self::ProtocolError(_) => "PROTOCOL_ERROR",
            Self::Dropped => "DROPPED",
        }
    }

    /// OpenTelemetry's `error.type`, which a success lacks.
    pub(super) fn error_type(self) -> Option<Cow<'static, str>> {
        match self {
            Self::Ok | Self::WrappedOk => None,
            Self::Failed(_) | Self::WrappedError => Some("tool_error".into()),
            Self::ProtocolError(code) if RESERVED_CODES.contains(&code) => {
                Some(code.to_string().into())
            }
            // A wrapped handler may pass on any number.
            Self::ProtocolError(_) => Some("_OTHER".into()),
            Self::Dropped => Some("dropped".into()),
        }
    }
}

//! Every public name, and the variants of the enums.
#![expect(unused_imports, reason = "importing them is the test")]

use failure_first::testing::{Client, Reply, check_boundaries};
use failure_first::{
    Access, Batch, Caller, Code, Command, CommandOutput, Context, Effect, Error, Failure, Handle,
    Http, Json, Lazy, Link, Media, OrRejected, Page, Server, TaskStore, Text, ToolFailure,
    ToolInfo, ToolInput, ToolSet, Window, failure_first_tool, toolbox, tools,
};

mod prelude {
    use failure_first::prelude::{
        Batch, Context, Failure, Json, Lazy, Link, Media, OrRejected, Page, Server, Text,
        ToolFailure, ToolInput, ToolSet, Window, failure_first_tool, toolbox, tools,
    };
}

/// The two names that are both a trait and a derive macro, at the root and in the prelude.
mod derives {
    #[derive(failure_first::ToolInput, failure_first::ToolFailure)]
    #[failure(denied, cause = "no", remedy = "Ask.")]
    struct Root {}

    #[derive(failure_first::prelude::ToolInput, failure_first::prelude::ToolFailure)]
    #[failure(denied, cause = "no", remedy = "Ask.")]
    struct Prelude {}

    fn root(_: impl failure_first::ToolInput + failure_first::ToolFailure) {}

    fn prelude(_: impl failure_first::prelude::ToolInput + failure_first::prelude::ToolFailure) {}
}

fn rmcp_is_the_same_crate(tool: failure_first::rmcp::model::Tool) -> rmcp::model::Tool {
    tool
}

fn access(access: Access) -> [Access; 3] {
    let _: bool = matches!(access, Access::Deny { .. });
    [Access::Allow, Access::Confirm, Access::Hide]
}

/// A cast shows the order of the variants, so that is public too.
#[test]
fn effects_keep_their_order() {
    let effects = [Effect::ReadOnly, Effect::Additive, Effect::Destructive];
    assert_eq!(effects.map(|effect| effect as usize), [0, 1, 2]);
}

#[test]
fn codes_keep_their_names_and_their_order() {
    let codes = [
        (Code::ParamMissing, "PARAM_MISSING"),
        (Code::ParamTypeMismatch, "PARAM_TYPE_MISMATCH"),
        (Code::ParamOutOfRange, "PARAM_OUT_OF_RANGE"),
        (Code::ParamUnknown, "PARAM_UNKNOWN"),
        (Code::ParamInvalid, "PARAM_INVALID"),
        (Code::ExecNotFound, "EXEC_NOT_FOUND"),
        (Code::ExecDenied, "EXEC_DENIED"),
        (Code::ExecRejected, "EXEC_REJECTED"),
        (Code::ExecUnavailable, "EXEC_UNAVAILABLE"),
        (Code::ExecBusy, "EXEC_BUSY"),
        (Code::ExecInternal, "EXEC_INTERNAL"),
        (Code::ExecAllFailed, "EXEC_ALL_FAILED"),
        (Code::TimeoutCancelled, "TIMEOUT_CANCELLED"),
        (Code::TimeoutStillRunning, "TIMEOUT_STILL_RUNNING"),
        (Code::TaskCancelled, "TASK_CANCELLED"),
        (Code::TaskLost, "TASK_LOST"),
        (Code::OutputTooLarge, "OUTPUT_TOO_LARGE"),
        (Code::OutputInvalid, "OUTPUT_INVALID"),
    ];
    for (index, (code, name)) in codes.into_iter().enumerate() {
        assert_eq!(code.as_str(), name);
        assert_eq!(code.to_string(), name);
        assert_eq!(code as usize, index, "{name}");
    }
}

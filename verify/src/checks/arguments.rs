//! Invalid arguments are refused by name, and a refusal names only what the model can send.

use failure_first::Code;

use super::{Fault, Rule, Tool, execution};
use crate::trial::Trial;

/// For a call that is invalid at `path`.
pub(super) fn not_refused(path: &str, trial: &Trial) -> Option<Fault> {
    if !trial.reply.is_error() {
        return Rule::NotRefused
            .broken(format!("'{path}' is outside the contract, but was accepted"));
    }
    if trial.is(Code::ExecInternal) {
        let cause = execution::incident(trial);
        return Rule::NotRefused.broken(format!("an invalid '{path}' gave EXEC_INTERNAL: {cause}"));
    }
    let is_named = trial.faults().iter().any(|fault| fault["field"] == path);
    let has_more = !trial.reply.failure()["more_faults"].is_null();
    if !trial.is_invalid() || is_named || has_more || is_past_server_limit(trial) {
        return None;
    }
    Rule::NotRefused
        .broken(format!("'{path}' is outside the contract, but the refusal does not name it"))
}

/// For a call that has a bound's own end at `path`.
///
/// Only the range is held against the tool. Its own decoding may have rules that no contract shows.
pub(super) fn unreachable_bound(path: &str, trial: &Trial) -> Option<Fault> {
    let is_out_of_range = trial
        .faults()
        .iter()
        .any(|fault| fault["field"] == path && fault["code"] == Code::ParamOutOfRange.as_str());
    if !is_out_of_range && !is_past_server_limit(trial) {
        return None;
    }
    Rule::UnreachableBound.broken(format!("'{path}' is within its bounds, but was refused"))
}

/// The server's own limits are met first, and name no field.
fn is_past_server_limit(trial: &Trial) -> bool {
    trial.is(Code::ParamOutOfRange) && trial.faults().iter().any(|fault| fault["field"].is_null())
}

pub(super) fn unknown_field(tool: &Tool<'_>, trial: &Trial) -> Option<Fault> {
    if !trial.steps.has_begun() {
        return None;
    }
    let mut fields = trial.faults().iter().filter_map(|fault| fault["field"].as_str());
    let field = fields.find(|field| field.is_empty() || !tool.domain.has_path(field))?;
    let names = match tool.domain.names()[..] {
        [] => "it has none".to_owned(),
        ref names => format!("they are {}", names.join(", ")),
    };
    Rule::UnknownField
        .broken(format!("its failure names '{field}', which is no parameter; {names}"))
}

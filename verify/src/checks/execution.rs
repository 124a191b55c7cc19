//! A valid call ends in a result, or in a failure that has a class.

use failure_first::Code;

use super::{Fault, Rule, partial};
use crate::trial::{Plan, Trial};

pub(super) fn internal(trial: &Trial) -> Option<Fault> {
    // What goes wrong in a stop is a fault of the timeout.
    if matches!(trial.plan, Plan::Stop(..)) {
        return None;
    }
    let subject = if trial.met(Code::ExecInternal) {
        "a valid call"
    } else if partial::reasons(trial).any(|reason| reason == Code::ExecInternal.as_str()) {
        "a valid item"
    } else {
        return None;
    };
    Rule::Internal.broken(format!("{subject} gave EXEC_INTERNAL: {}", incident(trial)))
}

/// What the log has under an incident that the reply names: an error's chain, or a panic.
pub(super) fn incident(trial: &Trial) -> &str {
    let cause = trial.log.lines().find_map(|line| {
        let (cause, fields) = line.rsplit_once(" incident=\"")?;
        let (incident, _) = fields.split_once('"')?;
        trial.reply.text().contains(incident).then_some(cause)
    });
    cause.unwrap_or("its cause was not logged")
}

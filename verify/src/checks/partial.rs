//! A batch accounts for each item, also when it is stopped.

use std::collections::HashSet;

use failure_first::__private::count;
use failure_first::Code;
use serde_json::Value;

use super::{Fault, Rule, Tool};
use crate::trial::{Moment, Plan, Trial};

/// The account of a batch: in a success, or with a failure.
fn account(trial: &Trial) -> Option<&Value> {
    let accounts = [trial.reply.json(), &trial.reply.failure()["partial"]];
    accounts
        .into_iter()
        .find(|account| account["failed"].is_array() && account["succeeded"].is_array())
}

/// How many items the batch has, or 0 if the reply has no account.
pub(super) fn total(trial: &Trial) -> usize {
    account(trial).map_or(0, |account| size(&account["total"]))
}

/// Why each item that did not succeed did not.
pub(super) fn reasons(trial: &Trial) -> impl Iterator<Item = &str> {
    let failed = account(trial).and_then(|account| account["failed"].as_array());
    failed.into_iter().flatten().filter_map(|item| item["reason"].as_str())
}

/// A list's length, or a number.
fn size(value: &Value) -> usize {
    value.as_array().map_or(value.as_u64().unwrap_or(0) as usize, Vec::len)
}

pub(super) fn miscounted(trial: &Trial) -> Option<Fault> {
    let account = account(trial)?;
    let total = total(trial);
    let omitted = &account["omitted"];
    let parts =
        [&account["failed"], &account["succeeded"], &omitted["failed"], &omitted["succeeded"]];
    let counted: usize = parts.into_iter().map(size).sum();
    if counted != total {
        return Rule::Unaccounted
            .broken(format!("the reply accounts for {counted} of its {total} items"));
    }
    None
}

/// Whether the body has returned a batch as finished.
fn is_finished(trial: &Trial) -> bool {
    let is_returned = trial.is_success() || trial.is(Code::ExecAllFailed);
    is_returned && account(trial).is_some() && !matches!(trial.plan, Plan::Stop(..))
}

pub(super) fn unaccounted(trial: &Trial) -> Option<Fault> {
    if !is_finished(trial) {
        return None;
    }
    if reasons(trial).any(|reason| reason == "OUTCOME_UNKNOWN") {
        return Rule::Unaccounted
            .broken("the body ended with an item that was started and never recorded");
    }
    // To give up after a failure is the author's choice.
    if reasons(trial).next() == Some("NOT_ATTEMPTED") {
        return Rule::Unaccounted.broken("an item was left NOT_ATTEMPTED, though none had failed");
    }
    None
}

/// Nothing declares which list has a batch's inputs. So it is enough if any list matches, without
/// its repeats, and only one that is required is held against the tool.
pub(super) fn dropped_input(tool: &Tool<'_>, trial: &Trial) -> Option<Fault> {
    if !is_finished(trial) {
        return None;
    }
    let total = total(trial);
    let arguments = &trial.arguments;
    if list_sizes(arguments).any(|size| (1..=total).contains(&size)) {
        return None;
    }
    let names = tool.domain.needed_names().into_iter();
    let sizes = names.filter_map(|name| Some((name, list_sizes(&arguments[name]).min()?)));
    let (name, size) = sizes.min_by_key(|(_, size)| *size).filter(|(_, size)| *size > total)?;
    let items = count(size, "item");
    Rule::DroppedInput.broken(format!("'{name}' has {items}, but the reply accounts for {total}"))
}

/// Whether the batch is of something else than its arguments, such as the files that patterns match.
/// That shows if it once has more items than any list that it was given.
pub(super) fn has_other_inputs(runs: &[Trial]) -> bool {
    let longest = |run: &Trial| lists(&run.arguments).into_iter().map(<[_]>::len).max();
    runs.iter().any(|run| total(run) > longest(run).unwrap_or(0))
}

/// Each list that is `value`, or is in its objects.
fn lists(value: &Value) -> Vec<&[Value]> {
    match value {
        Value::Array(items) => vec![items],
        Value::Object(members) => members.values().flat_map(lists).collect(),
        _ => Vec::new(),
    }
}

/// How many distinct items each of those has.
fn list_sizes(value: &Value) -> impl Iterator<Item = usize> {
    lists(value).into_iter().map(|items| items.iter().collect::<HashSet<_>>().len())
}

/// A run to cancel at its last `.await`. It must have waited once for each of several items, so
/// that some are done by then.
pub(super) fn moment<'a>(tool: &Tool<'_>, runs: &[&'a Trial]) -> Option<(&'a Trial, Moment)> {
    let candidates = runs.iter().filter(|trial| (2..=trial.steps.waits).contains(&total(trial)));
    let trial = candidates.min_by_key(|trial| total(trial)).filter(|_| tool.is_batch())?;
    Some((trial, Moment::Wait(trial.steps.waits)))
}

pub(super) fn no_account_at_stop(trial: &Trial) -> Option<Fault> {
    let is_late_stop = matches!(trial.plan, Plan::Stop(_, Moment::Wait(_))) && trial.has_stopped();
    if !is_late_stop || !trial.reply.failure()["partial"].is_null() {
        return None;
    }
    Rule::NoAccountAtStop
        .broken("stopped at its last `.await`, it did not say which items were done")
}

#[cfg(test)]
mod tests {
    use rmcp::model::CallToolResult;
    use serde_json::json;

    use super::*;

    /// No tool can make the runtime miscount, so the reply is made here.
    #[test]
    fn the_items_that_are_shown_and_omitted_make_up_the_total() {
        let with_total = |total| {
            let omitted = json!({"failed": 1, "succeeded": 2});
            let account =
                json!({"total": total, "omitted": omitted, "failed": [{}], "succeeded": [1]});
            miscounted(&Trial::answered(CallToolResult::structured(account)))
        };
        assert!(with_total(5).is_none());
        assert!(with_total(6).is_some());
    }
}

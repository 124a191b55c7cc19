//! The library's own tools: `task_status`, `task_cancel`, `read_result` and `enable_tools`.
//!
//! They are declared as an author's are, and their descriptions take their figures from that
//! declaration. But they run on the caller's task and take no slot, so they work on a busy server.
//! Each keeps its own time limit, and a task's result or a page of a kept one has the size limit
//! of its own tool.

use std::sync::Arc;
use std::time::Duration;

use failure_first_macros::toolbox;
use serde_json::Value;

use super::tool::RegisteredTool;
use super::{Call, Dispatcher, ToolSet, kept_results, wording};
use crate::contract::{Bounds, Failure, Shape};
use crate::input::{Check, Injected, ToolInput};
use crate::output::kept::{Excerpt, MAX_PAGE_BYTES, Search};
use crate::output::{self, Data, JsonText, Ran, Reply, Returned, ReturnedKind, Success};
use crate::work::{Caller, Client, List};

/// How many tools the reply of `enable_tools` names.
const MAX_NAMED: usize = 100;

struct Tools;

#[toolbox(crate = crate)]
impl Tools {
    /// Gives a task's progress or result.
    #[failure_first_tool(
        effect(read_only, closed_world),
        timeout(cancel, after = "45s"),
        truncate(max_bytes = 1_000)
    )]
    async fn task_status(
        /// From a reply.
        #[bounds(min_len = 1, max_len = 100)]
        task_id: String,
        /// For its end.
        #[bounds(min = 0, max = 45)]
        wait_seconds: Option<f64>,
        call: BuiltInCall,
    ) -> Result<Reply, Failure> {
        let record = call.dispatcher.find_task(&task_id, &call.caller).await?;
        let wait = Duration::from_secs_f64(wait_seconds.unwrap_or(0.0)).min(call.time_limit);
        let reply = call.dispatcher.tasks.status(record, wait, &*call.client).await?;
        Ok(call.dispatcher.catalog.relayed().fit(reply))
    }

    /// Stops a task.
    #[failure_first_tool(
        effect(destructive, idempotent, closed_world),
        timeout(cancel, after = "3s"),
        truncate(max_bytes = 1_000)
    )]
    async fn task_cancel(
        /// From a reply.
        #[bounds(min_len = 1, max_len = 100)]
        task_id: String,
        call: BuiltInCall,
    ) -> Result<Reply, Failure> {
        let record = call.dispatcher.find_task(&task_id, &call.caller).await?;
        let reply =
            call.dispatcher.tasks.cancel_and_wait(record, call.time_limit, &*call.client).await?;
        Ok(call.dispatcher.catalog.relayed().fit(reply))
    }

    /// Reads or searches a result that was cut.
    #[failure_first_tool(
        effect(read_only, closed_world),
        timeout(cancel, after = "20s"),
        truncate(max_bytes = MAX_PAGE_BYTES)
    )]
    async fn read_result(
        /// From a reply.
        #[bounds(min_len = 1, max_len = 100)]
        result_id: String,
        /// Bytes to skip.
        #[bounds(min = 0, max = 1_000_000_000_000, default = 0)]
        offset: u64,
        /// Exact text to look for.
        #[bounds(min_len = 1, max_len = 500)]
        find: Option<String>,
        call: BuiltInCall,
    ) -> Result<Excerpt, Failure> {
        let mut record = call.dispatcher.find_result(&result_id, &call.caller).await?;
        // Another replica may have a plain tool that this one has not listed.
        record.form.is_plain &= call.dispatcher.catalog.kept().may_be_plain;
        let tasks = &call.dispatcher.tasks;
        let Some(text) = find else {
            return kept_results::page(tasks, &record, offset).await.map(Excerpt);
        };
        let search = Search::new(&record.form, text, offset);
        kept_results::search(tasks, &record, search, call.time_limit, &*call.client)
            .await
            .map(Excerpt)
    }

    /// Adds a group of tools to the tool list, and names them.
    #[failure_first_tool(
        effect(additive, idempotent, closed_world),
        timeout(cancel, after = "1s"),
        truncate(max_bytes = 8_000)
    )]
    async fn enable_tools(
        /// The name of the group.
        #[bounds(min_len = 1, max_len = 200)]
        group: String,
        call: BuiltInCall,
    ) -> Result<Reply, Failure> {
        let BuiltInCall { dispatcher, caller, .. } = call;
        let offered = dispatcher.groups_on_demand(&caller);
        if !offered.iter().any(|offer| offer.name == group) {
            return Err(wording::unknown_group(&offered));
        }
        if dispatcher.catalog.enable_on_demand(&group) {
            dispatcher.changes.announce(List::Tools);
        }
        let mut tools = dispatcher.catalog.enabled();
        tools.retain(|tool| tool.is_in(&group) && dispatcher.shows(&caller, tool));
        Ok(names_reply(tools.iter().map(|tool| &*tool.name).collect()).into())
    }
}

fn names_reply(mut names: Vec<&str>) -> Success {
    let total = names.len();
    let cut =
        (total > MAX_NAMED).then(|| output::wording::items_cut(MAX_NAMED, Some(total as u64)));
    names.truncate(MAX_NAMED);
    Success::new(output::wording::truncated([cut]), Data::Value(JsonText::of(&names)))
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum BuiltIn {
    TaskStatus,
    TaskCancel,
    ReadResult,
    EnableTools,
}

impl BuiltIn {
    /// The built-in tools without which a model could not use all of `set`.
    pub(super) fn needed_by(set: &ToolSet) -> Vec<Self> {
        let mut needed = Vec::new();
        if set.members.iter().any(|member| member.tool.contract.is_task()) {
            needed.extend([Self::TaskStatus, Self::TaskCancel]);
        }
        if set.members.iter().any(|member| member.tool.contract.store.is_some()) {
            needed.push(Self::ReadResult);
        }
        let mut groups = set.members.iter().filter_map(|member| member.group.as_ref());
        if groups.any(|group| group.purpose.is_some()) {
            needed.push(Self::EnableTools);
        }
        needed
    }

    pub(super) fn name(self) -> &'static str {
        match self {
            Self::TaskStatus => "task_status",
            Self::TaskCancel => "task_cancel",
            Self::ReadResult => "read_result",
            Self::EnableTools => "enable_tools",
        }
    }

    pub(super) fn register(self) -> RegisteredTool {
        let members = Tools::tools(Tools).members;
        let member = members.iter().find(|member| member.name == self.name());
        let mut tool = RegisteredTool::declared(member.expect("each has a method of its name"));
        tool.built_in = Some(self);
        tool
    }
}

/// What a built-in tool takes in place of a `Context`.
#[derive(Clone)]
struct BuiltInCall {
    dispatcher: Arc<Dispatcher>,
    caller: Caller,
    client: Arc<dyn Client>,
    time_limit: Duration,
}

#[diagnostic::do_not_recommend]
impl ToolInput for BuiltInCall {
    const SHAPE: Shape = Shape::Context;

    fn decode(_: Value, _: &Bounds, _: &mut Check<'_>) -> Option<Self> {
        None
    }

    fn absent(injected: Injected<'_>) -> Option<Self> {
        injected.get()
    }
}

pub(super) async fn run(
    dispatcher: &Arc<Dispatcher>,
    call: &Call<'_>,
    tool: &RegisteredTool,
    arguments: Value,
) -> Result<Reply, Failure> {
    let context = BuiltInCall {
        dispatcher: dispatcher.clone(),
        caller: call.caller.clone(),
        client: call.client.clone(),
        time_limit: tool.contract.time_limit(),
    };
    let sent = tool.sent_call(&arguments, &dispatcher.argument_rules);
    let accepted = tool.check(arguments, &dispatcher.argument_rules, &context, false)?;
    _ = call.repaired.set(accepted.findings.repaired_paths);
    match accepted.decoded.future.await {
        Returned(ReturnedKind::Relayed(reply)) => Ok(reply),
        // A model would take "The tool did not run" to be about the work that it asked after.
        Returned(ReturnedKind::Failed(failure)) if tool.built_in != Some(BuiltIn::EnableTools) => {
            Ok(Reply::error_of(&sent, failure, Ran::Unknown))
        }
        Returned(ReturnedKind::Failed(failure)) => Err(failure),
        Returned(_) => Err(Failure::internal("a built-in tool returned no reply")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::call::tool::MAX_NAME;

    #[test]
    fn task_status_may_be_asked_to_wait_for_just_its_time_limit() {
        let contract = BuiltIn::TaskStatus.register().contract;
        let wait = contract.parameters.iter().find(|field| field.name == "wait_seconds").unwrap();
        assert_eq!(wait.bounds.max_count() as u64, contract.time_limit().as_secs());
    }

    #[test]
    fn the_longest_reply_of_enable_tools_fits_its_declaration() {
        let name = "x".repeat(MAX_NAME);
        let reply = names_reply(vec![&name; 100 * MAX_NAMED]);
        assert!(!reply.is_complete);
        assert!(reply.len() <= BuiltIn::EnableTools.register().contract.max_bytes);
    }
}

//! A copy of a server for [`check_boundaries`](super::check_boundaries) to try.

use std::sync::Arc;

use crate::call::tool_set::Member;
use crate::call::{Dispatcher, RegisteredTool, Tool, ToolSet, body};
use crate::mcp::Server;
use crate::output::ToolOutput;

/// A server with `tools` alone, which are open to any caller. It has limits and tasks of its own,
/// so that the original is left as it was. Only the bodies of read-only tools run.
pub(super) fn rehearsal(original: &Server, tools: &[Arc<RegisteredTool>]) -> Server {
    let mut dispatcher = Dispatcher::new("rehearsal");
    dispatcher.argument_rules = original.dispatcher.argument_rules.clone();
    dispatcher.max_running.in_all.max = original.dispatcher.max_running.in_all.max;

    let mut copy = original.clone();
    copy.dispatcher = Arc::new(dispatcher);
    copy.wrapped = Default::default();
    let members = tools.iter().map(|tool| Member {
        name: tool.name.to_string(),
        tool: harmless(tool),
        group: None,
    });
    copy.with_tools(ToolSet { members: members.collect(), problems: Vec::new() })
}

/// The same tool, but if it writes, it checks its arguments and then returns `()`.
fn harmless(tool: &RegisteredTool) -> Tool {
    let adapter = tool.adapter.clone();
    let may_run = tool.contract.is_read_only();
    Tool::new(tool.contract, move |arguments| {
        let real_body = adapter(arguments)?;
        if may_run { Some(real_body) } else { body(true, Box::pin(async { <()>::ERASE(()) })) }
    })
}

//! Copies of a server, on which its tools are tried. It is not public API.

use std::sync::Arc;

use futures::future::BoxFuture;
use tokio::runtime::Handle;

use crate::call::tool_set::{Group, Member};
use crate::call::{Access, Dispatcher, RegisteredTool, Tool, ToolSet, body};
use crate::contract::{Contract, Field};
use crate::mcp::Server;
use crate::output::{Returned, ToolOutput};
use crate::work::{self, Executor};

/// A call of a tool's function that has not begun.
pub type BodyFuture = BoxFuture<'static, Returned>;

/// A tool as a server has it, whoever asks and whatever its state.
pub struct Described {
    /// Its entry in the tool list, with the bound keywords and the contract's `_meta`.
    pub listing: rmcp::model::Tool,
    /// With any figures from `Limits`.
    pub contract: &'static Contract,
    /// The declared parameters, then those of paging.
    pub fields: Vec<Field>,
    /// Whether it is one of the library's own, such as `task_status`.
    pub is_built_in: bool,
}

/// Every tool of `server`, but for those of a wrapped handler.
pub fn describe_tools(server: &Server) -> Vec<Described> {
    let describe = |tool: Arc<RegisteredTool>| {
        Some(Described {
            listing: server.whole_listing(&tool.name)?,
            contract: tool.contract,
            fields: tool.parameters.fields.clone(),
            is_built_in: tool.built_in.is_some(),
        })
    };
    server.dispatcher.catalog.all().into_iter().filter_map(describe).collect()
}

/// Makes copies of a server. Each has limits and tasks of its own, and all of them share threads
/// that the original does not use, so the original is left as it was.
pub struct Rehearsal {
    original: Server,
    executor: Executor,
}

impl Rehearsal {
    pub fn new(original: &Server) -> Self {
        let stack_size = original.dispatcher.executor.pool.stack_size;
        let mut executor = stack_size.map(Executor::with_stack_size).unwrap_or_default();
        executor.is_rehearsal = true;
        Self { original: original.clone(), executor }
    }

    /// A copy with the one tool `name`, enabled, and under a policy that takes every confirmation
    /// as given. What `stand_in` makes of a body runs in its place; for `None`, nothing does.
    /// The body waits and spawns on `runtime`.
    pub fn of_tool(
        &self,
        name: &str,
        runtime: Handle,
        stand_in: impl Fn(BodyFuture) -> Option<BodyFuture> + Send + Sync + 'static,
    ) -> Server {
        let mut dispatcher = self.dispatcher();
        dispatcher.executor.set_own_runtime(runtime);
        dispatcher.policy = self.original.dispatcher.policy.clone();
        for rule in &mut dispatcher.policy.rules {
            let original = rule.clone();
            *rule = Arc::new(move |caller, tool| match original(caller, tool) {
                Access::Confirm => Access::Allow,
                access => access,
            });
        }
        let tool = self.original.dispatcher.catalog.get(name);
        self.server(dispatcher, tool.map(|tool| member(&tool, stand_in)))
    }

    /// A copy with `tools`, which are open to any caller. Only the bodies of read-only tools run.
    pub(super) fn harmless(&self, tools: &[Arc<RegisteredTool>]) -> Server {
        let members = tools.iter().map(|tool| {
            let may_run = tool.contract.is_read_only();
            member(tool, move |body| may_run.then_some(body))
        });
        self.server(self.dispatcher(), members)
    }

    fn dispatcher(&self) -> Dispatcher {
        let mut dispatcher = Dispatcher::new("rehearsal");
        dispatcher.argument_rules = self.original.dispatcher.argument_rules.clone();
        dispatcher.max_running.in_all.max = self.original.dispatcher.max_running.in_all.max;
        dispatcher.executor = self.executor.clone();
        dispatcher
    }

    fn server(&self, dispatcher: Dispatcher, members: impl IntoIterator<Item = Member>) -> Server {
        let mut copy = self.original.clone();
        copy.dispatcher = Arc::new(dispatcher);
        copy.wrapped = Default::default();
        copy.with_tools(ToolSet { members: members.into_iter().collect(), problems: Vec::new() })
    }
}

/// The same tool, which checks its arguments as ever. Where there is no stand-in, it returns `()`.
fn member(
    tool: &RegisteredTool,
    stand_in: impl Fn(BodyFuture) -> Option<BodyFuture> + Send + Sync + 'static,
) -> Member {
    let adapter = tool.adapter.clone();
    let copy = Tool::new(tool.contract, move |arguments| {
        let real = adapter(arguments)?;
        match stand_in(real.future) {
            Some(future) => body(real.is_async, future),
            None => body(true, Box::pin(async { <()>::ERASE(()) })),
        }
    });
    let group = tool.group.clone().map(|name| Group { name, purpose: None });
    Member { name: tool.name.to_string(), tool: copy, group }
}

/// For a stand-in: whether its work should stop. To ask does not count as the body's having seen it.
pub fn is_asked_to_stop() -> bool {
    work::current().is_some_and(|work| work.stop.is_asked())
}

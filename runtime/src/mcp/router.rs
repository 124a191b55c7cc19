//! Our tools inside an existing rmcp `ToolRouter`.

use rmcp::handler::server::router::tool::{ToolRoute, ToolRouter};
use rmcp::model::CallToolRequestParams;

use super::{Server, convert, tools};
use crate::call::{ToolSet, duplicate_tool};
use crate::error::Error;

impl Server {
    /// Adds this server's tools to an rmcp router, with its limits, policy and task store.
    /// A name that the router has is an error, and then nothing is added.
    ///
    /// A router has one list for everybody and knows nothing of tasks. So a tool that is hidden or
    /// disabled stays listed, though it cannot be called, and tasks go through `task_status`
    /// alone. [`wrapping`](Self::wrapping) has neither limit.
    ///
    /// On rmcp's own transports, a call whose `arguments` are not an object never reaches a tool.
    /// `serve_stdio`, `serve_http` and `into_router` repair such a call.
    pub fn merge_into<S: Send + Sync + 'static>(
        mut self,
        router: &mut ToolRouter<S>,
    ) -> Result<(), Error> {
        self.check()?;
        self.settings_mut().has_native_tasks = false;
        let listed = self.dispatcher.list_all();
        let taken = listed.iter().filter(|tool| router.map.contains_key(tool.name()));
        Error::unless_none(&taken.map(|tool| duplicate_tool(tool.name())).collect::<Vec<_>>())?;

        for tool in &listed {
            let tool = convert::tool(tool, self.settings.list_options);
            let server = self.clone();
            router.add_route(ToolRoute::new_dyn(tool, move |call| {
                let mut request = CallToolRequestParams::new(call.name);
                request.arguments = call.arguments;
                request.input_responses = call.input_responses;
                request.request_state = call.request_state;
                let server = server.clone();
                Box::pin(async move { tools::call(&server, request, call.request_context).await })
            }));
        }
        Ok(())
    }
}

impl ToolSet {
    /// Adds the tools to an rmcp router, as [`Server::merge_into`] does with default settings.
    pub fn merge_into<S: Send + Sync + 'static>(
        self,
        router: &mut ToolRouter<S>,
    ) -> Result<(), Error> {
        Server::new("tools", "0").with_tools(self).merge_into(router)
    }
}

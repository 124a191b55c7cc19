//! Our tools inside an existing rmcp `ToolRouter`.

use rmcp::handler::server::router::tool::{ToolRoute, ToolRouter};
use rmcp::model::CallToolRequestParams;

use super::Server;
use super::catalog::duplicate;
use crate::error::Error;
use crate::tool_set::ToolSet;

impl Server {
    /// Adds this server's tools to an rmcp router, with its limits, policy and task store.
    /// A name that the router has is an error, and then nothing is added.
    ///
    /// A router has one list for everybody and knows nothing of tasks. So a tool that is hidden or
    /// disabled stays listed, though it cannot be called, and tasks go through `task_status`
    /// alone. [`wrapping`](Self::wrapping) has neither limit.
    pub fn merge_into<S: Send + Sync + 'static>(
        self,
        router: &mut ToolRouter<S>,
    ) -> Result<(), Error> {
        self.check()?;
        let server = self.with(|settings| settings.has_native_tasks = false);
        let entries: Vec<_> = server.live.read().tools.items.values().cloned().collect();
        let taken = entries.iter().filter(|entry| router.map.contains_key(&*entry.tool.name));
        Error::unless_none(&taken.map(|entry| duplicate(&entry.tool.name)).collect::<Vec<_>>())?;

        for entry in entries {
            let (tool, server) = (entry.listed(server.settings.listing), server.clone());
            router.add_route(ToolRoute::new_dyn(tool, move |call| {
                let mut request = CallToolRequestParams::new(call.name);
                request.arguments = call.arguments;
                (request.input_responses, request.request_state) =
                    (call.input_responses, call.request_state);
                let (server, context) = (server.clone(), call.request_context);
                Box::pin(async move { server.tool_call(request, context).await })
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

//! Changing a server while it runs.

use std::fmt;

use rmcp::model::{self, GetPromptResult, JsonObject, ReadResourceResult};

use super::Server;
use super::documents::Document;
use crate::call::{GroupState, ToolSet};
use crate::contract::Failure;
use crate::error::Error;
use crate::sync::write;
use crate::work::List;

/// Adds, removes, enables and disables the tools, prompts and resources of a running server.
///
/// Each change sends `list_changed` to the clients that listen. A call in flight finishes.
/// What belongs to a [wrapped](Server::wrapping) handler can be disabled and enabled, too.
///
/// ```
/// use failure_first::prelude::*;
///
/// # #[failure_first_tool(effect(read_only), timeout(cancel, after = "1s"), truncate(max_bytes = 512))]
/// # /// Deploys.
/// # async fn deploy() {}
/// let server = Server::new("ops", "1.0.0");
/// let handle = server.handle();
/// handle.add_tools(tools![deploy])?;
/// handle.disable_tool("deploy", Failure::unavailable("there is a release freeze", "Retry on Monday."))?;
/// # Ok::<(), failure_first::Error>(())
/// ```
#[derive(Clone)]
pub struct Handle {
    server: Server,
}

impl Handle {
    pub(super) fn new(server: Server) -> Self {
        Self { server }
    }

    /// Adds all of `tools` or, if a name is taken, none.
    pub fn add_tools(&self, tools: ToolSet) -> Result<(), Error> {
        let added =
            self.server.dispatcher.catalog.add(tools, |name| self.server.wrapped.has_tool(name));
        self.announce(List::Tools, added)
    }

    /// Removes a tool.
    pub fn remove_tool(&self, name: &str) -> Result<(), Error> {
        let removed = self.server.dispatcher.catalog.remove(name);
        self.announce(List::Tools, removed)
    }

    /// Takes a tool off the list. Whoever still asks for it gets `why`.
    pub fn disable_tool(&self, name: &str, why: Failure) -> Result<(), Error> {
        self.set_disabled(List::Tools, name, Some(why))
    }

    /// Lists a disabled tool again.
    pub fn enable_tool(&self, name: &str) -> Result<(), Error> {
        self.set_disabled(List::Tools, name, None)
    }

    /// Takes a [group](ToolSet::group) off the list. Whoever still calls one of its tools gets
    /// `why`, and a model cannot enable it.
    pub fn disable_group(&self, name: &str, why: Failure) -> Result<(), Error> {
        self.set_group(name, GroupState::Disabled(why))
    }

    /// Lists the tools of a group that is disabled or [on demand](ToolSet::on_demand).
    pub fn enable_group(&self, name: &str) -> Result<(), Error> {
        self.set_group(name, GroupState::Enabled)
    }

    /// Adds a prompt. `get` is given the arguments, once the required ones are there.
    pub fn add_prompt<F>(
        &self,
        prompt: model::Prompt,
        get: impl Fn(JsonObject) -> F + Send + Sync + 'static,
    ) -> Result<(), Error>
    where
        F: Future<Output = Result<GetPromptResult, Failure>> + Send + 'static,
    {
        let name = prompt.name.clone();
        let prompt =
            Document { listed: prompt, read: Box::new(move |arguments| Box::pin(get(arguments))) };
        let added = write(&self.server.documents.prompts).add(name, prompt);
        self.announce(List::Prompts, added)
    }

    /// Removes a prompt.
    pub fn remove_prompt(&self, name: &str) -> Result<(), Error> {
        let removed = write(&self.server.documents.prompts).remove(name);
        self.announce(List::Prompts, removed)
    }

    /// Takes a prompt off the list. Whoever still asks for it gets `why`.
    pub fn disable_prompt(&self, name: &str, why: Failure) -> Result<(), Error> {
        self.set_disabled(List::Prompts, name, Some(why))
    }

    /// Lists a disabled prompt again.
    pub fn enable_prompt(&self, name: &str) -> Result<(), Error> {
        self.set_disabled(List::Prompts, name, None)
    }

    /// Adds a resource.
    pub fn add_resource<F>(
        &self,
        resource: model::Resource,
        read: impl Fn() -> F + Send + Sync + 'static,
    ) -> Result<(), Error>
    where
        F: Future<Output = Result<ReadResourceResult, Failure>> + Send + 'static,
    {
        let uri = resource.uri.clone();
        let resource = Document { listed: resource, read: Box::new(move |()| Box::pin(read())) };
        let added = write(&self.server.documents.resources).add(uri, resource);
        self.announce(List::Resources, added)
    }

    /// Removes a resource.
    pub fn remove_resource(&self, uri: &str) -> Result<(), Error> {
        let removed = write(&self.server.documents.resources).remove(uri);
        self.announce(List::Resources, removed)
    }

    /// Takes a resource off the list. Whoever still asks for it gets `why`.
    pub fn disable_resource(&self, uri: &str, why: Failure) -> Result<(), Error> {
        self.set_disabled(List::Resources, uri, Some(why))
    }

    /// Lists a disabled resource again.
    pub fn enable_resource(&self, uri: &str) -> Result<(), Error> {
        self.set_disabled(List::Resources, uri, None)
    }

    /// Refuses new calls, gives running work its grace period, then stops it and kills its
    /// processes. `serve_stdio` and `serve_http` then return; they also do this by themselves on
    /// SIGTERM and SIGINT. Call it before the program ends if you run the transport.
    pub async fn shutdown(&self) {
        self.server.dispatcher.shutdown.drain(self.server.settings.shutdown_grace).await;
    }

    fn set_group(&self, name: &str, state: GroupState) -> Result<(), Error> {
        let changed = self.server.dispatcher.catalog.set_group(name, state);
        self.announce(List::Tools, changed)
    }

    fn set_disabled(&self, list: List, name: &str, why: Option<Failure>) -> Result<(), Error> {
        let Server { dispatcher, documents, wrapped, .. } = &self.server;
        let may_be_foreign = wrapped.is_some();
        let changed = match list {
            List::Tools => dispatcher.catalog.set_disabled(name, why, may_be_foreign),
            List::Prompts => write(&documents.prompts).set_disabled(name, why, may_be_foreign),
            List::Resources => write(&documents.resources).set_disabled(name, why, may_be_foreign),
        };
        self.announce(list, changed)
    }

    /// Tells clients that `list` has changed, unless `change` is an error.
    fn announce(&self, list: List, change: Result<(), Error>) -> Result<(), Error> {
        change.inspect(|()| self.server.dispatcher.changes.announce(list))
    }
}

impl fmt::Debug for Handle {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_tuple("Handle").field(&self.server).finish()
    }
}

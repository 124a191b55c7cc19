//! Changing a server while it runs.

use std::fmt;
use std::sync::Arc;

use rmcp::model::{self, GetPromptResult, JsonObject, ReadResourceResult};

use super::Server;
use super::catalog::{Catalog, GroupState, Shelf};
use super::documents::Document;
use crate::changes::List;
use crate::error::Error;
use crate::failure::Failure;
use crate::tool_set::ToolSet;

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

/// The methods that every kind of thing has.
macro_rules! switches {
    ($kind:literal, $shelf:ident, $list:ident, $key:ident: $remove:ident, $disable:ident, $enable:ident) => {
        #[doc = concat!("Removes a ", $kind, ".")]
        pub fn $remove(&self, $key: &str) -> Result<(), Error> {
            self.change(List::$list, |catalog| {
                catalog.$shelf.items.shift_remove($key).ok_or_else(|| unknown($kind, $key))?;
                catalog.$shelf.disabled.remove($key);
                Ok(())
            })
        }

        #[doc = concat!("Takes a ", $kind, " off the list. Whoever still asks for it gets `why`.")]
        pub fn $disable(&self, $key: &str, why: Failure) -> Result<(), Error> {
            self.change(List::$list, |catalog| {
                self.known(&catalog.$shelf, $kind, $key)?;
                catalog.$shelf.disabled.insert($key.to_owned(), why);
                Ok(())
            })
        }

        #[doc = concat!("Lists a disabled ", $kind, " again.")]
        pub fn $enable(&self, $key: &str) -> Result<(), Error> {
            self.change(List::$list, |catalog| {
                self.known(&catalog.$shelf, $kind, $key)?;
                catalog.$shelf.disabled.remove($key);
                Ok(())
            })
        }
    };
}

impl Handle {
    pub(super) fn new(server: Server) -> Self {
        Self { server }
    }

    /// Adds all of `tools` or, if a name is taken, none.
    pub fn add_tools(&self, tools: ToolSet) -> Result<(), Error> {
        let wrapped = self.server.settings.wrapped.as_deref();
        self.change(List::Tools, |catalog| {
            catalog.add_tools(tools, wrapped).or_else(|problems| Error::unless_none(&problems))
        })
    }

    switches!("tool", tools, Tools, name: remove_tool, disable_tool, enable_tool);

    /// Takes a [group](ToolSet::group) off the list. Whoever still calls one of its tools gets
    /// `why`, and a model cannot enable it.
    pub fn disable_group(&self, name: &str, why: Failure) -> Result<(), Error> {
        self.set_group(name, GroupState::Disabled(why))
    }

    /// Lists the tools of a group that is disabled or [on demand](ToolSet::on_demand).
    pub fn enable_group(&self, name: &str) -> Result<(), Error> {
        self.set_group(name, GroupState::Enabled)
    }

    fn set_group(&self, name: &str, state: GroupState) -> Result<(), Error> {
        self.change(List::Tools, |catalog| {
            catalog.groups.get_mut(name).ok_or_else(|| unknown("group", name))?.state = state;
            Ok(())
        })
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
        self.change(List::Prompts, |catalog| shelve(&mut catalog.prompts, "prompt", name, prompt))
    }

    switches!("prompt", prompts, Prompts, name: remove_prompt, disable_prompt, enable_prompt);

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
        self.change(List::Resources, |catalog| {
            shelve(&mut catalog.resources, "resource", uri, resource)
        })
    }

    switches!("resource", resources, Resources, uri: remove_resource, disable_resource, enable_resource);

    /// Refuses new calls, gives running work its grace period, then stops it and kills its
    /// processes. `serve_stdio` and `serve_http` then return; they also do this by themselves on
    /// SIGTERM and SIGINT. Call it before the program ends if you run the transport.
    pub async fn shutdown(&self) {
        self.server.close();
        self.server.drain().await;
    }

    fn change(
        &self,
        list: List,
        change: impl FnOnce(&mut Catalog) -> Result<(), Error>,
    ) -> Result<(), Error> {
        change(&mut self.server.live.write())?;
        self.server.live.load.changes.announce(list);
        Ok(())
    }

    /// A wrapped handler may have anything, and can only be asked during a request.
    fn known<T>(&self, shelf: &Shelf<T>, kind: &str, name: &str) -> Result<(), Error> {
        match shelf.masks(name) || self.server.settings.wrapped.is_some() {
            true => Ok(()),
            false => Err(unknown(kind, name)),
        }
    }
}

fn shelve<T>(shelf: &mut Shelf<T>, kind: &str, name: String, item: T) -> Result<(), Error> {
    if shelf.items.contains_key(&name) {
        return Err(Error::new(format_args!(
            "the server has a {kind} {name:?} already: remove that one first"
        )));
    }
    shelf.items.insert(name, Arc::new(item));
    Ok(())
}

fn unknown(kind: &str, name: &str) -> Error {
    Error::new(format_args!(
        "the server has no {kind} {name:?}: check the spelling, and any prefix"
    ))
}

impl fmt::Debug for Handle {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_tuple("Handle").field(&self.server).finish()
    }
}

//! [`Server`], and the builder methods that set up its parts.

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use rmcp::ServerHandler;

use super::Handle;
use super::convert::ListOptions;
use super::documents::Documents;
use super::observation::Observer;
#[cfg(any(feature = "http", feature = "redis"))]
use super::request_state::SharedKey;
use super::wrapped::Wrapped;
use crate::call::{Access, Dispatcher, ToolInfo, ToolSet};
use crate::error::Error;
use crate::schema::BoundKeywords;
use crate::tasks::{TaskStore, Tasks};
use crate::work::{Caller, Executor};

/// An MCP server that enforces the contracts of its tools.
///
/// It implements rmcp's [`ServerHandler`], so it runs on any rmcp transport. A clone is the same
/// server: it shares the tools, the limits and the tasks.
///
/// ```no_run
/// use failure_first::prelude::*;
///
/// # async fn run() -> Result<(), failure_first::Error> {
/// Server::new("rules", "1.0.0").with_tools(tools![]).read_only().serve_stdio().await
/// # }
/// ```
#[derive(Clone)]
#[must_use]
pub struct Server {
    pub(super) settings: Arc<Settings>,
    /// The tools, and all that governs a call of one.
    pub(crate) dispatcher: Arc<Dispatcher>,
    /// The prompts and resources that were added through a handle.
    pub(super) documents: Arc<Documents>,
    /// The author's own rmcp handler, if there is one.
    pub(crate) wrapped: Wrapped,
}

/// The settings that only the protocol and the transports read.
#[derive(Clone)]
pub(super) struct Settings {
    pub name: String,
    pub version: String,
    pub instructions: Option<String>,
    pub list_options: ListOptions,
    /// The caller of every request that does not come over HTTP.
    pub caller: Caller,
    /// False for tools in another server's router, which would not pass `tasks/get` on.
    pub has_native_tasks: bool,
    pub is_on_stdio: bool,
    /// Set in the copies that our HTTP transport gives to rmcp.
    pub is_on_http: bool,
    pub observers: Vec<Observer>,
    pub shutdown_grace: Duration,
    /// Whether the author has set the limit on values, which otherwise follows that on bytes.
    pub has_own_value_limit: bool,
    #[cfg(feature = "stdio")]
    pub max_stdio_buffer_bytes: usize,
    #[cfg(any(feature = "http", feature = "redis"))]
    pub confirmation_key: SharedKey,
    #[cfg(feature = "http")]
    pub http: super::Http,
}

impl Server {
    /// A server without tools. Clients are shown `name` and `version`.
    pub fn new(name: impl Into<String>, version: impl Into<String>) -> Self {
        let settings = Settings {
            name: name.into(),
            version: version.into(),
            instructions: None,
            list_options: ListOptions {
                keywords: BoundKeywords::Included,
                has_contract_meta: true,
            },
            caller: Caller::default(),
            has_native_tasks: true,
            is_on_stdio: false,
            is_on_http: false,
            observers: Vec::new(),
            shutdown_grace: Duration::from_secs(3),
            has_own_value_limit: false,
            #[cfg(feature = "stdio")]
            max_stdio_buffer_bytes: 16 << 20,
            #[cfg(any(feature = "http", feature = "redis"))]
            confirmation_key: SharedKey::default(),
            #[cfg(feature = "http")]
            http: super::Http::default(),
        };
        Self {
            dispatcher: Arc::new(Dispatcher::new(&settings.name)),
            settings: Arc::new(settings),
            documents: Arc::default(),
            wrapped: Wrapped::default(),
        }
    }

    /// A change through this, or through `dispatcher_mut`, does not reach earlier clones.
    pub(super) fn settings_mut(&mut self) -> &mut Settings {
        Arc::make_mut(&mut self.settings)
    }

    pub(super) fn dispatcher_mut(&mut self) -> &mut Dispatcher {
        Arc::make_mut(&mut self.dispatcher)
    }

    /// Adds tools. A name that is taken is an error when the server [starts](Self::check).
    pub fn with_tools(self, tools: ToolSet) -> Self {
        self.dispatcher.catalog.add_or_keep_error(tools);
        self
    }

    /// Tells the model how to use the server as a whole.
    pub fn with_instructions(mut self, instructions: impl Into<String>) -> Self {
        self.settings_mut().instructions = Some(instructions.into());
        self
    }

    /// Serves an existing rmcp handler beside this server's tools. Its prompts, resources and
    /// own tools keep working, and the policy covers its tools too, by their annotations.
    pub fn wrapping(mut self, handler: impl ServerHandler) -> Self {
        self.wrapped = Wrapped::new(handler);
        self
    }

    /// Decides, for each caller and tool, whether it is listed, refused, or needs confirmation.
    /// Of several policies, the strictest answer holds.
    ///
    /// ```
    /// use failure_first::{Access, Effect, Server};
    ///
    /// let server = Server::new("files", "1.0.0").with_policy(|caller, tool| match tool.effect() {
    ///     Effect::ReadOnly => Access::Allow,
    ///     _ if !caller.has_role("editor") => Access::Hide,
    ///     Effect::Destructive => Access::Confirm,
    ///     _ => Access::Allow,
    /// });
    /// ```
    pub fn with_policy(
        mut self,
        policy: impl Fn(&Caller, &ToolInfo<'_>) -> Access + Send + Sync + 'static,
    ) -> Self {
        self.dispatcher_mut().policy.rules.push(Arc::new(policy));
        self
    }

    /// Lists only the tools that are `read_only`, and refuses the others with `EXEC_DENIED`.
    pub fn read_only(mut self) -> Self {
        self.dispatcher_mut().policy.is_read_only = true;
        self
    }

    /// Says who the client of a transport other than HTTP is. Without this, all such clients are
    /// one caller, so give a clone its own caller for each connection that you accept yourself.
    pub fn with_caller(mut self, caller: Caller) -> Self {
        self.settings_mut().caller = caller;
        self
    }

    /// Sets where tasks are kept. The default is [`TaskStore::memory`].
    pub fn with_task_store(mut self, store: TaskStore) -> Self {
        self.dispatcher_mut().tasks = Arc::new(Tasks::new(&store, &self.settings.name));
        self
    }

    /// Sets the stack size of the threads that run bodies. The default is that of any Rust thread:
    /// 2 MiB, or what the variable `RUST_MIN_STACK` says. A body that overflows it ends the process.
    pub fn with_stack_size(mut self, bytes: usize) -> Self {
        self.dispatcher_mut().executor = Executor::with_stack_size(bytes);
        self
    }

    /// Adds keys that some client puts in the arguments by itself, and that are dropped without a
    /// word. `toolCallId` and `wait_for_previous` are always dropped, except by a `strict` tool.
    pub fn with_ignored_keys(mut self, keys: impl IntoIterator<Item: Into<String>>) -> Self {
        self.dispatcher_mut().argument_rules.ignored_keys.extend(keys.into_iter().map(Into::into));
        self
    }

    /// Sets how long running work may go on at shutdown before it is stopped. The default is 3 seconds.
    pub fn with_shutdown_grace(mut self, grace: Duration) -> Self {
        self.settings_mut().shutdown_grace = grace;
        self
    }

    /// Leaves bound keywords, `default` and `additionalProperties` out of input schemas, for model
    /// providers that refuse them and clients that strip them. The descriptions state the bounds and
    /// defaults instead, and they are still enforced.
    pub fn without_bound_keywords(mut self) -> Self {
        self.settings_mut().list_options.keywords = BoundKeywords::LeftOut;
        self
    }

    /// Leaves `_meta["failure-first/contract"]` out of the tool list.
    pub fn without_contract_meta(mut self) -> Self {
        self.settings_mut().list_options.has_contract_meta = false;
        self
    }

    /// A handle that changes the tools, prompts and resources while the server runs.
    pub fn handle(&self) -> Handle {
        self.documents.note_handle();
        Handle::new(self.clone())
    }

    /// Finds what keeps the server from starting: a name that is taken or that clients refuse, a
    /// default that its own tool would refuse, or [limits](Self::with_limits) that do not fit.
    /// Serving does this first.
    pub fn check(&self) -> Result<(), Error> {
        #[cfg(any(feature = "http", feature = "redis"))]
        self.settings.confirmation_key.check()?;
        self.dispatcher.catalog.check(|name| self.wrapped.has_tool(name))
    }
}

#[cfg(feature = "testing")]
impl Server {
    /// A tool's entry in the list, with all that a setting could leave out of it.
    pub(crate) fn whole_listing(&self, name: &str) -> Option<rmcp::model::Tool> {
        let options = ListOptions { keywords: BoundKeywords::Included, has_contract_meta: true };
        self.dispatcher.describe(name).map(|tool| super::convert::tool(&tool, options))
    }
}

impl fmt::Debug for Server {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Server").field("name", &self.settings.name).finish_non_exhaustive()
    }
}

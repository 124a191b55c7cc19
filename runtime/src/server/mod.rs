//! The server. Only this module, and `Context::request`, know rmcp.

mod adopt;
mod catalog;
mod connection;
mod convert;
mod documents;
mod handle;
mod handler;
#[cfg(feature = "http")]
mod http;
mod native_tasks;
mod notify;
mod policy;
#[cfg(feature = "testing")]
mod rehearsal;
mod shutdown;
#[cfg(feature = "stdio")]
mod stdio;
mod tools;
mod wrapped;

#[cfg(feature = "http")]
pub use self::http::Http;
pub use handle::Handle;
pub use policy::{Access, ToolInfo};

use std::fmt;
use std::sync::{Arc, RwLock};
use std::time::Duration;

use rmcp::ServerHandler;
use tokio_util::sync::CancellationToken;

use self::catalog::Catalog;
use self::convert::Listing;
use self::policy::Policy;
use self::wrapped::Wrapped;
use crate::admit::Load;
use crate::caller::Caller;
use crate::error::Error;
use crate::input::Rules;
use crate::tasks::{TaskStore, Tasks};
use crate::tool_set::ToolSet;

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
    settings: Arc<Settings>,
    live: Arc<Live>,
}

#[derive(Clone)]
struct Settings {
    name: String,
    version: String,
    instructions: Option<String>,
    rules: Rules,
    max_running: usize,
    grace: Duration,
    listing: Listing,
    policy: Policy,
    /// Of a request that did not come over HTTP.
    caller: Caller,
    tasks: Arc<Tasks>,
    wrapped: Option<Arc<dyn Wrapped>>,
    /// False for tools in another server's router, which would not pass `tasks/get` on.
    has_native_tasks: bool,
    /// Whether a tool that writes stops after its arguments are checked.
    #[cfg(feature = "testing")]
    is_rehearsal: bool,
    #[cfg(feature = "http")]
    http: Http,
}

/// What changes while the server runs.
#[derive(Default)]
struct Live {
    catalog: RwLock<Catalog>,
    load: Arc<Load>,
    /// Fires when a shutdown begins.
    leaving: CancellationToken,
}

impl Server {
    /// A server without tools. Clients are shown `name` and `version`.
    pub fn new(name: impl Into<String>, version: impl Into<String>) -> Self {
        let name = name.into();
        let settings = Settings {
            tasks: Arc::new(Tasks::new(&TaskStore::memory(), &name)),
            name,
            version: version.into(),
            instructions: None,
            rules: Rules::default(),
            max_running: 256,
            grace: Duration::from_secs(3),
            listing: Listing { with_keywords: true, with_contract: true },
            policy: Policy::default(),
            caller: Caller::default(),
            wrapped: None,
            has_native_tasks: true,
            #[cfg(feature = "testing")]
            is_rehearsal: false,
            #[cfg(feature = "http")]
            http: Http::default(),
        };
        Self { settings: Arc::new(settings), live: Arc::default() }
    }

    fn with(mut self, change: impl FnOnce(&mut Settings)) -> Self {
        change(Arc::make_mut(&mut self.settings));
        self
    }

    /// Adds tools. A name that is taken is an error when the server [starts](Self::check).
    pub fn with_tools(self, tools: ToolSet) -> Self {
        let mut catalog = self.live.write();
        if let Err(problems) = catalog.add_tools(tools, None) {
            catalog.problems.extend(problems);
        }
        drop(catalog);
        self
    }

    /// Tells the model how to use the server as a whole.
    pub fn with_instructions(self, instructions: impl Into<String>) -> Self {
        self.with(|settings| settings.instructions = Some(instructions.into()))
    }

    /// Serves an existing rmcp handler beside this server's tools. Its prompts, resources and
    /// plain tools keep working, and the policy covers its tools too, by their annotations.
    pub fn wrapping(self, handler: impl ServerHandler) -> Self {
        self.with(|settings| settings.wrapped = Some(Arc::new(handler)))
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
        self,
        policy: impl Fn(&Caller, &ToolInfo<'_>) -> Access + Send + Sync + 'static,
    ) -> Self {
        self.with(|settings| settings.policy.rules.push(Arc::new(policy)))
    }

    /// Lists only the tools that are `read_only`, and refuses the others with `EXEC_DENIED`.
    pub fn read_only(self) -> Self {
        self.with(|settings| settings.policy.is_read_only = true)
    }

    /// Says who the client of a transport other than HTTP is. Without this, all such clients are
    /// one caller, so give a clone its own caller for each connection that you accept yourself.
    pub fn with_caller(self, caller: Caller) -> Self {
        self.with(|settings| settings.caller = caller)
    }

    /// Sets where tasks are kept. The default is [`TaskStore::memory`].
    pub fn with_task_store(self, store: TaskStore) -> Self {
        self.with(|settings| settings.tasks = Arc::new(Tasks::new(&store, &settings.name)))
    }

    /// Caps the calls that run at once, of all tools, tasks and stuck work included. Past it, a
    /// call gets `EXEC_BUSY`. A body that blocks holds a thread, so this caps those too.
    /// The default is 256.
    pub fn with_max_running(self, calls: usize) -> Self {
        self.with(|settings| settings.max_running = calls)
    }

    /// Caps the size of a call's arguments as compact JSON. The default is 4 MiB.
    pub fn with_max_argument_bytes(self, bytes: usize) -> Self {
        self.with(|settings| settings.rules.limits.bytes = bytes)
    }

    /// Caps how deep lists and objects nest in a call's arguments. The default is 32.
    pub fn with_max_argument_depth(self, levels: usize) -> Self {
        self.with(|settings| settings.rules.limits.depth = levels)
    }

    /// Adds keys that some client puts in the arguments by itself, and that are dropped without a
    /// word. `toolCallId` and `wait_for_previous` are always dropped, except by a `strict` tool.
    pub fn with_ignored_keys(self, keys: impl IntoIterator<Item: Into<String>>) -> Self {
        self.with(|settings| settings.rules.ignored_keys.extend(keys.into_iter().map(Into::into)))
    }

    /// Sets how long running work may go on at shutdown before it is stopped. The default is 3 seconds.
    pub fn with_shutdown_grace(self, grace: Duration) -> Self {
        self.with(|settings| settings.grace = grace)
    }

    /// Leaves bound keywords, `default` and `additionalProperties` out of input schemas, for model
    /// providers that refuse them. The descriptions still state the bounds, and they are still enforced.
    pub fn without_bound_keywords(self) -> Self {
        self.with(|settings| settings.listing.with_keywords = false)
    }

    /// Leaves `_meta["failure-first/contract"]` out of the tool list.
    pub fn without_contract_meta(self) -> Self {
        self.with(|settings| settings.listing.with_contract = false)
    }

    /// A handle that changes the tools, prompts and resources while the server runs.
    pub fn handle(&self) -> Handle {
        self.live.write().is_live = true;
        Handle::new(self.clone())
    }

    /// Finds what keeps the server from starting: a name that is taken or that clients refuse, or
    /// a default that its own tool would refuse. Serving does this first.
    pub fn check(&self) -> Result<(), Error> {
        let catalog = self.live.read();
        let mut problems = catalog.problems.clone();
        problems.extend(catalog.clashes_with(self.settings.wrapped.as_deref()));
        Error::unless_none(&problems)
    }

    #[cfg(any(feature = "stdio", feature = "http"))]
    fn announce_start(&self, transport: fmt::Arguments<'_>) {
        let (Settings { name, version, .. }, tools) =
            (&*self.settings, self.live.read().tool_count());
        crate::log::notice(format_args!(
            "{name} {version}: {tools} tools loaded, serving on {transport}"
        ));
    }
}

impl Live {
    fn read(&self) -> std::sync::RwLockReadGuard<'_, Catalog> {
        self.catalog.read().unwrap_or_else(std::sync::PoisonError::into_inner)
    }

    fn write(&self) -> std::sync::RwLockWriteGuard<'_, Catalog> {
        self.catalog.write().unwrap_or_else(std::sync::PoisonError::into_inner)
    }
}

impl fmt::Debug for Server {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Server").field("name", &self.settings.name).finish_non_exhaustive()
    }
}

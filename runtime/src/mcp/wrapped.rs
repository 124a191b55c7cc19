//! An author's existing rmcp handler, served beside our tools.
// A handler may use any part of the protocol that rmcp still has.
#![allow(deprecated)]

use std::borrow::Cow;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use futures::future::BoxFuture;
use rmcp::model::*;
use rmcp::service::SubscriptionContext;
use rmcp::{RoleServer, ServerHandler};

use super::known_names::KnownNames;
use super::{McpResult, RequestContext};

pub(super) type NotificationContext = rmcp::service::NotificationContext<RoleServer>;

/// The methods of `ServerHandler` that a server passes on untouched, for `$callback!` to expand.
macro_rules! passed_on {
    ($callback:ident) => {
        $callback! {
            ping(context: RequestContext) -> McpResult<()>;
            complete(request: CompleteRequestParams, context: RequestContext) -> McpResult<CompleteResult>;
            set_level(request: SetLevelRequestParams, context: RequestContext) -> McpResult<()>;
            subscribe(request: SubscribeRequestParams, context: RequestContext) -> McpResult<()>;
            unsubscribe(request: UnsubscribeRequestParams, context: RequestContext) -> McpResult<()>;
            list_skills(page: Option<PaginatedRequestParams>, context: RequestContext) -> McpResult<ListSkillsResult>;
            get_skill(request: GetSkillRequestParams, context: RequestContext) -> McpResult<GetSkillResult>;
            read_resource_directory(request: ReadResourceDirectoryRequestParams, context: RequestContext)
                -> McpResult<ReadResourceDirectoryResult>;
            on_initialized(context: NotificationContext) -> ();
            on_cancelled(notification: CancelledNotificationParam, context: NotificationContext) -> ();
            on_progress(notification: ProgressNotificationParam, context: NotificationContext) -> ();
            on_roots_list_changed(context: NotificationContext) -> ();
            on_custom_notification(notification: CustomNotification, context: NotificationContext) -> ();
        }
    };
}
pub(super) use passed_on;

/// The methods in which a server has a part of its own.
macro_rules! shared {
    ($callback:ident) => {
        $callback! {
            initialize(request: InitializeRequestParams, context: RequestContext) -> McpResult<InitializeResult>;
            discover(context: RequestContext) -> McpResult<DiscoverResult>;
            listen(context: SubscriptionContext) -> McpResult<()>;
            list_tools(page: Option<PaginatedRequestParams>, context: RequestContext) -> McpResult<ListToolsResult>;
            call_tool(request: CallToolRequestParams, context: RequestContext) -> McpResult<CallToolResponse>;
            list_prompts(page: Option<PaginatedRequestParams>, context: RequestContext) -> McpResult<ListPromptsResult>;
            get_prompt(request: GetPromptRequestParams, context: RequestContext) -> McpResult<GetPromptResponse>;
            list_resources(page: Option<PaginatedRequestParams>, context: RequestContext) -> McpResult<ListResourcesResult>;
            list_resource_templates(page: Option<PaginatedRequestParams>, context: RequestContext)
                -> McpResult<ListResourceTemplatesResult>;
            read_resource(request: ReadResourceRequestParams, context: RequestContext) -> McpResult<ReadResourceResponse>;
            get_task(request: GetTaskParams, context: RequestContext) -> McpResult<GetTaskResult>;
            update_task(request: UpdateTaskParams, context: RequestContext) -> McpResult<()>;
            cancel_task(request: CancelTaskParams, context: RequestContext) -> McpResult<()>;
            on_custom_request(request: CustomRequest, context: RequestContext) -> McpResult<CustomResult>;
        }
    };
}

macro_rules! declare {
    ($($method:ident($($name:ident: $type:ty),*) -> $output:ty;)*) => {$(
        fn $method(&self, $($name: $type),*) -> BoxFuture<'_, $output>;
    )*};
}

macro_rules! define {
    ($($method:ident($($name:ident: $type:ty),*) -> $output:ty;)*) => {$(
        fn $method(&self, $($name: $type),*) -> BoxFuture<'_, $output> {
            Box::pin(ServerHandler::$method(self, $($name),*))
        }
    )*};
}

/// `ServerHandler` as a trait object. With it `Server` is not generic, and so rmcp's serving loop
/// is compiled once here and not again in every crate that has a server.
pub(super) trait Handler: Send + Sync {
    fn get_info(&self) -> ServerConfig;
    fn get_tool(&self, name: &str) -> Option<Tool>;
    fn supported_protocol_versions(&self) -> Cow<'static, [ProtocolVersion]>;
    fn accepted_subscription_filter(
        &self,
        requested: &SubscriptionFilter,
    ) -> Option<SubscriptionFilter>;
    passed_on!(declare);
    shared!(declare);
}

impl<H: ServerHandler> Handler for H {
    fn get_info(&self) -> ServerConfig {
        ServerHandler::get_info(self)
    }

    fn get_tool(&self, name: &str) -> Option<Tool> {
        ServerHandler::get_tool(self, name)
    }

    fn supported_protocol_versions(&self) -> Cow<'static, [ProtocolVersion]> {
        ServerHandler::supported_protocol_versions(self)
    }

    fn accepted_subscription_filter(
        &self,
        requested: &SubscriptionFilter,
    ) -> Option<SubscriptionFilter> {
        ServerHandler::accepted_subscription_filter(self, requested)
    }

    passed_on!(define);
    shared!(define);
}

/// Answers as rmcp does for a method that a handler leaves out.
struct Nothing;

impl ServerHandler for Nothing {}

/// The handler that a server wraps, if it wraps one.
#[derive(Clone, Default)]
pub(crate) struct Wrapped {
    handler: Option<Arc<dyn Handler>>,
    pub(super) tool_names: KnownNames,
}

impl Wrapped {
    pub(super) fn new(handler: impl ServerHandler) -> Self {
        Self { handler: Some(Arc::new(handler)), tool_names: KnownNames::default() }
    }

    pub(super) fn is_some(&self) -> bool {
        self.handler.is_some()
    }

    /// The handler, or one that has nothing.
    pub(super) fn handler(&self) -> &dyn Handler {
        self.handler.as_deref().unwrap_or(&Nothing)
    }

    pub(super) fn has_tool(&self, name: &str) -> bool {
        self.handler().get_tool(name).is_some()
    }

    /// `name`, if the handler has listed such a tool, or has it in `get_tool`.
    pub(super) fn known_name(&self, name: &str) -> Option<Arc<str>> {
        self.tool_names.get(name).or_else(|| {
            if catch_unwind(AssertUnwindSafe(|| self.has_tool(name))).ok()? {
                self.tool_names.add(name);
            }
            self.tool_names.get(name)
        })
    }

    pub(super) fn with_tools(&self) -> Option<&dyn Handler> {
        self.declaring(|capabilities| capabilities.tools.is_some())
    }

    pub(super) fn with_prompts(&self) -> Option<&dyn Handler> {
        self.declaring(|capabilities| capabilities.prompts.is_some())
    }

    pub(super) fn with_resources(&self) -> Option<&dyn Handler> {
        self.declaring(|capabilities| capabilities.resources.is_some())
    }

    pub(super) fn with_tasks(&self) -> Option<&dyn Handler> {
        self.declaring(ServerCapabilities::supports_tasks)
    }

    /// The handler, if it declares a capability.
    fn declaring(&self, has: fn(&ServerCapabilities) -> bool) -> Option<&dyn Handler> {
        self.handler.as_deref().filter(|handler| has(&handler.get_info().capabilities))
    }
}

/// What we add to a wrapped handler's list goes on its first page.
pub(super) fn is_first_page(page: Option<&PaginatedRequestParams>) -> bool {
    page.is_none_or(|page| page.cursor.is_none())
}

/// Looks for a tool in `get_tool` and then in the list, as a handler that is written by hand may
/// have only the second.
pub(super) async fn find_tool(
    handler: &dyn Handler,
    name: &str,
    context: &RequestContext,
) -> Option<Tool> {
    const MAX_PAGES: usize = 100;
    if let Some(tool) = handler.get_tool(name) {
        return Some(tool);
    }
    let mut page = None;
    for _ in 0..MAX_PAGES {
        let list = handler.list_tools(page, context.clone()).await.ok()?;
        if let Some(tool) = list.tools.into_iter().find(|tool| tool.name == name) {
            return Some(tool);
        }
        page = Some(PaginatedRequestParams::default().with_cursor(Some(list.next_cursor?)));
    }
    None
}

//! [`Server`] as an rmcp handler: each method, and where it goes.
#![allow(deprecated)]

use std::borrow::Cow;

use rmcp::ServerHandler;
use rmcp::model::*;
use rmcp::service::SubscriptionContext;

use super::convert::{self, catch_panic, protocol_error};
use super::wrapped::{NotificationContext, passed_on};
use super::{McpResult, RequestContext, Server, custom, native_tasks, notify, tools};
use crate::work::log;

macro_rules! pass_on {
    ($($method:ident($($name:ident: $type:ty),*) -> $output:ty;)*) => {$(
        fn $method(&self, $($name: $type),*) -> impl Future<Output = $output> + Send + '_ {
            self.wrapped.handler().$method($($name),*)
        }
    )*};
}

impl ServerHandler for Server {
    passed_on!(pass_on);

    fn get_info(&self) -> ServerConfig {
        introduce(self, self.wrapped.handler().get_info())
    }

    fn supported_protocol_versions(&self) -> Cow<'static, [ProtocolVersion]> {
        self.wrapped.handler().supported_protocol_versions()
    }

    async fn initialize(
        &self,
        request: InitializeRequestParams,
        context: RequestContext,
    ) -> McpResult<InitializeResult> {
        check_ready(self)?;
        let peer = context.peer.clone();
        let until = notify::NotifyUntil::of(&context);
        let info = introduce(self, self.wrapped.handler().initialize(request, context).await?);
        notify::during_session(self, peer, &info.capabilities, until);
        Ok(info)
    }

    async fn discover(&self, context: RequestContext) -> McpResult<DiscoverResult> {
        check_ready(self)?;
        let theirs = self.wrapped.handler().discover(context).await?;
        let mut info = self.wrapped.handler().get_info();
        info.capabilities = theirs.capabilities;
        info.instructions = theirs.instructions;
        let mut result =
            DiscoverResult::from_server_info(theirs.supported_versions, introduce(self, info));
        result.ttl_ms = theirs.ttl_ms;
        result.cache_scope = theirs.cache_scope;
        Ok(result)
    }

    fn accepted_subscription_filter(
        &self,
        requested: &SubscriptionFilter,
    ) -> Option<SubscriptionFilter> {
        let mut filter =
            self.wrapped.handler().accepted_subscription_filter(requested).unwrap_or_default();
        filter.tools_list_changed = Some(true);
        filter.prompts_list_changed = Some(true);
        filter.resources_list_changed = Some(true);
        Some(filter)
    }

    async fn listen(&self, context: SubscriptionContext) -> McpResult<()> {
        notify::during_subscription(self, context).await
    }

    fn get_tool(&self, name: &str) -> Option<Tool> {
        let options = self.settings.list_options;
        match self.dispatcher.describe(name) {
            // There, rmcp asks for every call, and reads only the input schema.
            Some(tool) if self.settings.is_on_http => Some(convert::bare_tool(&tool, options)),
            Some(tool) => Some(convert::tool(&tool, options)),
            None => self.wrapped.handler().get_tool(name),
        }
    }

    async fn list_tools(
        &self,
        page: Option<PaginatedRequestParams>,
        context: RequestContext,
    ) -> McpResult<ListToolsResult> {
        check_ready(self)?;
        catch_panic("tools/list", tools::list(self, page, context)).await.map_err(protocol_error)?
    }

    fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext,
    ) -> impl Future<Output = McpResult<CallToolResponse>> + Send + '_ {
        // Boxed, so that the task that rmcp makes for every request stays small.
        Box::pin(tools::call(self, request, context))
    }

    async fn list_prompts(
        &self,
        page: Option<PaginatedRequestParams>,
        context: RequestContext,
    ) -> McpResult<ListPromptsResult> {
        self.documents.list_prompts(&self.wrapped, page, context).await
    }

    async fn get_prompt(
        &self,
        request: GetPromptRequestParams,
        context: RequestContext,
    ) -> McpResult<GetPromptResponse> {
        let response = self.documents.get_prompt(&self.wrapped, request, context);
        self.dispatcher.executor.within_runtime(response).await
    }

    async fn list_resources(
        &self,
        page: Option<PaginatedRequestParams>,
        context: RequestContext,
    ) -> McpResult<ListResourcesResult> {
        self.documents.list_resources(&self.wrapped, page, context).await
    }

    async fn list_resource_templates(
        &self,
        page: Option<PaginatedRequestParams>,
        context: RequestContext,
    ) -> McpResult<ListResourceTemplatesResult> {
        self.documents.list_resource_templates(&self.wrapped, page, context).await
    }

    async fn read_resource(
        &self,
        request: ReadResourceRequestParams,
        context: RequestContext,
    ) -> McpResult<ReadResourceResponse> {
        let response = self.documents.read_resource(&self.wrapped, request, context);
        self.dispatcher.executor.within_runtime(response).await
    }

    async fn get_task(
        &self,
        request: GetTaskParams,
        context: RequestContext,
    ) -> McpResult<GetTaskResult> {
        native_tasks::get(self, request, context).await
    }

    async fn update_task(
        &self,
        request: UpdateTaskParams,
        context: RequestContext,
    ) -> McpResult<()> {
        native_tasks::update(self, request, context).await
    }

    async fn cancel_task(
        &self,
        request: CancelTaskParams,
        context: RequestContext,
    ) -> McpResult<()> {
        native_tasks::cancel(self, request, context).await
    }

    async fn on_custom_request(
        &self,
        request: CustomRequest,
        context: RequestContext,
    ) -> McpResult<CustomResult> {
        custom::request(&self.wrapped, request, context).await
    }
}

/// A server on a transport of the author's own has had no chance to refuse to start, so it refuses
/// its first request.
fn check_ready(server: &Server) -> McpResult<()> {
    server.check().map_err(|error| {
        let message = format!("the server cannot start: {error}");
        log::error(format_args!("{message}"));
        ErrorData::internal_error(message, None)
    })
}

/// Adds what the server brings to what the wrapped handler says of itself.
fn introduce(server: &Server, mut info: ServerConfig) -> ServerConfig {
    let settings = &server.settings;
    info.server_info.name = settings.name.clone();
    info.server_info.version = settings.version.clone();
    info.instructions = settings.instructions.clone().or(info.instructions);

    let capabilities = &mut info.capabilities;
    capabilities.tools.get_or_insert_default().list_changed = Some(true);
    // Through a handle, anything may come later.
    let has_handle = server.documents.has_handle();
    if has_handle {
        capabilities.prompts.get_or_insert_default().list_changed = Some(true);
        capabilities.resources.get_or_insert_default().list_changed = Some(true);
    }
    if has_handle || server.dispatcher.catalog.has_task_tools() {
        let extensions = capabilities.extensions.get_or_insert_default();
        extensions.entry(TASKS_EXTENSION_ID.into()).or_default();
    }
    info
}

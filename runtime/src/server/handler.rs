//! [`Server`] as an rmcp handler: each method, and where it goes.
#![allow(deprecated)]

use std::borrow::Cow;

use rmcp::ServerHandler;
use rmcp::model::*;
use rmcp::service::SubscriptionContext;

use super::Server;
use super::wrapped::{Notice, Outcome, Request, passed_on};

macro_rules! pass_on {
    ($($method:ident($($name:ident: $type:ty),*) -> $output:ty;)*) => {$(
        fn $method(&self, $($name: $type),*) -> impl Future<Output = $output> + Send + '_ {
            self.inner().$method($($name),*)
        }
    )*};
}

impl Server {
    /// For a server on a transport of the author's own, which has had no chance to refuse to start.
    fn ready(&self) -> Outcome<()> {
        self.check().map_err(|error| {
            crate::log::error(format_args!("the server cannot start: {error}"));
            ErrorData::internal_error(format!("the server cannot start: {error}"), None)
        })
    }

    /// Adds what this server brings to what the wrapped handler says of itself.
    fn introduce(&self, mut info: ServerConfig) -> ServerConfig {
        let settings = &self.settings;
        (info.server_info.name, info.server_info.version) =
            (settings.name.clone(), settings.version.clone());
        info.instructions = settings.instructions.clone().or(info.instructions);

        let (capabilities, catalog) = (&mut info.capabilities, self.live.read());
        capabilities.tools.get_or_insert_default().list_changed = Some(true);
        if catalog.is_live {
            capabilities.prompts.get_or_insert_default().list_changed = Some(true);
            capabilities.resources.get_or_insert_default().list_changed = Some(true);
        }
        if catalog.is_live || catalog.has_task_tools() {
            capabilities
                .extensions
                .get_or_insert_default()
                .entry(TASKS_EXTENSION_ID.into())
                .or_default();
        }
        info
    }
}

impl ServerHandler for Server {
    passed_on!(pass_on);

    fn get_info(&self) -> ServerConfig {
        self.introduce(self.inner().get_info())
    }

    fn supported_protocol_versions(&self) -> Cow<'static, [ProtocolVersion]> {
        self.inner().supported_protocol_versions()
    }

    async fn initialize(
        &self,
        request: InitializeRequestParams,
        context: Request,
    ) -> Outcome<InitializeResult> {
        self.ready()?;
        let peer = context.peer.clone();
        let info = self.introduce(self.inner().initialize(request, context).await?);
        self.notify_session(peer, &info.capabilities);
        Ok(info)
    }

    async fn discover(&self, context: Request) -> Outcome<DiscoverResult> {
        self.ready()?;
        let inner = self.inner().discover(context).await?;
        let mut info = self.inner().get_info();
        (info.capabilities, info.instructions) = (inner.capabilities, inner.instructions);
        let mut result =
            DiscoverResult::from_server_info(inner.supported_versions, self.introduce(info));
        (result.ttl_ms, result.cache_scope) = (inner.ttl_ms, inner.cache_scope);
        Ok(result)
    }

    fn accepted_subscription_filter(
        &self,
        requested: &SubscriptionFilter,
    ) -> Option<SubscriptionFilter> {
        let mut filter = self.inner().accepted_subscription_filter(requested).unwrap_or_default();
        filter.tools_list_changed = Some(true);
        filter.prompts_list_changed = Some(true);
        filter.resources_list_changed = Some(true);
        Some(filter)
    }

    async fn listen(&self, context: SubscriptionContext) -> Outcome<()> {
        self.notify_subscription(context).await
    }

    fn get_tool(&self, name: &str) -> Option<Tool> {
        let entry = self.live.read().tools.items.get(name).cloned();
        entry
            .map(|entry| entry.listed(self.settings.listing))
            .or_else(|| self.inner().get_tool(name))
    }

    async fn list_tools(
        &self,
        page: Option<PaginatedRequestParams>,
        context: Request,
    ) -> Outcome<ListToolsResult> {
        self.ready()?;
        super::documents::guarded("tools/list", self.tool_list(page, context)).await?
    }

    fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: Request,
    ) -> impl Future<Output = Outcome<CallToolResponse>> + Send + '_ {
        // Boxed, so that the task that rmcp makes for every request stays small.
        Box::pin(self.tool_call(request, context))
    }

    async fn list_prompts(
        &self,
        page: Option<PaginatedRequestParams>,
        context: Request,
    ) -> Outcome<ListPromptsResult> {
        self.prompt_list(page, context).await
    }

    async fn get_prompt(
        &self,
        request: GetPromptRequestParams,
        context: Request,
    ) -> Outcome<GetPromptResponse> {
        self.prompt(request, context).await
    }

    async fn list_resources(
        &self,
        page: Option<PaginatedRequestParams>,
        context: Request,
    ) -> Outcome<ListResourcesResult> {
        self.resource_list(page, context).await
    }

    async fn list_resource_templates(
        &self,
        page: Option<PaginatedRequestParams>,
        context: Request,
    ) -> Outcome<ListResourceTemplatesResult> {
        match self.wrapped_with(|it| it.resources.is_some()) {
            None if self.live.read().is_live => {
                Ok(ListResourceTemplatesResult::with_all_items(Vec::new()))
            }
            _ => self.inner().list_resource_templates(page, context).await,
        }
    }

    async fn read_resource(
        &self,
        request: ReadResourceRequestParams,
        context: Request,
    ) -> Outcome<ReadResourceResponse> {
        self.resource(request, context).await
    }

    async fn get_task(&self, request: GetTaskParams, context: Request) -> Outcome<GetTaskResult> {
        match self.own_task(&request.task_id, &context).await? {
            Some(record) => Ok(self.task_details(record, context).await),
            None => self.inner().get_task(request, context).await,
        }
    }

    async fn update_task(&self, request: UpdateTaskParams, context: Request) -> Outcome<()> {
        // Our tasks never ask for input, and the protocol has answers to nothing ignored.
        match self.own_task(&request.task_id, &context).await? {
            Some(_) => Ok(()),
            None => self.inner().update_task(request, context).await,
        }
    }

    async fn cancel_task(&self, request: CancelTaskParams, context: Request) -> Outcome<()> {
        match self.own_task(&request.task_id, &context).await? {
            Some(record) => self
                .settings
                .tasks
                .cancel(&record.id)
                .await
                .map_err(super::documents::protocol_error),
            None => self.inner().cancel_task(request, context).await,
        }
    }
}

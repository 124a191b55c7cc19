//! An existing rmcp handler inside a [`Server`].
// A handler may use any part of the protocol that rmcp still has.
#![allow(deprecated)]

use std::borrow::Cow;
use std::sync::Arc;

use futures::future::BoxFuture;
use rmcp::model::*;
use rmcp::service::{NotificationContext, RequestContext, SubscriptionContext};
use rmcp::{RoleServer, ServerHandler};

use super::Server;
use super::tools::{Other, plain_info};
use crate::call::{Answer, fingerprint};
use crate::caller::Caller;
use crate::input::Leaf;
use crate::run::{Client, Confirmation};
use crate::wording;

pub(super) type Request = RequestContext<RoleServer>;
pub(super) type Notice = NotificationContext<RoleServer>;
pub(super) type Outcome<T> = Result<T, ErrorData>;

/// The methods of `ServerHandler` that a server passes on untouched, for `$callback!` to expand.
macro_rules! passed_on {
    ($callback:ident) => {
        $callback! {
            ping(context: Request) -> Outcome<()>;
            complete(request: CompleteRequestParams, context: Request) -> Outcome<CompleteResult>;
            set_level(request: SetLevelRequestParams, context: Request) -> Outcome<()>;
            subscribe(request: SubscribeRequestParams, context: Request) -> Outcome<()>;
            unsubscribe(request: UnsubscribeRequestParams, context: Request) -> Outcome<()>;
            on_custom_request(request: CustomRequest, context: Request) -> Outcome<CustomResult>;
            list_skills(page: Option<PaginatedRequestParams>, context: Request) -> Outcome<ListSkillsResult>;
            get_skill(request: GetSkillRequestParams, context: Request) -> Outcome<GetSkillResult>;
            read_resource_directory(request: ReadResourceDirectoryRequestParams, context: Request)
                -> Outcome<ReadResourceDirectoryResult>;
            on_initialized(context: Notice) -> ();
            on_cancelled(notification: CancelledNotificationParam, context: Notice) -> ();
            on_progress(notification: ProgressNotificationParam, context: Notice) -> ();
            on_roots_list_changed(context: Notice) -> ();
            on_custom_notification(notification: CustomNotification, context: Notice) -> ();
        }
    };
}
pub(super) use passed_on;

/// The methods in which a server has a part of its own.
macro_rules! shared {
    ($callback:ident) => {
        $callback! {
            initialize(request: InitializeRequestParams, context: Request) -> Outcome<InitializeResult>;
            discover(context: Request) -> Outcome<DiscoverResult>;
            listen(context: SubscriptionContext) -> Outcome<()>;
            list_tools(page: Option<PaginatedRequestParams>, context: Request) -> Outcome<ListToolsResult>;
            call_tool(request: CallToolRequestParams, context: Request) -> Outcome<CallToolResponse>;
            list_prompts(page: Option<PaginatedRequestParams>, context: Request) -> Outcome<ListPromptsResult>;
            get_prompt(request: GetPromptRequestParams, context: Request) -> Outcome<GetPromptResponse>;
            list_resources(page: Option<PaginatedRequestParams>, context: Request) -> Outcome<ListResourcesResult>;
            list_resource_templates(page: Option<PaginatedRequestParams>, context: Request)
                -> Outcome<ListResourceTemplatesResult>;
            read_resource(request: ReadResourceRequestParams, context: Request) -> Outcome<ReadResourceResponse>;
            get_task(request: GetTaskParams, context: Request) -> Outcome<GetTaskResult>;
            update_task(request: UpdateTaskParams, context: Request) -> Outcome<()>;
            cancel_task(request: CancelTaskParams, context: Request) -> Outcome<()>;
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
pub(super) trait Wrapped: Send + Sync {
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

impl<H: ServerHandler> Wrapped for H {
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

impl Server {
    pub(super) fn inner(&self) -> &dyn Wrapped {
        self.settings.wrapped.as_deref().unwrap_or(&Nothing)
    }

    /// The wrapped handler, if it declares a capability.
    pub(super) fn wrapped_with(
        &self,
        has: impl Fn(&ServerCapabilities) -> bool,
    ) -> Option<&dyn Wrapped> {
        self.settings.wrapped.as_deref().filter(|wrapped| has(&wrapped.get_info().capabilities))
    }

    pub(super) async fn call_wrapped(
        &self,
        mut request: CallToolRequestParams,
        context: Request,
        caller: &Caller,
    ) -> Result<Answer, Other> {
        let name = request.name.clone();
        let Some(wrapped) = self.wrapped_with(|it| it.tools.is_some()) else {
            return Err(self.unknown_tool(&name, caller));
        };
        let policy = &self.settings.policy;
        let tool = match policy.allows_all() {
            true => None,
            false => find_tool(wrapped, &name, &context)
                .await
                .map(Some)
                .ok_or_else(|| self.unknown_tool(&name, caller))?,
        };
        let access = policy.access(caller, &plain_info(&name, tool.as_ref()));
        let disabled = self.live.read().tools.disabled.get(&*name).cloned();
        if self.admit_caller(access, disabled, &name, caller)? {
            let client = Arc::new(self.connection(context.clone(), Some(&request)));
            let arguments = request.arguments.iter().flatten();
            let leaves = arguments.map(|(path, value)| Leaf {
                path: path.clone(),
                json: value.to_string(),
                secret: false,
            });
            let question = wording::confirmation(&name, &leaves.collect::<Vec<_>>());
            let call = fingerprint(
                &serde_json::json!([caller.owner(), name, request.arguments]).to_string(),
            );
            match client.confirm(question, call).await {
                Confirmation::Given => {
                    (request.input_responses, request.request_state) = (None, None)
                }
                Confirmation::Refused(failure) => return Err(failure.into()),
                Confirmation::Pending { question, call } => {
                    return Ok(Answer::Question { text: question, call });
                }
            }
        }
        Err(Other::Response(Box::new(wrapped.call_tool(request, context).await)))
    }
}

/// A handler that is written by hand may know its tools only in its list.
async fn find_tool(wrapped: &dyn Wrapped, name: &str, context: &Request) -> Option<Tool> {
    const MAX_PAGES: usize = 100;
    if let Some(tool) = wrapped.get_tool(name) {
        return Some(tool);
    }
    let mut page = None;
    for _ in 0..MAX_PAGES {
        let list = wrapped.list_tools(page, context.clone()).await.ok()?;
        if let Some(tool) = list.tools.into_iter().find(|tool| tool.name == name) {
            return Some(tool);
        }
        page = Some(PaginatedRequestParams::default().with_cursor(Some(list.next_cursor?)));
    }
    None
}

//! Prompts and resources that were added through a handle, beside those of a wrapped handler.

use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, RwLock};

use futures::future::BoxFuture;
use rmcp::model::{
    self, ErrorData, GetPromptRequestParams, GetPromptResponse, GetPromptResult, JsonObject,
    ListPromptsResult, ListResourceTemplatesResult, ListResourcesResult, PaginatedRequestParams,
    ReadResourceRequestParams, ReadResourceResponse, ReadResourceResult,
};

use super::convert::{catch_panic, protocol_error, redacted};
use super::wrapped::{Handler, Wrapped, is_first_page};
use super::{McpResult, RequestContext, wording};
use crate::call::{Registry, unknown_name};
use crate::contract::Failure;
use crate::contract::text::one_line;
use crate::output::details;
use crate::sync::read;

/// How much of an unknown URI an error repeats.
const MAX_URI: usize = 2_000;

pub(super) struct Documents {
    pub prompts: RwLock<Registry<Prompt>>,
    pub resources: RwLock<Registry<Resource>>,
    /// Whether there is a handle, through which prompts and resources may come later.
    has_handle: AtomicBool,
}

/// A prompt or a resource: its entry in the list, and the author's code that gives its content.
pub(super) struct Document<Listed, Arguments, Content> {
    pub listed: Listed,
    pub read: Box<dyn Fn(Arguments) -> BoxFuture<'static, Result<Content, Failure>> + Send + Sync>,
}

type Prompt = Document<model::Prompt, JsonObject, GetPromptResult>;
type Resource = Document<model::Resource, (), ReadResourceResult>;

impl<Listed, Arguments, Content> Document<Listed, Arguments, Content> {
    async fn read(&self, name: &str, arguments: Arguments) -> McpResult<Content> {
        let read = catch_panic(name, async { (self.read)(arguments).await }).await;
        read.map_err(protocol_error)?.map_err(|failure| authors_error(failure, name))
    }
}

/// The protocol error for a failure of the author's code, with its details.
fn authors_error(failure: Failure, name: &str) -> model::ErrorData {
    let mut failure = redacted(failure, name);
    let text = failure.inner.details.take();
    let mut error = protocol_error(failure);
    if let Some(text) = text {
        let details = details::after_message(&error.message, text);
        error.message.to_mut().push_str(&details);
    }
    error
}

impl Default for Documents {
    fn default() -> Self {
        Self {
            prompts: RwLock::new(Registry::new("prompt")),
            resources: RwLock::new(Registry::new("resource")),
            has_handle: AtomicBool::new(false),
        }
    }
}

impl Documents {
    pub(super) fn note_handle(&self) {
        self.has_handle.store(true, SeqCst);
    }

    pub(super) fn has_handle(&self) -> bool {
        self.has_handle.load(SeqCst)
    }

    pub(super) async fn list_prompts(
        &self,
        wrapped: &Wrapped,
        page: Option<PaginatedRequestParams>,
        context: RequestContext,
    ) -> McpResult<ListPromptsResult> {
        let is_first_page = is_first_page(page.as_ref());
        self.check_cursor(page.as_ref(), wrapped, wrapped.with_prompts())?;
        let mut list = if wrapped.with_prompts().is_none() && self.has_handle() {
            ListPromptsResult::with_all_items(Vec::new())
        } else {
            wrapped.handler().list_prompts(page, context).await?
        };
        let ours = read(&self.prompts);
        list.prompts.retain(|prompt| !ours.masks(&prompt.name));
        if is_first_page {
            list.prompts.splice(..0, ours.enabled().map(|prompt| prompt.listed.clone()));
        }
        Ok(list)
    }

    pub(super) async fn get_prompt(
        &self,
        wrapped: &Wrapped,
        request: GetPromptRequestParams,
        context: RequestContext,
    ) -> McpResult<GetPromptResponse> {
        let Some(prompt) = find(&self.prompts, &request.name)? else {
            return match wrapped.with_prompts() {
                Some(handler) => handler.get_prompt(request, context).await,
                None => Err(ErrorData::invalid_params(
                    unknown_name("prompt", &request.name, None),
                    None,
                )),
            };
        };
        let arguments = request.arguments.unwrap_or_default();
        for argument in prompt.listed.arguments.iter().flatten() {
            if argument.required == Some(true) && !arguments.contains_key(&argument.name) {
                return Err(protocol_error(wording::prompt_argument_missing(&argument.name)));
            }
        }
        prompt.read(&request.name, arguments).await.map(Into::into)
    }

    pub(super) async fn list_resources(
        &self,
        wrapped: &Wrapped,
        page: Option<PaginatedRequestParams>,
        context: RequestContext,
    ) -> McpResult<ListResourcesResult> {
        let is_first_page = is_first_page(page.as_ref());
        self.check_cursor(page.as_ref(), wrapped, wrapped.with_resources())?;
        let mut list = if self.has_the_only_resources(wrapped) {
            ListResourcesResult::with_all_items(Vec::new())
        } else {
            wrapped.handler().list_resources(page, context).await?
        };
        let ours = read(&self.resources);
        list.resources.retain(|resource| !ours.masks(&resource.uri));
        if is_first_page {
            list.resources.splice(..0, ours.enabled().map(|resource| resource.listed.clone()));
        }
        Ok(list)
    }

    pub(super) async fn list_resource_templates(
        &self,
        wrapped: &Wrapped,
        page: Option<PaginatedRequestParams>,
        context: RequestContext,
    ) -> McpResult<ListResourceTemplatesResult> {
        self.check_cursor(page.as_ref(), wrapped, wrapped.with_resources())?;
        if self.has_the_only_resources(wrapped) {
            return Ok(ListResourceTemplatesResult::with_all_items(Vec::new()));
        }
        wrapped.handler().list_resource_templates(page, context).await
    }

    pub(super) async fn read_resource(
        &self,
        wrapped: &Wrapped,
        request: ReadResourceRequestParams,
        context: RequestContext,
    ) -> McpResult<ReadResourceResponse> {
        let uri = &request.uri;
        if let Some(resource) = find(&self.resources, uri)? {
            return resource.read(uri, ()).await.map(Into::into);
        }
        let Some(handler) = wrapped.with_resources() else {
            let data = serde_json::json!({"uri": one_line(uri, MAX_URI)});
            return Err(ErrorData::resource_not_found(
                unknown_name("resource", uri, None),
                Some(data),
            ));
        };
        handler.read_resource(request, context).await
    }

    /// A list that no wrapped handler is asked for is one page, so no cursor is one that we gave.
    fn check_cursor(
        &self,
        page: Option<&PaginatedRequestParams>,
        wrapped: &Wrapped,
        declaring: Option<&dyn Handler>,
    ) -> McpResult<()> {
        let is_asked = declaring.is_some() || (wrapped.is_some() && !self.has_handle());
        if is_asked || is_first_page(page) { Ok(()) } else { Err(wording::bad_cursor()) }
    }

    /// Whether we declare the capability and the wrapped handler does not, so that it must not be asked.
    fn has_the_only_resources(&self, wrapped: &Wrapped) -> bool {
        wrapped.with_resources().is_none() && self.has_handle()
    }
}

/// `None` if it is not ours, and an error if it is disabled, whoever has it.
fn find<T>(registry: &RwLock<Registry<T>>, name: &str) -> McpResult<Option<Arc<T>>> {
    let registry = read(registry);
    match registry.why_disabled(name) {
        Some(failure) => Err(authors_error(failure.clone(), name)),
        None => Ok(registry.get(name).cloned()),
    }
}

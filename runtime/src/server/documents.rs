//! Prompts and resources that were added through a handle, beside those of a wrapped handler.

use std::panic::AssertUnwindSafe;
use std::sync::Arc;

use futures::FutureExt;
use futures::future::BoxFuture;
use rmcp::model::{
    self, ErrorData, GetPromptRequestParams, GetPromptResponse, GetPromptResult, JsonObject,
    ListPromptsResult, ListResourcesResult, PaginatedRequestParams, ReadResourceRequestParams,
    ReadResourceResponse, ReadResourceResult,
};

use super::Server;
use super::catalog::Shelf;
use super::wrapped::{Outcome, Request};
use crate::failure::{Code, Failure};
use crate::reply::disclose;
use crate::run::panic_failure;
use crate::secrets::Secrets;
use crate::wording;

/// What is listed, and the author's code that gives the content.
pub(super) struct Document<L, A, R> {
    pub listed: L,
    pub read: Box<dyn Fn(A) -> BoxFuture<'static, Result<R, Failure>> + Send + Sync>,
}

pub(super) type Prompt = Document<model::Prompt, JsonObject, GetPromptResult>;
pub(super) type Resource = Document<model::Resource, (), ReadResourceResult>;

impl<L, A, R> Document<L, A, R> {
    async fn read(&self, name: &str, arguments: A) -> Outcome<R> {
        let read = guarded(name, async { (self.read)(arguments).await }).await?;
        read.map_err(|failure| disclosed_error(failure, name))
    }
}

/// Runs the author's code so that a panic in it still gets the request an answer.
pub(super) async fn guarded<T>(name: &str, code: impl Future<Output = T>) -> Outcome<T> {
    let outcome = AssertUnwindSafe(code).catch_unwind().await;
    outcome.map_err(|panic| disclosed_error(panic_failure(&*panic), name))
}

fn disclosed_error(failure: Failure, name: &str) -> ErrorData {
    protocol_error(disclose(failure, name, &Secrets::default()))
}

impl<T> Shelf<T> {
    fn lookup(&self, name: &str) -> Outcome<Option<Arc<T>>> {
        match self.disabled.get(name) {
            Some(failure) => Err(protocol_error(failure.clone())),
            None => Ok(self.items.get(name).cloned()),
        }
    }
}

/// For a request that has no `isError` to fail with.
pub(super) fn protocol_error(failure: Failure) -> ErrorData {
    match failure.code() {
        Code::ExecInternal | Code::ExecUnavailable => {
            ErrorData::internal_error(failure.to_string(), None)
        }
        _ => ErrorData::invalid_params(failure.to_string(), None),
    }
}

pub(super) fn is_first(page: Option<&PaginatedRequestParams>) -> bool {
    page.is_none_or(|page| page.cursor.is_none())
}

impl Server {
    pub(super) async fn prompt_list(
        &self,
        page: Option<PaginatedRequestParams>,
        context: Request,
    ) -> Outcome<ListPromptsResult> {
        let is_first = is_first(page.as_ref());
        let mut list = match self.wrapped_with(|it| it.prompts.is_some()) {
            None if self.live.read().is_live => ListPromptsResult::with_all_items(Vec::new()),
            _ => self.inner().list_prompts(page, context).await?,
        };
        let shelf = &self.live.read().prompts;
        list.prompts.retain(|prompt| !shelf.masks(&prompt.name));
        list.prompts.splice(..0, shelf.enabled().filter(|_| is_first).map(|it| it.listed.clone()));
        Ok(list)
    }

    pub(super) async fn prompt(
        &self,
        request: GetPromptRequestParams,
        context: Request,
    ) -> Outcome<GetPromptResponse> {
        let (name, found) = (&request.name, self.live.read().prompts.lookup(&request.name)?);
        let Some(prompt) = found else {
            return match self.wrapped_with(|it| it.prompts.is_some()) {
                Some(wrapped) => wrapped.get_prompt(request, context).await,
                None => {
                    Err(ErrorData::invalid_params(wording::unknown("prompt", name, None), None))
                }
            };
        };
        let arguments = request.arguments.unwrap_or_default();
        let mut required =
            prompt.listed.arguments.iter().flatten().filter(|it| it.required == Some(true));
        if let Some(missing) = required.find(|argument| !arguments.contains_key(&argument.name)) {
            return Err(protocol_error(wording::prompt_argument_missing(&missing.name)));
        }
        prompt.read(name, arguments).await.map(Into::into)
    }

    pub(super) async fn resource_list(
        &self,
        page: Option<PaginatedRequestParams>,
        context: Request,
    ) -> Outcome<ListResourcesResult> {
        let is_first = is_first(page.as_ref());
        let mut list = match self.wrapped_with(|it| it.resources.is_some()) {
            None if self.live.read().is_live => ListResourcesResult::with_all_items(Vec::new()),
            _ => self.inner().list_resources(page, context).await?,
        };
        let shelf = &self.live.read().resources;
        list.resources.retain(|resource| !shelf.masks(&resource.uri));
        list.resources
            .splice(..0, shelf.enabled().filter(|_| is_first).map(|it| it.listed.clone()));
        Ok(list)
    }

    pub(super) async fn resource(
        &self,
        request: ReadResourceRequestParams,
        context: Request,
    ) -> Outcome<ReadResourceResponse> {
        let (uri, found) = (&request.uri, self.live.read().resources.lookup(&request.uri)?);
        match (found, self.wrapped_with(|it| it.resources.is_some())) {
            (Some(resource), _) => resource.read(uri, ()).await.map(Into::into),
            (None, Some(wrapped)) => wrapped.read_resource(request, context).await,
            (None, None) => {
                let data = serde_json::json!({"uri": uri});
                Err(ErrorData::resource_not_found(
                    wording::unknown("resource", uri, None),
                    Some(data),
                ))
            }
        }
    }
}

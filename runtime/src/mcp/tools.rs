//! `tools/list` and `tools/call`, for the dispatcher's tools and those of a wrapped handler.

use std::pin::pin;
use std::sync::{Arc, OnceLock};

use rmcp::model::{
    CacheScope, CallToolRequestParams, CallToolResponse, CallToolResult, ErrorData,
    ListToolsResult, PaginatedRequestParams,
};
use tracing::Instrument;

use super::connection::{Connection, caller_of, input_required, take_extension};
use super::observation::Observation;
use super::revision::Revision;
use super::sent_arguments::SentArguments;
use super::wrapped::{Handler, find_tool, is_first_page};
use super::{McpResult, RequestContext, Server, convert, native_tasks, wording};
use crate::call::{Call, NotRun, Permission, ToolInfo, confirm_unchecked};
use crate::contract::Effect;
use crate::output::{Ran, Reply, SentCall};
use crate::tasks::Answer;
use crate::telemetry::Status;

/// Who answered a call.
enum Answered {
    Ours(Answer),
    Wrapped(McpResult<CallToolResponse>),
}

/// Our tools come first, on the first page. The pages themselves are the wrapped handler's.
pub(super) async fn list(
    server: &Server,
    page: Option<PaginatedRequestParams>,
    context: RequestContext,
) -> McpResult<ListToolsResult> {
    let dispatcher = &server.dispatcher;
    let caller = caller_of(&context, &server.settings);
    let is_first_page = is_first_page(page.as_ref());
    let mut list = match server.wrapped.with_tools() {
        Some(handler) => handler.list_tools(page, context).await?,
        None if is_first_page => ListToolsResult::with_all_items(Vec::new()),
        None => return Err(wording::bad_cursor()),
    };
    for tool in &list.tools {
        server.wrapped.tool_names.add(&tool.name);
    }
    list.tools.retain(|tool| {
        let info = ToolInfo::foreign(&tool.name, convert::effect_of(tool));
        !dispatcher.catalog.masks(&tool.name) && dispatcher.policy.lists(&caller, &info)
    });
    if is_first_page {
        let ours = dispatcher.list(&caller);
        list.tools
            .splice(..0, ours.iter().map(|tool| convert::tool(tool, server.settings.list_options)));
    }
    if !dispatcher.policy.rules.is_empty() {
        list.cache_scope = Some(CacheScope::Private);
    }
    Ok(list)
}

/// Answers a call and reports it, even if a policy or a wrapped tool panics.
pub(super) async fn call(
    server: &Server,
    request: CallToolRequestParams,
    mut context: RequestContext,
) -> McpResult<CallToolResponse> {
    let name = request.name.clone();
    let mut observation = Observation::begin(server, &name, &request, &context);
    let revision = Revision::of(&context);
    let to_result = result_writer(&mut context);
    // The future is made where it is pinned, as it is large.
    let answered = {
        let routed = pin!(route(server, request, context, &observation.repaired));
        convert::catch_panic(&name, routed).instrument(observation.span.clone()).await
    };
    let reply = match answered {
        Ok(Ok(Answered::Ours(Answer::Reply(reply)))) => reply,
        Ok(Err(NotRun::Refused(failure))) => {
            let sent = SentCall::without_arguments(name.as_ref().into());
            Reply::error_of(&sent, convert::redacted(failure, &name), Ran::No)
        }
        Err(panic) => Reply::error(panic, Ran::WithEffects),
        Ok(Ok(Answered::Ours(Answer::Task(record)))) => {
            let task = native_tasks::created(server, &record);
            return observation.answer(Status::Ok.into(), task.into());
        }
        Ok(Err(NotRun::Unconfirmed(question))) => {
            return observation.answer(Status::Ok.into(), input_required(question).into());
        }
        Ok(Ok(Answered::Wrapped(response))) => return observation.pass_on(response),
        Ok(Err(NotRun::UnknownTool { message })) => {
            return observation.pass_on(Err(ErrorData::invalid_params(message, None)));
        }
    };
    let outcome = observation.outcome_of(&reply);
    observation.answer(outcome, revision.result(reply, to_result).into())
}

/// Gives the call to the dispatcher, unless only a wrapped handler can have the tool.
async fn route(
    server: &Server,
    mut request: CallToolRequestParams,
    mut context: RequestContext,
    repaired: &OnceLock<Vec<String>>,
) -> Result<Answered, NotRun> {
    let sent = take_extension::<SentArguments>(&mut context);
    if server.wrapped.is_some()
        && !server.dispatcher.catalog.contains(&request.name)
        && let Some(handler) = server.wrapped.with_tools()
    {
        return Box::pin(call_wrapped(server, handler, request, sent, context)).await;
    }
    let arguments = match sent {
        Some(SentArguments(sent)) => sent,
        None => Ok(request.arguments.take().into()),
    };
    let call = to_call(server, &request, context, repaired);
    let arguments = arguments.map_err(|failure| server.dispatcher.refuse(&call, failure))?;
    server.dispatcher.call(&call, arguments).await.map(Answered::Ours)
}

/// A wrapped tool is under the policy, and no more than that.
async fn call_wrapped(
    server: &Server,
    handler: &dyn Handler,
    mut request: CallToolRequestParams,
    sent: Option<SentArguments>,
    context: RequestContext,
) -> Result<Answered, NotRun> {
    let dispatcher = &server.dispatcher;
    let caller = caller_of(&context, &server.settings);
    // Finding the tool may take several requests, and without a policy its effect does not matter.
    let effect = if dispatcher.policy.allows_all() {
        Effect::Destructive
    } else {
        let tool = find_tool(handler, &request.name, &context).await;
        convert::effect_of(&tool.ok_or_else(|| dispatcher.unknown_tool(&caller, &request.name))?)
    };
    let permission = dispatcher.allow_foreign(&caller, &request.name, effect)?;
    if let Some(sent) = sent {
        request.arguments = sent.for_wrapped()?;
    }
    if permission == Permission::NeedsConfirmation {
        let nothing_repaired = OnceLock::new();
        let call = to_call(server, &request, context.clone(), &nothing_repaired);
        confirm_unchecked(&call, request.arguments.as_ref()).await?;
        // The question was ours, so the handler is not shown the answer.
        request.input_responses = None;
        request.request_state = None;
    }
    let response = dispatcher.executor.within_runtime(handler.call_tool(request, context));
    Ok(Answered::Wrapped(response.await))
}

fn to_call<'a>(
    server: &Server,
    request: &'a CallToolRequestParams,
    context: RequestContext,
    repaired: &'a OnceLock<Vec<String>>,
) -> Call<'a> {
    Call {
        tool: &request.name,
        caller: caller_of(&context, &server.settings),
        client: Arc::new(Connection::new(context, server).with_answer_in(request)),
        repaired,
    }
}

/// How to make the result of this request. Our own transports have a quicker way.
#[cfg_attr(not(any(feature = "stdio", feature = "http")), expect(unused_variables))]
fn result_writer(context: &mut RequestContext) -> impl FnOnce(&Reply) -> CallToolResult + use<> {
    #[cfg(any(feature = "stdio", feature = "http"))]
    let verbatim = take_extension::<super::verbatim::Verbatim>(context);
    move |reply| {
        #[cfg(any(feature = "stdio", feature = "http"))]
        if let Some(verbatim) = verbatim {
            return verbatim.result(reply);
        }
        convert::result(reply)
    }
}

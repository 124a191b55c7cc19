//! `tools/list` and `tools/call`: finding the tool, and what the policy says of it.

use std::panic::AssertUnwindSafe;
use std::sync::Arc;
use std::time::Instant;

use futures::FutureExt;
use rmcp::model::{
    CacheScope, CallToolRequestParams, CallToolResponse, ErrorData, ListToolsResult,
    PaginatedRequestParams, Tool,
};
use rmcp::{RoleServer, service::RequestContext};
use serde_json::{Map, Value};

use super::catalog::{Entry, GroupState, Role};
use super::connection::input_required;
use super::documents::is_first;
use super::policy::{Access, ToolInfo};
use super::{Server, convert};
use crate::call::{Answer, Call, check};
use crate::caller::Caller;
use crate::changes::List;
use crate::failure::Failure;
use crate::input::{Codec, Native};
use crate::output::Head;
use crate::reply::{Ran, Reply, disclose};
use crate::run::{Client, panic_failure};
use crate::secrets::Secrets;
use crate::tasks::Record;
use crate::{log, wording};

/// How many tools the reply of `enable_tools` names, as its description says.
const MAX_NAMED: usize = 100;

type Response = Result<CallToolResponse, ErrorData>;

impl Server {
    pub(super) async fn tool_list(
        &self,
        page: Option<PaginatedRequestParams>,
        context: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        let (caller, policy) = (self.caller(&context), &self.settings.policy);
        let is_first_page = is_first(page.as_ref());
        let mut list = match self.wrapped_with(|it| it.tools.is_some()) {
            Some(wrapped) => wrapped.list_tools(page, context).await?,
            None => ListToolsResult::with_all_items(Vec::new()),
        };
        list.tools.retain(|tool| !self.live.read().tools.masks(&tool.name));
        list.tools.retain(|tool| policy.lists(&caller, &plain_info(&tool.name, Some(tool))));
        if is_first_page {
            list.tools.splice(..0, self.own_tools(&caller));
        }
        if !policy.rules.is_empty() {
            list.cache_scope = Some(CacheScope::Private);
        }
        Ok(list)
    }

    /// The policy is the author's code, and may use a handle, so it is never asked under the lock.
    pub(super) fn own_tools(&self, caller: &Caller) -> Vec<Tool> {
        let catalog = self.live.read();
        let is_on =
            |entry: &&Arc<Entry>| catalog.disabled(entry).is_none() && !entry.tool.is_hidden();
        let entries: Vec<_> = catalog.tools.items.values().filter(is_on).cloned().collect();
        let with_tasks = catalog.tools.items.values().filter(|it| it.tool.contract.is_task());
        let with_tasks: Vec<_> = with_tasks.cloned().collect();
        drop(catalog);
        // A task can outlive its tool, so only the policy takes the task tools off the list.
        let may_have_tasks = with_tasks.is_empty()
            || with_tasks.iter().any(|entry| self.settings.policy.lists(caller, &entry.info()));
        let listed = entries.iter().filter_map(|entry| {
            let tool = || entry.listed(self.settings.listing);
            match entry.role {
                Role::Declared => self.settings.policy.lists(caller, &entry.info()).then(tool),
                Role::TaskStatus | Role::TaskCancel => may_have_tasks.then(tool),
                Role::EnableTools => {
                    let groups = self.groups_on_demand(caller);
                    let description =
                        wording::enable_tools_description(groups.iter().map(|(a, b)| (&**a, &**b)));
                    let mut tool = (!groups.is_empty()).then(tool)?;
                    tool.description = Some(description.into());
                    Some(tool)
                }
            }
        });
        listed.collect()
    }

    /// The name and the purpose of each group that `caller` may enable, or has enabled.
    fn groups_on_demand(&self, caller: &Caller) -> Vec<(String, String)> {
        let catalog = self.live.read();
        let entries: Vec<_> = catalog.tools.items.values().cloned().collect();
        let open = catalog
            .groups
            .iter()
            .filter(|(_, group)| !matches!(group.state, GroupState::Disabled(_)));
        let mut groups: Vec<_> =
            open.filter_map(|(name, it)| Some((name.clone(), it.purpose.clone()?))).collect();
        drop(catalog);
        groups.retain(|(name, _)| {
            let mut members = entries.iter().filter(|entry| entry.group.as_ref() == Some(name));
            members.any(|entry| self.settings.policy.lists(caller, &entry.info()))
        });
        groups
    }

    /// Answers every call, and logs it, even if a policy or a wrapped tool panics.
    pub(super) async fn tool_call(
        &self,
        request: CallToolRequestParams,
        mut context: RequestContext<RoleServer>,
    ) -> Response {
        let (started, name) = (Instant::now(), request.name.clone());
        let to_result = convert::for_request(&mut context);
        let answer = match AssertUnwindSafe(self.dispatch(request, context)).catch_unwind().await {
            Ok(Ok(answer)) => answer,
            Ok(Err(Other::Refused(failure))) => Answer::Reply(Reply::refusal(&name, failure)),
            Ok(Err(Other::Response(response))) => {
                let code = match &*response {
                    Ok(CallToolResponse::Complete(result)) if result.is_error == Some(true) => {
                        "TOOL_ERROR"
                    }
                    Ok(_) => "OK",
                    Err(_) => "PROTOCOL_ERROR",
                };
                log::passed_on(&name, code, started.elapsed());
                return *response;
            }
            Err(panic) => {
                let failure = disclose(panic_failure(&*panic), &name, &Secrets::default());
                Answer::Reply(Reply::failure(&failure, Ran::WithEffects, None))
            }
        };
        let reply = if let Answer::Reply(reply) = &answer { Some(reply) } else { None };
        log::outcome("call", &name, reply, started.elapsed());
        Ok(match answer {
            Answer::Reply(reply) => to_result(reply).into(),
            Answer::Task(record) => self.created_task(&record).into(),
            Answer::Question { text, call } => input_required(text, call).into(),
        })
    }

    async fn dispatch(
        &self,
        mut request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<Answer, Other> {
        let caller = self.caller(&context);
        let found = {
            let catalog = self.live.read();
            let entry = catalog.tools.items.get(&*request.name);
            entry.map(|entry| (entry.clone(), catalog.disabled(entry), catalog.has_task_tools()))
        };
        let Some((entry, disabled, has_task_tools)) = found else {
            return Box::pin(self.call_wrapped(request, context, &caller)).await;
        };
        let access = match entry.role {
            Role::Declared => self.settings.policy.access(&caller, &entry.info()),
            _ => Access::Allow,
        };
        let needs_confirmation = self.admit_caller(access, disabled, &request.name, &caller)?;

        let client: Arc<dyn Client> = Arc::new(self.connection(context, Some(&request)));
        let call = self.call(&entry, &caller, &client, needs_confirmation, has_task_tools);
        let arguments = request.arguments.take().unwrap_or_default();
        let (tasks, is_allowed) =
            (call.tasks, |record: &Record| self.may_see_task(&caller, record));
        Ok(match entry.role {
            #[cfg(feature = "testing")]
            Role::Declared if self.settings.is_rehearsal && !entry.tool.contract.is_read_only() => {
                call.check(arguments).map(|_| {
                    Answer::Reply(Reply::success(Head::new(true, None).open("value", "null}")))
                })?
            }
            Role::Declared => call.answer(arguments).await?,
            Role::TaskStatus => {
                Answer::Reply(Box::pin(tasks.status_tool(&call, arguments, is_allowed)).await?)
            }
            Role::TaskCancel => {
                Answer::Reply(Box::pin(tasks.cancel_tool(&call, arguments, is_allowed)).await?)
            }
            Role::EnableTools => Answer::Reply(self.enable_tools(&call, arguments)?),
        })
    }

    fn call<'a>(
        &'a self,
        entry: &'a Entry,
        caller: &'a Caller,
        client: &'a Arc<dyn Client>,
        needs_confirmation: bool,
        has_task_tools: bool,
    ) -> Call<'a> {
        Call {
            tool: &entry.tool,
            caller,
            client,
            needs_confirmation,
            has_task_tools,
            rules: &self.settings.rules,
            max_running: self.settings.max_running,
            load: &self.live.load,
            tasks: &self.settings.tasks,
        }
    }

    /// Whether the call needs confirmation, if it may be made at all.
    pub(super) fn admit_caller(
        &self,
        access: Access,
        disabled: Option<Failure>,
        name: &str,
        caller: &Caller,
    ) -> Result<bool, Other> {
        match (access, disabled) {
            (Access::Hide, _) => Err(self.unknown_tool(name, caller)),
            (Access::Deny(failure), _) | (_, Some(failure)) => Err(Other::Refused(failure)),
            (access, None) => Ok(matches!(access, Access::Confirm)),
        }
    }

    pub(super) fn unknown_tool(&self, name: &str, caller: &Caller) -> Other {
        let tools = self.own_tools(caller);
        let nearest = crate::input::nearest(name, tools.iter().map(|tool| &*tool.name));
        let error = ErrorData::invalid_params(wording::unknown("tool", name, nearest), None);
        Other::Response(Box::new(Err(error)))
    }

    fn enable_tools(
        &self,
        call: &Call<'_>,
        arguments: Map<String, Value>,
    ) -> Result<Reply, Failure> {
        let (name, _) = check(call.tool, call.rules, None, false, arguments, |fields| {
            fields.take(<Native as Codec<String>>::DECODER)
        })?;
        let groups = self.groups_on_demand(call.caller);
        if !groups.iter().any(|(group, _)| *group == name) {
            return Err(wording::unknown_group(
                &groups.iter().map(|(name, _)| &**name).collect::<Vec<_>>(),
            ));
        }
        let mut catalog = self.live.write();
        if let Some(group) =
            catalog.groups.get_mut(&name).filter(|it| matches!(it.state, GroupState::OnDemand))
        {
            group.state = GroupState::Enabled;
            self.live.load.changes.announce(List::Tools);
        }
        let members = catalog.tools.enabled().filter(|entry| entry.group.as_ref() == Some(&name));
        let members: Vec<_> = members.cloned().collect();
        drop(catalog);
        let listed =
            members.iter().filter(|entry| self.settings.policy.lists(call.caller, &entry.info()));
        let mut names: Vec<_> = listed.map(|entry| &*entry.tool.name).collect();
        let notice = (names.len() > MAX_NAMED)
            .then(|| wording::items_cut(MAX_NAMED, Some(names.len() as u64)));
        names.truncate(MAX_NAMED);
        let notice = wording::truncated([notice]);
        let head = Head::new(notice.is_none(), notice.as_deref());
        Ok(Reply::success(head.open("value", &Value::from(names).to_string()) + "}"))
    }
}

/// How a call ends without an answer from one of our tools.
pub(super) enum Other {
    Refused(Failure),
    /// From a wrapped handler, or a protocol error.
    Response(Box<Response>),
}

impl From<Failure> for Other {
    fn from(failure: Failure) -> Self {
        Self::Refused(failure)
    }
}

pub(super) fn plain_info<'a>(name: &'a str, tool: Option<&Tool>) -> ToolInfo<'a> {
    ToolInfo { name, effect: convert::effect_of(tool), group: None }
}

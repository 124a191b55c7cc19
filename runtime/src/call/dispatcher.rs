//! The way of a call.

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use serde_json::Value;
use tokio::time::Instant;

use super::admit::Admitted;
use super::catalog::{Catalog, Found};
use super::confirm::confirm;
use super::policy::Policy;
use super::tool::RegisteredTool;
use super::{Access, Context, ListedTool, ToolInfo, built_in, wording};
use crate::contract::{Effect, Failure};
use crate::input::{Accepted, CheckedValue, Rules, nearest};
use crate::output::{Adjustments, Ran, Reply, ReplyContext, Secrets, SentCall};
use crate::tasks::{
    Answer, Job, Record, ResultRecord, TaskStore, Tasks, unknown_result, unknown_task,
};
use crate::work::{
    Body, CallIdentity, Caller, Changes, Client, Executor, MaxRunning, Question, Running, Shutdown,
    Work, redact_failure,
};

/// Lists and calls tools. It is all of a server that does not depend on the protocol.
///
/// A clone shares the tools, the running calls and the tasks, and may have settings of its own.
#[derive(Clone)]
pub(crate) struct Dispatcher {
    pub catalog: Arc<Catalog>,
    pub policy: Policy,
    pub argument_rules: Rules,
    pub max_running: MaxRunning,
    pub executor: Executor,
    pub tasks: Arc<Tasks>,
    pub changes: Changes,
    pub shutdown: Arc<Shutdown>,
}

/// A request to run a tool, apart from its arguments.
pub(crate) struct Call<'a> {
    pub tool: &'a str,
    pub caller: Caller,
    pub client: Arc<dyn Client>,
    /// Gets the paths of the arguments that were repaired, once all have passed their check.
    pub repaired: &'a OnceLock<Vec<String>>,
}

/// Why a call ended before its tool ran.
pub(crate) enum NotRun {
    /// There is no such tool, or none that the caller may know of.
    UnknownTool {
        message: String,
    },
    Refused(Failure),
    /// The user has yet to confirm the call.
    Unconfirmed(Question),
}

/// What the policy says of a call that it does not refuse.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Permission {
    Granted,
    NeedsConfirmation,
}

/// A call whose arguments are good.
struct Checked {
    work: Arc<Work>,
    body: Body,
    reply_context: Arc<ReplyContext>,
    /// Kept only if the call may have to be recognised again, or shown to the user.
    values: Vec<CheckedValue>,
    /// How much of the call's time the check took.
    spent: Duration,
}

impl Dispatcher {
    /// `server` is the server's name, under which its tasks are stored.
    pub(crate) fn new(server: &str) -> Self {
        Self {
            catalog: Arc::default(),
            policy: Policy::default(),
            argument_rules: Rules::default(),
            max_running: MaxRunning::default(),
            executor: Executor::default(),
            tasks: Arc::new(Tasks::new(&TaskStore::memory(), server)),
            changes: Changes::default(),
            shutdown: Arc::default(),
        }
    }

    /// Find, allow, check, confirm, admit, run, shape.
    ///
    /// Arguments are checked before the call is admitted, so that a mistake costs no slot. The
    /// output is shaped on the thread that ran the body, since that runs the author's `Serialize`.
    pub(crate) async fn call(
        self: &Arc<Self>,
        call: &Call<'_>,
        arguments: Value,
    ) -> Result<Answer, NotRun> {
        let Found { tool, disabled, has_task_tools } = self.find(call)?;
        let permission = self.allow(&call.caller, &tool, disabled)?;
        if tool.built_in.is_some() {
            return Ok(Answer::Reply(Box::pin(built_in::run(self, call, &tool, arguments)).await?));
        }
        let Checked { work, body, reply_context, values, spent } =
            self.check(call, &tool, arguments, permission).await?;
        if permission == Permission::NeedsConfirmation {
            confirm(call, &values).await?;
        }
        let admit_and_start = async {
            let Admitted { permit, waited } = self.admit(call, &tool).await?;
            Running::start(
                &self.executor,
                work,
                reply_context.clone(),
                body,
                permit,
                spent + waited,
            )
        };
        let job = Job {
            tool: call.tool,
            contract: tool.contract,
            caller: &call.caller,
            client: &*call.client,
            identity: may_join(call, &tool)
                .then(|| CallIdentity::new(&call.caller, call.tool, &values)),
            reply_context: &reply_context,
            spent,
            share: self.max_running.per_caller.share(self.tasks.capacity(), 1),
            has_task_tools,
            shutdown: &self.shutdown,
        };
        Ok(self.tasks.run(&job, admit_and_start).await.unwrap_or_else(|failure| {
            let failure = redact_failure(failure, call.tool, &Secrets::default());
            Answer::Reply(Reply::error_of(&reply_context.sent, failure, Ran::No))
        }))
    }

    /// Why a call does not run whose arguments a transport has refused. Find and allow come first.
    pub(crate) fn refuse(&self, call: &Call<'_>, failure: Failure) -> NotRun {
        let found = self.find(call);
        let allowed = found.and_then(|it| self.allow(&call.caller, &it.tool, it.disabled));
        allowed.err().unwrap_or(NotRun::Refused(failure))
    }

    fn find(&self, call: &Call<'_>) -> Result<Found, NotRun> {
        self.catalog.find(call.tool).ok_or_else(|| self.unknown_tool(&call.caller, call.tool))
    }

    fn allow(
        &self,
        caller: &Caller,
        tool: &RegisteredTool,
        disabled: Option<Failure>,
    ) -> Result<Permission, NotRun> {
        // A built-in tool asks the policy about the tools that it touches, not about itself.
        let access = match tool.built_in {
            Some(_) => Access::Allow,
            None => self.policy.access(caller, &tool.info()),
        };
        self.permission(caller, &tool.name, access, disabled)
    }

    /// Like `allow`, for a tool that something else serves beside this dispatcher's.
    pub(crate) fn allow_foreign(
        &self,
        caller: &Caller,
        name: &str,
        effect: Effect,
    ) -> Result<Permission, NotRun> {
        let access = self.policy.access(caller, &ToolInfo::foreign(name, effect));
        self.permission(caller, name, access, self.catalog.why_disabled(name))
    }

    fn permission(
        &self,
        caller: &Caller,
        name: &str,
        access: Access,
        disabled: Option<Failure>,
    ) -> Result<Permission, NotRun> {
        match (access, disabled) {
            (Access::Hide, _) => Err(self.unknown_tool(caller, name)),
            (Access::Deny(failure), _) | (_, Some(failure)) => Err(NotRun::Refused(failure)),
            (Access::Confirm, None) => Ok(Permission::NeedsConfirmation),
            (Access::Allow, None) => Ok(Permission::Granted),
        }
    }

    async fn check(
        self: &Arc<Self>,
        call: &Call<'_>,
        tool: &Arc<RegisteredTool>,
        arguments: Value,
        permission: Permission,
    ) -> Result<Checked, Failure> {
        let work = Arc::new(Work::new(tool.name.clone(), call.caller.clone(), call.client.clone()));
        let context = Context::new(work.clone());
        let keeps_values = permission == Permission::NeedsConfirmation || may_join(call, tool);
        let mut sent = tool.sent_call(&arguments, &self.argument_rules);
        let mut spent = Duration::ZERO;
        let Accepted { decoded: body, window, findings } = if tool.checking.is_quick(&arguments) {
            tool.check(arguments, &self.argument_rules, &context, keeps_values)?
        } else {
            let since = Instant::now();
            let dispatcher = self.clone();
            let its_tool = tool.clone();
            let check = move || {
                its_tool.check(arguments, &dispatcher.argument_rules, &context, keeps_values)
            };
            let limit = tool.contract.longest_wait();
            let accepted = Box::pin(tool.checking.on_pool(&self.executor, limit, check)).await?;
            spent = since.elapsed();
            accepted
        };
        let adjustments = Adjustments::new(
            &findings.defaults,
            findings.unlisted_defaults,
            &findings.repairs,
            findings.unlisted_repairs,
            ReplyContext::max_bytes_of(tool.contract),
        );
        _ = call.repaired.set(findings.repaired_paths);
        // With an argument added, it could have that one twice.
        if findings.has_moved_keys {
            sent = SentCall::without_arguments(tool.name.clone());
        }
        let secrets = Secrets::new(findings.secrets);
        let reply_context =
            Arc::new(ReplyContext::new(tool.contract, sent, window, secrets, adjustments));
        Ok(Checked { work, body, reply_context, values: findings.values, spent })
    }

    /// It suggests only a tool that `caller` is shown.
    pub(crate) fn unknown_tool(&self, caller: &Caller, name: &str) -> NotRun {
        let listed = self.list(caller);
        let nearest = nearest(name, listed.iter().map(ListedTool::name));
        NotRun::UnknownTool { message: wording::unknown_name("tool", name, nearest) }
    }

    /// A task of `caller`'s. A caller who has lost the right to a tool has lost its tasks too.
    pub(crate) async fn find_task(&self, id: &str, caller: &Caller) -> Result<Record, Failure> {
        let record = self.tasks.find(id, caller).await?;
        if self.is_barred(caller, &record.tool) { Err(unknown_task()) } else { Ok(record) }
    }

    /// A kept result of `caller`'s, by the same rule.
    pub(super) async fn find_result(
        &self,
        id: &str,
        caller: &Caller,
    ) -> Result<ResultRecord, Failure> {
        let record = self.tasks.find_result(id, caller).await?;
        if self.is_barred(caller, &record.tool) { Err(unknown_result()) } else { Ok(record) }
    }

    /// Whether the policy refuses `caller` the tool. It has no say on one that has been removed.
    fn is_barred(&self, caller: &Caller, tool: &str) -> bool {
        let access = self.catalog.get(tool).map(|tool| self.policy.access(caller, &tool.info()));
        matches!(access, Some(Access::Deny(_) | Access::Hide))
    }
}

/// Whether a retry must not run beside this call, should its work outlast its reply.
fn may_join(call: &Call<'_>, tool: &RegisteredTool) -> bool {
    !call.caller.is_anonymous() && (tool.contract.is_task() || !tool.contract.is_safe_to_repeat())
}

impl From<Failure> for NotRun {
    fn from(failure: Failure) -> Self {
        Self::Refused(failure)
    }
}

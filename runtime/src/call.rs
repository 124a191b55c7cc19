//! The way of a call: admit, check the arguments, run under a deadline, shape the output, reply.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use serde_json::{Map, Value};

use crate::admit::{Load, admit};
use crate::caller::Caller;
use crate::context::Context;
use crate::contract::{Paging, Timeout};
use crate::failure::Failure;
use crate::input::{Check, Fields, Findings, Leaf, Rules};
use crate::output::{Frame, Window};
use crate::reply::Reply;
use crate::run::{self, Client, Confirmation, Relay, Running, Stop, Work};
use crate::tasks::{Record, Tasks};
use crate::tool::{Body, Served};
use crate::wording;

/// One call, and the parts of the server that it needs.
pub(crate) struct Call<'a> {
    pub tool: &'a Arc<Served>,
    pub caller: &'a Caller,
    pub client: &'a Arc<dyn Client>,
    pub needs_confirmation: bool,
    /// Without `task_status`, a task id is of no use to the model.
    pub has_task_tools: bool,
    pub rules: &'a Rules,
    pub max_running: usize,
    pub load: &'a Arc<Load>,
    pub tasks: &'a Arc<Tasks>,
}

pub(crate) enum Answer {
    Reply(Reply),
    /// For a client that takes native tasks.
    Task(Box<Record>),
    /// The user must confirm the call first.
    Question {
        text: String,
        call: u64,
    },
}

/// A call whose arguments are good, ready to start.
pub(crate) struct Checked {
    work: Arc<Work>,
    pub frame: Arc<Frame>,
    body: Body,
    /// Noted only if the call may have to be recognised again, or shown to the user.
    values: Vec<Leaf>,
}

impl Call<'_> {
    /// An `Err` means that the tool did not run.
    pub(crate) async fn answer(&self, arguments: Map<String, Value>) -> Result<Answer, Failure> {
        let checked = self.check(arguments)?;
        if self.needs_confirmation {
            let text = wording::confirmation(&self.tool.name, &checked.values);
            match self.client.confirm(text, fingerprint(&self.identity(&checked))).await {
                Confirmation::Given => {}
                Confirmation::Refused(failure) => return Err(failure),
                Confirmation::Pending { question, call } => {
                    return Ok(Answer::Question { text: question, call });
                }
            }
        }
        let key = self.may_join().then(|| self.identity(&checked));
        match self.tool.contract.timeout {
            Timeout::Cancel { .. } => self.run_to_deadline(checked, key).await.map(Answer::Reply),
            Timeout::Continue { after, .. } => {
                self.tasks.run(self, checked, key, Some(after)).await
            }
            Timeout::Async { .. } => self.tasks.run(self, checked, key, None).await,
        }
    }

    pub(crate) fn check(&self, arguments: Map<String, Value>) -> Result<Checked, Failure> {
        let (tool, contract) = (self.tool, self.tool.contract);
        let context = Context(Arc::new(Work::new(
            tool.name.clone(),
            self.caller.clone(),
            self.client.clone(),
        )));
        let records =
            self.needs_confirmation || self.may_join() || contract.paging() == Paging::Cursor;
        let ((window, body), mut findings) =
            check(tool, self.rules, Some(&context), records, arguments, |fields| {
                let window = Window::take(contract, fields);
                (tool.adapter)(fields).and_then(|body| Some((window?, body)))
            })?;
        let window = window.for_call(contract, &findings.leaves)?;
        let frame = Arc::new(Frame::new(contract, window, &mut findings));
        context.0.set_frame(frame.clone());
        Ok(Checked { work: context.0, frame, body, values: findings.leaves })
    }

    pub(crate) fn start(
        &self,
        Checked { work, frame, body, .. }: Checked,
    ) -> Result<Running, Failure> {
        let permit = admit(self.tool, self.load, self.max_running)?;
        Ok(run::start(work, frame, body, permit))
    }

    async fn run_to_deadline(
        &self,
        checked: Checked,
        key: Option<String>,
    ) -> Result<Reply, Failure> {
        if let Some(reply) = self.tasks.join_stuck(self, key.as_deref()).await {
            return Ok(reply);
        }
        let mut running = self.start(checked)?;
        let work = running.work.clone();
        let attempt = key.map(|key| self.tasks.attempt(&key, &work));
        let ending = async {
            tokio::select! {
                biased;
                reply = &mut running => Ok(reply),
                () = tokio::time::sleep(self.tool.contract.time_limit()) => Err(Stop::Deadline),
                () = self.client.left().cancelled() => Err(Stop::Requested),
                () = self.load.halt.cancelled() => Err(Stop::Shutdown),
            }
        };
        let reply = match Relay::new(&**self.client).during(&work, ending).await {
            Ok(reply) => Some(reply),
            Err(reason) => running.stop(reason).await,
        };
        let Some(reply) = reply else {
            return Ok(Box::pin(self.tasks.keep_watch(self, running, attempt)).await);
        };
        if let Some(attempt) = attempt {
            attempt.end(&reply);
        }
        Ok(reply)
    }

    /// Whether a retry must not run beside this call, should its work outlast its reply.
    fn may_join(&self) -> bool {
        let contract = self.tool.contract;
        !self.caller.is_anonymous() && (contract.is_task() || !contract.is_safe_to_repeat())
    }

    /// The same for two calls with the same caller, tool and checked arguments.
    fn identity(&self, checked: &Checked) -> String {
        let values = checked.values.iter().map(|leaf| format!("\n{}={}", leaf.path, leaf.json));
        format!("{:?} {}{}", self.caller.owner(), self.tool.name, values.collect::<String>())
    }
}

/// Checks `arguments` against the parameters of `tool`, which `take` decodes.
pub(crate) fn check<T>(
    tool: &Served,
    rules: &Rules,
    context: Option<&Context>,
    records: bool,
    arguments: Map<String, Value>,
    take: impl FnOnce(&mut Fields<'_, '_>) -> Option<T>,
) -> Result<(T, Findings), Failure> {
    let mut check = Check::new(rules);
    (check.strict, check.has_secrets) = (tool.contract.strict, tool.has_secrets);
    (check.context, check.records) = (context, records);
    // Most tools' own bounds are tighter, and refuse sooner than a walk of the arguments would.
    let admitted =
        if rules.limits.cover(tool.extent) { Ok(()) } else { rules.limits.admit(&arguments) };
    let taken = match admitted {
        Err(problem) => check.fault(|_| problem),
        Ok(()) => run::catch_check(tool.has_secrets, || {
            take(&mut Fields::of_object(arguments, &tool.parameters, &mut check))
        })?,
    };
    let mut findings = check.finish();
    match Failure::of_faults(std::mem::take(&mut findings.faults), findings.more_faults) {
        Some(failure) => Err(failure),
        None => Ok((
            taken.ok_or_else(|| Failure::internal("the arguments were not decoded"))?,
            findings,
        )),
    }
}

/// The same in every process of one build, so that any replica knows a confirmed call.
pub(crate) fn fingerprint(identity: &str) -> u64 {
    let mut hasher = DefaultHasher::new();
    identity.hash(&mut hasher);
    hasher.finish()
}

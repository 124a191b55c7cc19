//! Making a trial: the copy of the server, the request, and following a task to its end.
//!
//! A request goes straight to the copy's handler. A client would not be sent the reply to a call
//! that it has cancelled, and that reply is the evidence.

use std::cell::Cell;
use std::pin::pin;
use std::time::Duration;

use failure_first::__private::{Contract, Rehearsal, Timeout};
use failure_first::testing::{Client, Reply};
use failure_first::{Caller, Limits, Server, ToolLimits};
use http::HeaderMap;
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Extensions,
    PaginatedRequestParams, RequestId,
};
use rmcp::service::{RequestContext, RunningService};
use rmcp::{RoleServer, ServerHandler, ServiceExt};
use serde_json::{Value, json};
use tokio::time::{Instant, timeout};

use super::runtimes::Runtimes;
use super::stand_in::StandIn;
use super::{GRACE, Log, Moment, POISONED, Plan, Signal, Trial, working_task};

/// How long a call is given to get to its body, where its deadline should come at once. If that
/// was too short, the next is tried.
const LEADS: [Duration; 3] =
    [Duration::from_millis(4), Duration::from_millis(60), Duration::from_secs(1)];

/// The deadline of a call that is going to be cancelled.
const AFTER_A_CANCEL: Duration = Duration::from_secs(5);

/// The longest wait that `task_status` takes.
const LONGEST_STATUS: Duration = Duration::from_secs(45);

const MAX_LIST_PAGES: usize = 1_000;

/// What a transport and its middleware would know of a request.
#[derive(Clone, Default)]
pub(crate) struct Identity {
    pub caller: Option<Caller>,
    pub headers: HeaderMap,
    pub extensions: Extensions,
    /// The same values, for the HTTP request.
    pub http_extensions: http::Extensions,
}

pub(crate) struct Harness {
    pub identity: Identity,
    pub log: Log,
    rehearsal: Rehearsal,
    /// A body may use its peer, so there is a real client at the other end.
    session: RunningService<RoleServer, Server>,
    _client: Client,
    runtimes: Runtimes,
    calls: Cell<usize>,
    has_seen_panic: Cell<bool>,
}

impl Harness {
    pub(crate) async fn start(
        mut server: Server,
        identity: Identity,
        log: Log,
    ) -> Result<Self, String> {
        server.check().map_err(|error| format!("the server does not start: {error}"))?;
        if let Some(caller) = &identity.caller {
            server = server.with_caller(caller.clone());
        }
        let (ours, theirs) = tokio::io::duplex(64 * 1024);
        let (reader, writer) = tokio::io::split(ours);
        let (session, client) =
            tokio::join!(server.clone().serve(theirs), Client::over(reader, writer));
        let refused =
            |error: &dyn std::fmt::Display| format!("the server refuses the handshake: {error}");
        Ok(Self {
            session: session.map_err(|error| refused(&error))?,
            _client: client.map_err(|error| refused(&error))?,
            rehearsal: Rehearsal::new(&server),
            runtimes: Runtimes::new(log.clone()),
            calls: Cell::new(0),
            has_seen_panic: Cell::new(false),
            identity,
            log,
        })
    }

    pub(crate) fn calls(&self) -> usize {
        self.calls.get()
    }

    /// Whether a body has panicked for a reason of its own.
    pub(crate) fn has_seen_panic(&self) -> bool {
        self.has_seen_panic.get()
    }

    /// The names of the tools that the caller is shown, a wrapped handler's among them.
    pub(crate) async fn listed_names(&self) -> Result<Vec<String>, String> {
        let mut names = Vec::new();
        let mut cursor = None;
        for _ in 0..MAX_LIST_PAGES {
            let page = PaginatedRequestParams::default().with_cursor(cursor);
            let list = self.session.service().list_tools(Some(page), self.request_context()).await;
            let list =
                list.map_err(|error| format!("the server does not list its tools: {error}"))?;
            names.extend(list.tools.into_iter().map(|tool| tool.name.into_owned()));
            cursor = list.next_cursor;
            if cursor.is_none() {
                break;
            }
        }
        Ok(names)
    }

    pub(crate) async fn trial(
        &self,
        tool: &str,
        contract: &Contract,
        arguments: &Value,
        plan: Plan,
    ) -> Trial {
        let mut trial = self.attempt(tool, contract, arguments, plan, LEADS[0]).await;
        for lead in &LEADS[1..] {
            if matches!(plan, Plan::Stop(..)) && trial.is_cut_short() && !trial.steps.has_begun() {
                trial = self.attempt(tool, contract, arguments, plan, *lead).await;
            }
        }
        trial
    }

    async fn attempt(
        &self,
        tool: &str,
        contract: &Contract,
        arguments: &Value,
        plan: Plan,
        lead: Duration,
    ) -> Trial {
        let is_stop = matches!(plan, Plan::Stop(..));
        let runtime = if is_stop { self.runtimes.idle().await } else { self.runtimes.latest() };
        let limit = time_limit(contract, plan, lead);
        let stand_in = StandIn::new(plan, self.log.clone());
        let its_stand_in = stand_in.clone();
        let around = move |body| its_stand_in.around(body);
        let server = self.rehearsal.of_tool(tool, runtime.handle.clone(), around);
        let limits = Limits::new().tool(tool, timeouts(contract, plan, limit, lead));
        let call = Call {
            server: server.with_limits(limits),
            context: self.request_context(),
            stand_in: stand_in.clone(),
            is_task: contract.is_task(),
        };

        let log_start = self.log.len();
        self.calls.set(self.calls.get() + 1);
        let reply = call.make(tool.to_owned(), arguments.clone(), plan, limit);
        let reply = self.runtimes.for_calls.run(reply).await;
        let steps = stand_in.steps();
        let mut trial = Trial {
            arguments: arguments.clone(),
            plan,
            reply,
            steps,
            log: String::new(),
            has_left_work: false,
        };
        trial.has_left_work =
            is_stop && trial.has_stopped() && !runtime.is_idle_within(GRACE).await;
        trial.log = self.log.since(log_start);
        if trial.log.lines().any(|line| line.starts_with("panicked") && !line.contains(POISONED)) {
            self.has_seen_panic.set(true);
        }
        trial
    }

    fn request_context(&self) -> RequestContext<RoleServer> {
        let id = RequestId::Number(self.calls.get() as i64);
        let mut context = RequestContext::new(id, self.session.peer().clone());
        context.extensions = self.identity.extensions.clone();
        if !self.identity.headers.is_empty() {
            let (mut request, ()) = http::Request::new(()).into_parts();
            request.method = http::Method::POST;
            request.headers = self.identity.headers.clone();
            request.extensions = self.identity.http_extensions.clone();
            if let Some(caller) = &self.identity.caller {
                request.extensions.insert(caller.clone());
            }
            context.extensions.insert(request);
        }
        context
    }
}

/// When the work is to be stopped at the latest.
fn time_limit(contract: &Contract, plan: Plan, lead: Duration) -> Duration {
    match plan {
        Plan::Check => contract.time_limit(),
        // A task needs room for an `after` before it.
        Plan::Run(limit) => limit.min(contract.time_limit()).max(Duration::from_millis(2)),
        Plan::Stop(Signal::Deadline, Moment::After(time)) => time + lead,
        Plan::Stop(Signal::Deadline, _) => lead,
        Plan::Stop(Signal::Cancel, Moment::After(time)) => time + AFTER_A_CANCEL,
        Plan::Stop(Signal::Cancel, _) => AFTER_A_CANCEL,
    }
}

/// The tool's timeout, in its own mode, with `limit` for its figures.
fn timeouts(contract: &Contract, plan: Plan, limit: Duration, lead: Duration) -> ToolLimits {
    let limits = ToolLimits::new();
    match (contract.timeout, plan) {
        (_, Plan::Check) => limits,
        (Timeout::Cancel { .. }, _) => limits.after(limit),
        (Timeout::Async { .. }, _) => limits.max_run(limit),
        // There is no id to cancel until `after`.
        (Timeout::Continue { .. }, Plan::Stop(Signal::Cancel, _)) => {
            limits.after(lead).max_run(limit)
        }
        (Timeout::Continue { after, .. }, _) => limits.after(after.min(limit / 2)).max_run(limit),
    }
}

struct Call {
    server: Server,
    context: RequestContext<RoleServer>,
    stand_in: StandIn,
    /// Whether it is cancelled with `task_cancel`, and not as a request.
    is_task: bool,
}

impl Call {
    async fn make(self, tool: String, arguments: Value, plan: Plan, limit: Duration) -> Reply {
        let until = Instant::now() + limit + GRACE;
        let mut reply = pin!(self.send(&tool, arguments));
        let reply = tokio::select! {
            reply = &mut reply => reply,
            () = self.stand_in.time_to_cancel(), if !self.is_task => {
                self.context.ct.cancel();
                reply.await
            }
        };
        let Some(id) = working_task(&reply).filter(|_| plan != Plan::Check) else { return reply };
        tokio::select! {
            reply = self.wait_for_task(id, until) => reply,
            () = self.stand_in.time_to_cancel() => {
                match timeout(GRACE, self.send("task_cancel", json!({"task_id": id}))).await {
                    Ok(reply) => reply,
                    Err(_) => self.wait_for_task(id, Instant::now()).await,
                }
            }
        }
    }

    async fn wait_for_task(&self, id: &str, until: Instant) -> Reply {
        loop {
            let wait = until.saturating_duration_since(Instant::now()).min(LONGEST_STATUS);
            let arguments = json!({"task_id": id, "wait_seconds": wait.as_secs_f64()});
            let reply = self.send("task_status", arguments).await;
            if working_task(&reply).is_none() || Instant::now() >= until {
                return reply;
            }
        }
    }

    async fn send(&self, tool: &str, arguments: Value) -> Reply {
        let mut request = CallToolRequestParams::new(tool.to_owned());
        if let Value::Object(arguments) = arguments {
            request.arguments = Some(arguments);
        }
        let message = match self.server.call_tool(request, self.context.clone()).await {
            Ok(CallToolResponse::Complete(result)) => return result.into(),
            Ok(_) => "the server answered with no result".into(),
            Err(error) => error.message,
        };
        CallToolResult::error(vec![ContentBlock::text(message)]).into()
    }
}

//! The client of one request, on either revision of the protocol.

use std::any::Any;
use std::sync::Arc;
use std::time::Duration;

use futures::future::BoxFuture;
use rmcp::RoleServer;
use rmcp::model::{
    CallToolRequestParams, ClientResult, ElicitRequest, ElicitRequestParams, ElicitResult,
    ElicitationAction, ElicitationSchema, InputRequest, InputRequiredResult,
    ProgressNotificationParam, ProgressToken, ProtocolVersion, ServerRequest,
};
use rmcp::service::{PeerRequestOptions, ServiceError};
use tokio_util::sync::CancellationToken;

use super::request_state::RequestState;
use super::server::Settings;
use super::{RequestContext, Server, wording};
use crate::call::Context;
#[cfg(any(feature = "http", feature = "redis"))]
use crate::tasks::Tasks;
use crate::work::{CallIdentity, Caller, Client, Confirmation, ProgressReport, Question};

/// The key of our question among a result's input requests.
const CONFIRM: &str = "confirm";

/// How long the user has to answer. Clients give up on the call after 60 seconds.
const CONFIRM_WITHIN: Duration = Duration::from_secs(50);

pub(super) struct Connection {
    context: RequestContext,
    progress_token: Option<ProgressToken>,
    settings: Arc<Settings>,
    #[cfg(any(feature = "http", feature = "redis"))]
    tasks: Arc<Tasks>,
    answer: Option<UsersAnswer>,
}

/// In the extensions of an HTTP request whose client takes a response, and nothing before it.
#[derive(Clone)]
#[cfg_attr(not(feature = "http"), allow(dead_code))]
pub(super) struct NoEventStream;

/// What a client of the modern revision sends when it calls again, after it has asked its user.
struct UsersAnswer {
    result: ElicitResult,
    /// What the client says that it was given with the question.
    request_state: String,
}

/// Who made a request. Over HTTP, that is whoever the author's middleware has named.
pub(super) fn caller_of(context: &RequestContext, settings: &Settings) -> Caller {
    match context.extensions.get::<http::request::Parts>() {
        Some(request) => request.extensions.get().cloned().unwrap_or_else(Caller::anonymous),
        None => settings.caller.clone(),
    }
}

/// Removes what our transport has put on a request, or on its HTTP request. It is meant for this call
/// alone, and not for one that a wrapped handler makes with the same context.
pub(super) fn take_extension<T: Clone + Send + Sync + 'static>(
    context: &mut RequestContext,
) -> Option<T> {
    match context.extensions.get_mut::<http::request::Parts>() {
        Some(request) => request.extensions.remove(),
        None => context.extensions.remove(),
    }
}

impl Connection {
    pub(super) fn new(context: RequestContext, server: &Server) -> Self {
        Self {
            progress_token: context.meta.get_progress_token(),
            context,
            settings: server.settings.clone(),
            #[cfg(any(feature = "http", feature = "redis"))]
            tasks: server.dispatcher.tasks.clone(),
            answer: None,
        }
    }

    /// Takes the user's answer from `request`, if it has one.
    pub(super) fn with_answer_in(self, request: &CallToolRequestParams) -> Self {
        Self { answer: UsersAnswer::of(request), ..self }
    }

    fn is_modern(&self) -> bool {
        self.context
            .protocol_version()
            .is_some_and(|version| version >= ProtocolVersion::V_2026_07_28)
    }

    fn can_ask(&self) -> bool {
        let elicitation = self.context.client_capabilities().and_then(|client| client.elicitation);
        elicitation.is_some_and(|elicitation| elicitation.supports_form())
    }

    /// On the older revision, the server asks in the middle of the call.
    async fn ask(&self, question: String) -> Confirmation {
        let over_http = self.context.extensions.get::<http::request::Parts>();
        if over_http.is_some_and(|request| request.extensions.get::<NoEventStream>().is_some()) {
            return Confirmation::Refused(wording::cannot_confirm_without_stream());
        }
        let request = ServerRequest::ElicitRequest(elicitation(question));
        let mut options = PeerRequestOptions::no_options();
        options.timeout = Some(CONFIRM_WITHIN);
        let answer = async {
            let sent = self.context.peer.send_request_with_option(request, options).await?;
            sent.await_response().await
        };
        match self.left().run_until_cancelled(answer).await {
            Some(Ok(ClientResult::ElicitResult(answer))) => verdict(&answer),
            Some(Err(ServiceError::Timeout { .. })) | None => {
                Confirmation::Refused(wording::confirmation_timed_out())
            }
            Some(_) => Confirmation::Refused(wording::cannot_confirm()),
        }
    }

    /// On the modern revision, the question is the reply, and the answer comes with the next call.
    async fn ask_in_reply(&self, text: String, call: &CallIdentity) -> Confirmation {
        // A no holds whatever its state. Otherwise it could be used to test guesses of a secret.
        if let Some(answer) = &self.answer
            && let refused @ Confirmation::Refused(_) = verdict(&answer.result)
        {
            return refused;
        }
        let state = RequestState::new(&self.settings.name, call);
        #[cfg(any(feature = "http", feature = "redis"))]
        let state = state.with_shared_key(self.settings.confirmation_key.get(&self.tasks).await);
        match &self.answer {
            Some(answer) if state.accepts(&answer.request_state) => Confirmation::Given,
            _ => Confirmation::Pending(Question { text, state: state.issue() }),
        }
    }
}

impl UsersAnswer {
    fn of(request: &CallToolRequestParams) -> Option<Self> {
        let result = request.input_responses.as_ref()?.get(CONFIRM)?;
        Some(Self {
            result: serde_json::from_value(result.clone()).ok()?,
            request_state: request.request_state.clone()?,
        })
    }
}

impl Client for Connection {
    fn left(&self) -> &CancellationToken {
        &self.context.ct
    }

    fn wants_progress(&self) -> bool {
        self.progress_token.is_some()
    }

    fn send_progress(&self, report: ProgressReport) -> BoxFuture<'_, ()> {
        Box::pin(async move {
            let Some(token) = self.progress_token.clone() else { return };
            let mut notification = ProgressNotificationParam::new(token, report.progress);
            notification.total = report.total.map(|total| total as f64);
            notification.message = report.message;
            // A client that is gone is noticed elsewhere.
            _ = self.context.peer.notify_progress(notification).await;
        })
    }

    fn takes_native_tasks(&self) -> bool {
        self.settings.has_native_tasks
            && self.is_modern()
            && self.context.client_capabilities().is_some_and(|client| client.supports_tasks())
    }

    fn confirm(&self, question: String, call: CallIdentity) -> BoxFuture<'_, Confirmation> {
        Box::pin(async move {
            if !self.can_ask() {
                return Confirmation::Refused(wording::cannot_confirm());
            }
            if self.is_modern() {
                self.ask_in_reply(question, &call).await
            } else {
                self.ask(question).await
            }
        })
    }

    fn protocol_context(&self) -> &dyn Any {
        &self.context
    }
}

impl Context {
    /// rmcp's context for the request, with its peer, `_meta` and extensions.
    pub fn request(&self) -> Option<&rmcp::service::RequestContext<RoleServer>> {
        self.work.client.as_ref()?.protocol_context().downcast_ref()
    }
}

fn verdict(answer: &ElicitResult) -> Confirmation {
    match answer.action {
        ElicitationAction::Accept => Confirmation::Given,
        _ => Confirmation::Refused(wording::not_confirmed()),
    }
}

/// A form without fields: the user accepts or declines.
fn elicitation(message: String) -> ElicitRequest {
    let requested_schema = ElicitationSchema::new(Default::default());
    ElicitRequest::new(ElicitRequestParams::FormElicitationParams {
        meta: None,
        message,
        requested_schema,
    })
}

/// On the modern revision, the client asks, and calls again with the answer.
pub(super) fn input_required(question: Question) -> InputRequiredResult {
    let requests = [(CONFIRM.to_owned(), InputRequest::Elicitation(elicitation(question.text)))];
    InputRequiredResult::new(Some(requests.into()), Some(question.state))
}

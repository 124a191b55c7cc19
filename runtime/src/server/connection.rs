//! The client of one request, on either revision of the protocol.

use std::any::Any;
use std::time::Duration;

use futures::future::BoxFuture;
use rmcp::RoleServer;
use rmcp::model::{
    CallToolRequestParams, ClientResult, ElicitRequest, ElicitRequestParams, ElicitResult,
    ElicitationAction, ElicitationSchema, InputRequest, InputRequiredResult,
    ProgressNotificationParam, ProgressToken, ProtocolVersion, ServerRequest,
};
use rmcp::service::{PeerRequestOptions, RequestContext, ServiceError};
use tokio_util::sync::CancellationToken;

use super::Server;
use crate::caller::Caller;
use crate::run::{Client, Confirmation, Progress};
use crate::wording;

/// The key of our question among a result's input requests.
const CONFIRM: &str = "confirm";

/// Clients give up on the call after 60 seconds.
const CONFIRM_WITHIN: Duration = Duration::from_secs(50);

pub(super) struct Connection {
    pub context: RequestContext<RoleServer>,
    progress_token: Option<ProgressToken>,
    has_native_tasks: bool,
    /// The user's answer, and the call that it was given for.
    answer: Option<(ElicitResult, String)>,
}

impl Server {
    pub(super) fn caller(&self, context: &RequestContext<RoleServer>) -> Caller {
        match context.extensions.get::<http::request::Parts>() {
            Some(request) => request.extensions.get().cloned().unwrap_or_else(Caller::anonymous),
            None => self.settings.caller.clone(),
        }
    }

    pub(super) fn connection(
        &self,
        context: RequestContext<RoleServer>,
        request: Option<&CallToolRequestParams>,
    ) -> Connection {
        let answer = request.and_then(|request| {
            let answer = request.input_responses.as_ref()?.get(CONFIRM)?;
            serde_json::from_value(answer.clone()).ok().zip(request.request_state.clone())
        });
        let progress_token = context.meta.get_progress_token();
        Connection {
            context,
            progress_token,
            has_native_tasks: self.settings.has_native_tasks,
            answer,
        }
    }
}

impl Connection {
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
        let request = ServerRequest::ElicitRequest(elicitation(question));
        let mut options = PeerRequestOptions::no_options();
        options.timeout = Some(CONFIRM_WITHIN);
        let answer = async {
            self.context
                .peer
                .send_request_with_option(request, options)
                .await?
                .await_response()
                .await
        };
        match self.left().run_until_cancelled(answer).await {
            Some(Ok(ClientResult::ElicitResult(answer))) => verdict(&answer),
            Some(Err(ServiceError::Timeout { .. })) | None => {
                Confirmation::Refused(wording::confirmation_timed_out())
            }
            Some(_) => Confirmation::Refused(wording::cannot_confirm()),
        }
    }
}

impl Client for Connection {
    fn left(&self) -> &CancellationToken {
        &self.context.ct
    }

    fn wants_progress(&self) -> bool {
        self.progress_token.is_some()
    }

    fn send_progress(&self, progress: Progress) -> BoxFuture<'_, ()> {
        Box::pin(async move {
            let Some(token) = self.progress_token.clone() else { return };
            let mut notification = ProgressNotificationParam::new(token, progress.done as f64);
            (notification.total, notification.message) =
                (progress.total.map(|it| it as f64), progress.message);
            // A client that is gone is noticed elsewhere.
            _ = self.context.peer.notify_progress(notification).await;
        })
    }

    fn takes_native_tasks(&self) -> bool {
        self.has_native_tasks
            && self.is_modern()
            && self.context.client_capabilities().is_some_and(|client| client.supports_tasks())
    }

    fn confirm(&self, question: String, call: u64) -> BoxFuture<'_, Confirmation> {
        Box::pin(async move {
            match &self.answer {
                _ if !self.can_ask() => Confirmation::Refused(wording::cannot_confirm()),
                _ if !self.is_modern() => self.ask(question).await,
                // An answer counts only for the arguments that the user was shown.
                Some((answer, state)) if *state == call.to_string() => verdict(answer),
                _ => Confirmation::Pending { question, call },
            }
        })
    }

    fn protocol_context(&self) -> &dyn Any {
        &self.context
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
pub(super) fn input_required(question: String, call: u64) -> InputRequiredResult {
    let requests = [(CONFIRM.to_owned(), InputRequest::Elicitation(elicitation(question)))];
    InputRequiredResult::new(Some(requests.into()), Some(call.to_string()))
}

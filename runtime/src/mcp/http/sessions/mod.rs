//! The sessions of the older revision. Each is one of rmcp's, which routes its messages.
//! This module bounds them: how many there are, how long they last and what they keep.

mod footprint;
mod replay;
mod requests;
mod session;

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use futures::Stream;
use rmcp::model::{ClientJsonRpcMessage, ServerJsonRpcMessage};
use rmcp::transport::streamable_http_server::session::{
    ServerSseMessage, SessionId, SessionManager,
};
use uuid::Uuid;

use self::replay::Replays;
use self::session::{Session, SessionTransport};
use super::admission::{Ticket, refuse};
use super::limits::Limits;
use super::refusal::Refusal;
use super::slots::{Full, Slot, Slots};
use crate::sync::lock;
use crate::work::CallerLimit;

pub(super) struct Sessions {
    open: Mutex<HashMap<SessionId, Arc<Session>>>,
    slots: Slots,
    /// How many of them one caller may have.
    share: Option<usize>,
    idle_time: Duration,
    replays: Arc<Replays>,
}

impl Sessions {
    pub(super) fn new(limits: &Limits, per_caller: &CallerLimit) -> Self {
        Self {
            open: Mutex::default(),
            slots: Slots::new(limits.max_sessions, Duration::ZERO),
            share: per_caller.share(limits.max_sessions, 1),
            idle_time: limits.session_idle_time,
            replays: Arc::default(),
        }
    }

    /// A slot for the caller of the current request.
    fn take_slot(&self) -> Result<Arc<Slot>, Refusal> {
        let Some((limit, ticket)) = self.share.zip(Ticket::current()) else {
            return self.slots.take().ok_or(Refusal::TooManySessions);
        };
        self.slots.take_for(ticket.caller.identity(), limit).map_err(|full| match full {
            Full::Share => Refusal::TooManyOwnSessions { limit },
            Full::All => Refusal::TooManySessions,
        })
    }

    fn find(&self, id: &SessionId) -> Result<Arc<Session>, Refusal> {
        let session = lock(&self.open).get(id).cloned();
        session.filter(|session| !session.has_ended()).ok_or(Refusal::SessionEnded)
    }
}

impl SessionManager for Sessions {
    type Error = Refusal;
    type Transport = SessionTransport;

    async fn create_session(&self) -> Result<(SessionId, SessionTransport), Refusal> {
        let slot = self.take_slot().map_err(refuse)?;
        let id = SessionId::from(Uuid::new_v4().to_string());
        let (session, transport) =
            Session::start(id.clone(), slot, self.idle_time, self.replays.clone());
        lock(&self.open).insert(id.clone(), session);
        Ok((id, transport))
    }

    async fn initialize_session(
        &self,
        id: &SessionId,
        message: ClientJsonRpcMessage,
    ) -> Result<ServerJsonRpcMessage, Refusal> {
        self.find(id).map_err(refuse)?.initialize(message).await.map_err(refuse)
    }

    async fn has_session(&self, id: &SessionId) -> Result<bool, Refusal> {
        Ok(self.find(id).is_ok())
    }

    /// rmcp calls this for every session that ends, whatever ended it.
    async fn close_session(&self, id: &SessionId) -> Result<(), Refusal> {
        let session = lock(&self.open).remove(id);
        if let Some(session) = session {
            session.close().await;
        }
        Ok(())
    }

    async fn create_stream(
        &self,
        id: &SessionId,
        message: ClientJsonRpcMessage,
    ) -> Result<impl Stream<Item = ServerSseMessage> + Send + Sync + 'static, Refusal> {
        self.find(id).map_err(refuse)?.request(message, Ticket::current()).await.map_err(refuse)
    }

    async fn accept_message(
        &self,
        id: &SessionId,
        message: ClientJsonRpcMessage,
    ) -> Result<(), Refusal> {
        self.find(id).map_err(refuse)?.accept(message, Ticket::current()).await.map_err(refuse)
    }

    async fn create_standalone_stream(
        &self,
        id: &SessionId,
    ) -> Result<impl Stream<Item = ServerSseMessage> + Send + Sync + 'static, Refusal> {
        self.find(id).map_err(refuse)?.listen().await.map_err(refuse)
    }

    /// rmcp answers an error here with an empty stream, so that a client does not retry for ever.
    async fn resume(
        &self,
        id: &SessionId,
        last_event_id: String,
    ) -> Result<impl Stream<Item = ServerSseMessage> + Send + Sync + 'static, Refusal> {
        self.find(id)?.resume(&last_event_id).await
    }
}

//! One session. Everything that goes into rmcp's session, or comes out of it, passes through here.

use std::pin::Pin;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, Mutex};
use std::task::{Context, Poll, ready};
use std::time::Duration;

use futures::Stream;
use rmcp::RoleServer;
use rmcp::model::{
    ClientJsonRpcMessage, ClientRequest, ErrorData, GetExtensions, GetMeta, JsonRpcMessage,
    JsonRpcRequest, RequestId, ServerJsonRpcMessage,
};
use rmcp::transport::streamable_http_server::session::local::{
    LocalSessionHandle, LocalSessionWorker, SessionConfig, create_local_session,
};
use rmcp::transport::streamable_http_server::session::{ServerSseMessage, SessionId};
use rmcp::transport::{Transport, WorkerTransport};
use tokio::sync::{mpsc, oneshot};
use tokio::time::timeout;

use super::footprint::footprint;
use super::replay::{Replays, Streams, first_event_id};
use super::requests::{Channel, Request, Requests, answered_id, without_alias};
use crate::mcp::http::admission::Ticket;
use crate::mcp::http::refusal::Refusal;
use crate::mcp::http::slots::{Busy, Slot};
use crate::mcp::message::cancelled_id;
use crate::mcp::notify::NotifyUntil;
use crate::mcp::wording;
use crate::sync::lock;

/// The most memory that an `initialize` may take, as a session keeps it.
const MAX_INITIALIZE_BYTES: usize = 128 * 1024;

/// The longest id or progress token. Those of cancelled requests are kept too.
const MAX_ID_BYTES: usize = 256;

/// How long a request counts as in flight without its client. A wrapped handler may never answer.
const MAX_UNATTENDED: Duration = Duration::from_secs(3600);

pub(super) struct Session {
    handle: LocalSessionHandle,
    slot: Arc<Slot>,
    requests: Mutex<Requests>,
    /// Held while a request or a cancel is handed to rmcp, so that it gets them in our order.
    turn: tokio::sync::Mutex<()>,
    /// From then on, a response is passed on only if a request waits for it.
    has_requests: AtomicBool,
    answered: Arc<Streams>,
    replays: Arc<Replays>,
}

/// What the server's side of a session reads and writes.
pub(in crate::mcp::http) struct SessionTransport {
    worker: WorkerTransport<LocalSessionWorker>,
    session: Arc<Session>,
}

/// An event stream that a client is connected to.
pub(super) struct Events {
    receiver: mpsc::Receiver<ServerSseMessage>,
    _busy: Arc<Busy>,
}

impl Session {
    pub(super) fn start(
        id: SessionId,
        slot: Arc<Slot>,
        idle_time: Duration,
        replays: Arc<Replays>,
    ) -> (Arc<Self>, SessionTransport) {
        let mut config = SessionConfig::default();
        // rmcp's own timer would end a session whose client hung up on a call that still runs.
        config.keep_alive = None;
        let (handle, worker) = create_local_session(id, config);
        let session = Arc::new(Self {
            handle,
            slot,
            requests: Mutex::default(),
            turn: tokio::sync::Mutex::default(),
            has_requests: AtomicBool::new(false),
            answered: Arc::default(),
            replays,
        });
        let expiring = session.clone();
        tokio::spawn(async move {
            expiring.slot.expire_after(idle_time).await;
            expiring.close().await;
        });
        (session.clone(), SessionTransport { worker: WorkerTransport::spawn(worker), session })
    }

    pub(super) fn has_ended(&self) -> bool {
        self.slot.ended.is_cancelled()
    }

    pub(super) async fn close(&self) {
        self.slot.ended.cancel();
        // An error means that it had ended already.
        _ = self.handle.close().await;
        *lock(&self.requests) = Requests::default();
    }

    fn hold(&self) -> Result<Busy, Refusal> {
        self.slot.hold().ok_or(Refusal::SessionEnded)
    }

    pub(super) async fn initialize(
        &self,
        mut message: ClientJsonRpcMessage,
    ) -> Result<ServerJsonRpcMessage, Refusal> {
        let _busy = self.hold()?;
        if footprint(&message) > MAX_INITIALIZE_BYTES {
            self.slot.ended.cancel();
            return Err(Refusal::InitializeTooLarge);
        }
        message.insert_extension(NotifyUntil(self.slot.ended.clone()));
        self.handle.initialize(message).await.map_err(|_| Refusal::SessionEnded)
    }

    /// Hands a request to rmcp, and gives the stream that its response will come on.
    pub(super) async fn request(
        self: Arc<Self>,
        message: ClientJsonRpcMessage,
        ticket: Option<Arc<Ticket>>,
    ) -> Result<Events, Refusal> {
        let JsonRpcMessage::Request(mut request) = message else {
            unreachable!("rmcp opens a stream only for a request");
        };
        if let ClientRequest::InitializeRequest(_) = &request.request {
            if footprint(&request) > MAX_INITIALIZE_BYTES {
                return Err(Refusal::InitializeTooLarge);
            }
            // The first `initialize` has seen to notifications.
            request.request.extensions_mut().insert(NotifyUntil::never());
        }
        let busy = self.hold()?;
        let (opened, events) = oneshot::channel();
        // On a task, so that a hang-up neither leaves this half done nor ends what the request holds.
        tokio::spawn(async move {
            let _held = (busy, ticket);
            let (over, is_over) = oneshot::channel();
            _ = opened.send(self.begin(request, over).await);
            _ = timeout(MAX_UNATTENDED, is_over).await;
        });
        events.await.map_err(|_| Refusal::SessionEnded)?
    }

    async fn begin(
        &self,
        mut request: JsonRpcRequest<ClientRequest>,
        over: oneshot::Sender<()>,
    ) -> Result<Events, Refusal> {
        let _turn = self.turn.lock().await;
        let busy = Arc::new(self.hold()?);
        if let Some(fault) = self.fault_in(&request) {
            let error = ErrorData::invalid_request(fault, None);
            let response = JsonRpcMessage::error(error, Some(request.id));
            return Ok(Events::of(vec![ServerSseMessage::from_message(response)], busy));
        }
        let opened = self.handle.establish_request_wise_channel().await;
        let opened = opened.map_err(|_| Refusal::SessionEnded)?;
        let channel = opened.http_request_id.ok_or(Refusal::SessionEnded)?;

        self.has_requests.store(true, SeqCst);
        let noted = Request::new(channel, Arc::downgrade(&busy), over);
        request.id = lock(&self.requests).begin(request.id, noted);
        self.push(JsonRpcMessage::Request(request), Some(channel)).await?;
        Ok(Events { receiver: opened.inner, _busy: busy })
    }

    fn fault_in(&self, request: &JsonRpcRequest<ClientRequest>) -> Option<String> {
        let is_long =
            |id: &RequestId| matches!(id, RequestId::String(id) if id.len() > MAX_ID_BYTES);
        let token = request.request.get_meta().get_progress_token();
        if is_long(&request.id) || token.is_some_and(|token| is_long(&token.0)) {
            return Some(wording::id_too_long(MAX_ID_BYTES));
        }
        lock(&self.requests).is_in_flight(&request.id).then(wording::id_in_flight)
    }

    /// Takes a notification, or the client's response to a request of the server's.
    pub(super) async fn accept(
        self: Arc<Self>,
        message: ClientJsonRpcMessage,
        ticket: Option<Arc<Ticket>>,
    ) -> Result<(), Refusal> {
        // On a task, as a client may hang up as soon as it has sent a cancel.
        let passing = tokio::spawn(async move {
            let _held = ticket;
            self.pass_on(message).await
        });
        passing.await.map_err(|_| Refusal::SessionEnded)?
    }

    async fn pass_on(&self, mut message: ClientJsonRpcMessage) -> Result<(), Refusal> {
        let _busy = self.hold()?;
        let Some(id) = cancelled_id(&mut message) else { return self.push(message, None).await };
        let _turn = self.turn.lock().await;
        let Some((known_as, request)) = lock(&self.requests).cancel(id) else { return Ok(()) };
        *id = known_as;
        self.push(message, None).await?;
        self.forget(request.channel).await;
        Ok(())
    }

    async fn push(
        &self,
        message: ClientJsonRpcMessage,
        channel: Option<Channel>,
    ) -> Result<(), Refusal> {
        self.handle.push_message(message, channel).await.map_err(|_| Refusal::SessionEnded)
    }

    /// The stream for messages that belong to no request.
    pub(super) async fn listen(&self) -> Result<Events, Refusal> {
        let busy = self.hold()?;
        let opened = self.handle.establish_common_channel().await;
        Ok(Events {
            receiver: opened.map_err(|_| Refusal::SessionEnded)?.inner,
            _busy: busy.into(),
        })
    }

    pub(super) async fn resume(&self, last_event_id: &str) -> Result<Events, Refusal> {
        let event = last_event_id.parse().map_err(|_| Refusal::CannotResume)?;
        let busy = Arc::new(self.hold()?);
        // rmcp is asked first, as a stream is kept here before it is forgotten there.
        if let Ok(opened) = self.handle.resume(event).await {
            return Ok(Events { receiver: opened.inner, _busy: busy });
        }
        let events = self.answered.after(last_event_id).ok_or(Refusal::CannotResume)?;
        Ok(Events::of(events, busy))
    }

    /// Drops what rmcp keeps to replay a request's stream. A client that is connected loses nothing.
    async fn forget(&self, channel: Channel) {
        _ = self.handle.close_request_wise_channel(channel).await;
    }

    /// rmcp has routed a response. Its stream is moved from there to `answered`.
    async fn finish(&self, id: &RequestId) {
        let Some(request) = lock(&self.requests).finish(id) else { return };
        let queue = if request.was_connected { &self.replays.sent } else { &self.replays.unsent };
        let channel = request.channel;
        // This frees its place among the open requests, which need not wait for the move.
        drop(request);
        if let Ok(first_event) = first_event_id(channel).parse()
            && let Ok(mut replayed) = self.handle.resume(first_event).await
        {
            let events = std::iter::from_fn(|| replayed.inner.try_recv().ok()).collect();
            queue.keep(&self.answered, channel, events);
        }
        self.forget(channel).await;
    }
}

impl Transport<RoleServer> for SessionTransport {
    type Error = <WorkerTransport<LocalSessionWorker> as Transport<RoleServer>>::Error;

    fn send(
        &mut self,
        message: ServerJsonRpcMessage,
    ) -> impl Future<Output = Result<(), Self::Error>> + Send + 'static {
        let session = self.session.clone();
        let id = answered_id(&message).filter(|_| session.has_requests.load(SeqCst));
        let answered = id.cloned();
        // rmcp would put the response to a cancelled request on the stream that belongs to none.
        let is_wanted = id.is_none_or(|id| lock(&session.requests).answer(id));
        let sending = is_wanted.then(|| self.worker.send(message));
        async move {
            let Some(sending) = sending else { return Ok(()) };
            let sent = sending.await;
            if let Some(id) = answered {
                session.finish(&id).await;
            }
            sent
        }
    }

    fn receive(&mut self) -> impl Future<Output = Option<ClientJsonRpcMessage>> + Send {
        self.worker.receive()
    }

    fn close(&mut self) -> impl Future<Output = Result<(), Self::Error>> + Send {
        self.worker.close()
    }
}

impl Events {
    fn of(events: Vec<ServerSseMessage>, busy: Arc<Busy>) -> Self {
        let (sender, receiver) = mpsc::channel(events.len().max(1));
        for event in events {
            _ = sender.try_send(event);
        }
        Self { receiver, _busy: busy }
    }
}

impl Stream for Events {
    type Item = ServerSseMessage;

    fn poll_next(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Option<Self::Item>> {
        let mut event = ready!(self.receiver.poll_recv(context));
        if let Some(message) = event.as_mut().and_then(|event| event.message.as_mut())
            && let Some(restored) = without_alias(message)
        {
            *message = Arc::new(restored);
        }
        Poll::Ready(event)
    }
}

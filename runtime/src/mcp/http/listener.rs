//! The connections of `serve_http`. `axum::serve` has no cap on them, and no time limit.

use std::convert::Infallible;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::response::IntoResponse;
use axum::serve::Listener;
use hyper::server::conn::http1;
use hyper::service::{Service, service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::io::{self, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};
use tokio::task::JoinSet;
use tokio::time::timeout;
use tokio_util::sync::CancellationToken;

use super::holding::holding;
use super::limits::Limits;
use super::refusal::{RETRY_AFTER, Refusal};
use super::slots::{Slot, Slots};
use super::socket::Socket;

/// A connection that has been idle for less than this may be about to send its request.
const MIN_IDLE: Duration = Duration::from_secs(1);

/// The size of a connection's buffers, and so of a request's headers.
const BUFFER_BYTES: usize = 64 * 1024;

/// How many connections past the cap are being told so at once. The rest wait to be accepted.
const MAX_REFUSING: usize = 128;

/// How long such a connection stays open.
const REFUSE_WITHIN: Duration = Duration::from_secs(1);

/// Serves until `closing` fires, and then until the open requests have been answered.
pub(super) async fn serve(
    mut listener: TcpListener,
    router: Router,
    limits: Limits,
    closing: CancellationToken,
) {
    let slots = Slots::new(limits.max_connections, MIN_IDLE);
    let mut serving = JoinSet::new();
    let mut refusing = JoinSet::new();
    loop {
        tokio::select! {
            // axum's `accept` waits out an error, such as a lack of file descriptors.
            (stream, _) = Listener::accept(&mut listener), if refusing.len() < MAX_REFUSING => {
                match slots.take() {
                    Some(slot) => {
                        serving.spawn(converse(stream, slot, router.clone(), limits, closing.clone()))
                    }
                    None => refusing.spawn(timeout(REFUSE_WITHIN, refuse(stream))),
                };
            }
            Some(_) = serving.join_next() => {}
            Some(_) = refusing.join_next() => {}
            () = closing.cancelled() => break,
        }
    }
    drop(listener);
    while serving.join_next().await.is_some() {}
}

/// Serves the requests of one connection.
async fn converse(
    stream: TcpStream,
    slot: Arc<Slot>,
    router: Router,
    limits: Limits,
    closing: CancellationToken,
) {
    // Without this, the second write of a streamed reply waits for a delayed ACK.
    _ = stream.set_nodelay(true);
    let socket = Socket::new(stream, slot.clone(), limits.transfer_timeout);
    let router = TowerToHyperService::new(router);
    let service = service_fn(|request| {
        let busy = slot.hold();
        let response = router.call(request);
        async move {
            let Some(busy) = busy else { return Ok(Refusal::TooManyConnections.into_response()) };
            Ok::<_, Infallible>(holding(response.await?, busy))
        }
    });
    let connection = http1::Builder::new()
        .timer(TokioTimer::new())
        .header_read_timeout(limits.transfer_timeout)
        .max_buf_size(BUFFER_BYTES)
        .serve_connection(TokioIo::new(socket), service);
    let mut connection = pin!(connection);
    tokio::select! {
        _ = &mut connection => return,
        () = slot.ended.cancelled() => return,
        () = closing.cancelled() => connection.as_mut().graceful_shutdown(),
    }
    _ = connection.await;
}

/// Answers 503 to whatever is sent, with no buffer for it.
async fn refuse(mut stream: TcpStream) -> io::Result<()> {
    let text = Refusal::TooManyConnections.to_string();
    let response = format!(
        "HTTP/1.1 503 Service Unavailable\r\nretry-after: {RETRY_AFTER}\r\nconnection: close\r\n\
         content-type: text/plain; charset=utf-8\r\ncontent-length: {}\r\n\r\n{text}",
        text.len()
    );
    stream.readable().await?;
    stream.write_all(response.as_bytes()).await?;
    stream.shutdown().await?;
    // To close with input unread would reset the connection, and the response could be lost.
    io::copy(&mut stream, &mut io::sink()).await?;
    Ok(())
}

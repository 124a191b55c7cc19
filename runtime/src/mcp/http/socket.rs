//! A connection whose writes fail once its client has stopped reading.

use std::io::{self, IoSlice};
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll, ready};
use std::time::Duration;

use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};
use tokio::net::TcpStream;
use tokio::time::{Sleep, sleep};

use super::slots::{Busy, Slot};

pub(super) struct Socket {
    stream: TcpStream,
    slot: Arc<Slot>,
    write_timeout: Duration,
    stall: Option<Stall>,
}

/// A write that waits for the client.
struct Stall {
    deadline: Pin<Box<Sleep>>,
    /// hyper drops a response once it has buffered the last of it, which is before it is sent.
    _busy: Option<Busy>,
}

impl Socket {
    pub(super) fn new(stream: TcpStream, slot: Arc<Slot>, write_timeout: Duration) -> Self {
        Self { stream, slot, write_timeout, stall: None }
    }
}

impl AsyncRead for Socket {
    fn poll_read(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        buffer: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_read(context, buffer)
    }
}

impl AsyncWrite for Socket {
    fn poll_write(
        self: Pin<&mut Self>,
        context: &mut Context<'_>,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        self.poll_write_vectored(context, &[IoSlice::new(bytes)])
    }

    fn poll_write_vectored(
        self: Pin<&mut Self>,
        context: &mut Context<'_>,
        slices: &[IoSlice<'_>],
    ) -> Poll<io::Result<usize>> {
        let Self { stream, slot, write_timeout, stall } = self.get_mut();
        if let Poll::Ready(written) = Pin::new(stream).poll_write_vectored(context, slices) {
            *stall = None;
            return Poll::Ready(written);
        }
        let stall = stall.get_or_insert_with(|| Stall {
            deadline: Box::pin(sleep(*write_timeout)),
            _busy: slot.hold(),
        });
        ready!(stall.deadline.as_mut().poll(context));
        Poll::Ready(Err(io::ErrorKind::TimedOut.into()))
    }

    fn is_write_vectored(&self) -> bool {
        self.stream.is_write_vectored()
    }

    fn poll_flush(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_flush(context)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_shutdown(context)
    }
}

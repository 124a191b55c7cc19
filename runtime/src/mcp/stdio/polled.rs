//! A pipe or a socket that tokio polls, though its open file may be a blocking one.
//!
//! Clients start a server on pipes or, as Node does, on sockets.

use std::fs::File;
use std::io::{self, Read, Write};
use std::os::fd::AsRawFd;
use std::os::unix::fs::{FileTypeExt, OpenOptionsExt};
use std::pin::Pin;
use std::task::{Context, Poll, ready};

use rustix::fs::OFlags;
use rustix::net::{RecvFlags, SendFlags, recv, send};
use tokio::io::unix::AsyncFd;
use tokio::io::{AsyncRead, AsyncWrite, Interest, ReadBuf};

pub(super) struct Polled {
    /// A named pipe that is opened after its writer has left never reports the end, so events are
    /// always taken from the file that the process was given.
    given: AsyncFd<File>,
    /// A pipe is opened a second time, with flags of its own. A socket takes flags in each call.
    reopened_pipe: Option<File>,
}

impl Polled {
    /// `None` for any other kind of file, and for a pipe that cannot be opened again.
    pub(super) fn new(file: &File, interest: Interest) -> Option<Self> {
        let kind = file.metadata().ok()?.file_type();
        let reopened_pipe = if kind.is_fifo() {
            let mut options = File::options();
            options.read(interest.is_readable()).write(interest.is_writable());
            options.custom_flags(OFlags::NONBLOCK.bits().cast_signed());
            Some(options.open(format!("/proc/self/fd/{}", file.as_raw_fd())).ok()?)
        } else if kind.is_socket() {
            None
        } else {
            return None;
        };
        // It is unsound only for a type that can swap its descriptor, and its successor is `unsafe`.
        #[allow(deprecated)]
        let given = AsyncFd::with_interest(file.try_clone().ok()?, interest).ok()?;
        Some(Self { given, reopened_pipe })
    }

    fn try_read(&self, buffer: &mut [u8]) -> io::Result<usize> {
        match self.reopened_pipe.as_ref() {
            Some(mut pipe) => pipe.read(buffer),
            None => Ok(recv(&self.given, buffer, RecvFlags::DONTWAIT)?.0),
        }
    }

    fn try_write(&self, bytes: &[u8]) -> io::Result<usize> {
        match self.reopened_pipe.as_ref() {
            Some(mut pipe) => pipe.write(bytes),
            None => Ok(send(&self.given, bytes, SendFlags::DONTWAIT | SendFlags::NOSIGNAL)?),
        }
    }
}

impl AsyncRead for Polled {
    fn poll_read(
        self: Pin<&mut Self>,
        context: &mut Context<'_>,
        buffer: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        loop {
            let mut readiness = ready!(self.given.poll_read_ready(context))?;
            let unfilled = buffer.initialize_unfilled();
            if let Ok(read) = readiness.try_io(|_| self.try_read(unfilled)) {
                let count = read?;
                // A short read has emptied it, which saves the call that would say so.
                if 0 < count && count < unfilled.len() {
                    readiness.clear_ready();
                }
                buffer.advance(count);
                return Poll::Ready(Ok(()));
            }
        }
    }
}

impl AsyncWrite for Polled {
    fn poll_write(
        self: Pin<&mut Self>,
        context: &mut Context<'_>,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        loop {
            let mut readiness = ready!(self.given.poll_write_ready(context))?;
            if let Ok(written) = readiness.try_io(|_| self.try_write(bytes)) {
                return Poll::Ready(written);
            }
        }
    }

    fn poll_flush(self: Pin<&mut Self>, _: &mut Context<'_>) -> Poll<io::Result<()>> {
        Poll::Ready(Ok(()))
    }

    fn poll_shutdown(self: Pin<&mut Self>, _: &mut Context<'_>) -> Poll<io::Result<()>> {
        Poll::Ready(Ok(()))
    }
}

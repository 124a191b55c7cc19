//! A stream that a thread copies to or from a pipe of our own, which tokio can poll.
//!
//! A blocked read or write cannot be cancelled, and on one of tokio's threads it would keep the
//! runtime from shutting down.

use std::fs::File;
use std::io::{self, Read, Write};
use std::pin::Pin;
use std::task::{Context, Poll};
use std::thread;

use futures::FutureExt;
use rustix::event::{PollFd, PollFlags, poll};
use tokio::io::AsyncWrite;
use tokio::net::unix::pipe;
use tokio::sync::oneshot;

pub(super) fn input(stdin: File) -> io::Result<pipe::Receiver> {
    let (reader, mut writer) = io::pipe()?;
    thread::Builder::new().spawn(move || io::copy(&mut Blocking(stdin), &mut writer))?;
    pipe::Receiver::from_owned_fd(reader.into())
}

pub(super) struct RelayedOutput {
    /// `None` once it is shut down.
    pipe: Option<pipe::Sender>,
    copied: oneshot::Receiver<io::Result<u64>>,
}

impl RelayedOutput {
    pub(super) fn new(stdout: File) -> io::Result<Self> {
        let (mut reader, writer) = io::pipe()?;
        let (report, copied) = oneshot::channel();
        thread::Builder::new()
            .spawn(move || _ = report.send(io::copy(&mut reader, &mut Blocking(stdout))))?;
        Ok(Self { pipe: Some(pipe::Sender::from_owned_fd(writer.into())?), copied })
    }
}

impl AsyncWrite for RelayedOutput {
    fn poll_write(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        match &mut self.pipe {
            Some(pipe) => Pin::new(pipe).poll_write(context, bytes),
            None => Poll::Ready(Err(io::ErrorKind::BrokenPipe.into())),
        }
    }

    fn poll_flush(self: Pin<&mut Self>, _: &mut Context<'_>) -> Poll<io::Result<()>> {
        Poll::Ready(Ok(()))
    }

    /// Waits for the thread to write the last of it, and gives any error that it has met.
    fn poll_shutdown(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        self.pipe = None;
        self.copied.poll_unpin(context).map(|copied| copied.map_err(io::Error::other)?.map(drop))
    }
}

/// Waits for a file, even if whoever shares it has set `O_NONBLOCK`.
struct Blocking(File);

impl Blocking {
    fn when_ready(
        &self,
        flags: PollFlags,
        mut transfer: impl FnMut(&File) -> io::Result<usize>,
    ) -> io::Result<usize> {
        loop {
            match transfer(&self.0) {
                Err(error) if error.kind() == io::ErrorKind::WouldBlock => {
                    poll(&mut [PollFd::new(&self.0, flags)], None)?;
                }
                outcome => return outcome,
            }
        }
    }
}

impl Read for Blocking {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.when_ready(PollFlags::IN, |mut file| file.read(buffer))
    }
}

impl Write for Blocking {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.when_ready(PollFlags::OUT, |mut file| file.write(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

//! Takes standard input and output away from the rest of the process.

use std::io;

use tokio::io::{AsyncRead, AsyncWrite};

pub(super) type Input = Box<dyn AsyncRead + Send + Unpin>;
pub(super) type Output = Box<dyn AsyncWrite + Send + Unpin>;

/// The copies are closed on `exec`, so no child process has them.
#[cfg(unix)]
pub(super) fn take_streams() -> io::Result<(Input, Output)> {
    use std::fs::File;
    use std::os::fd::{AsFd, OwnedFd};
    use std::os::unix::fs::FileTypeExt;

    use tokio::net::UnixStream;
    use tokio::net::unix::pipe;

    // Clients start a server on pipes or, as Node does, on sockets. Both can be polled.
    fn socket(file: File) -> io::Result<UnixStream> {
        let socket = std::os::unix::net::UnixStream::from(OwnedFd::from(file));
        socket.set_nonblocking(true)?;
        UnixStream::from_std(socket)
    }

    let mut stdin = File::from(io::stdin().as_fd().try_clone_to_owned()?);
    let stdout = File::from(io::stdout().as_fd().try_clone_to_owned()?);
    rustix::stdio::dup2_stdin(File::open("/dev/null")?)?;
    rustix::stdio::dup2_stdout(io::stderr())?;

    let input: Input = match stdin.metadata()?.file_type() {
        kind if kind.is_fifo() => Box::new(pipe::Receiver::from_file(stdin)?),
        kind if kind.is_socket() => Box::new(socket(stdin)?),
        // A read of a terminal cannot be cancelled, and on one of tokio's threads it would keep
        // the runtime from shutting down.
        _ => {
            let (reader, mut writer) = io::pipe()?;
            std::thread::Builder::new().spawn(move || io::copy(&mut stdin, &mut writer))?;
            Box::new(pipe::Receiver::from_owned_fd(reader.into())?)
        }
    };
    let output: Output = match stdout.metadata()?.file_type() {
        kind if kind.is_fifo() => Box::new(pipe::Sender::from_file(stdout)?),
        kind if kind.is_socket() => Box::new(socket(stdout)?),
        _ => Box::new(tokio::fs::File::from_std(stdout)),
    };
    Ok((input, output))
}

#[cfg(not(unix))]
pub(super) fn take_streams() -> io::Result<(Input, Output)> {
    Ok((Box::new(tokio::io::stdin()), Box::new(tokio::io::stdout())))
}

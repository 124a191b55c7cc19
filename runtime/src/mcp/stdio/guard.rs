//! Takes standard input and output away from the rest of the process.
//!
//! Their flags are left alone. `O_NONBLOCK` would also hold for whatever shares the open file,
//! such as standard error after `2>&1`, or the shell that started the server.

use std::io;

use tokio::io::{AsyncRead, AsyncWrite};
use tokio::runtime::Handle;

pub(super) type Input = Box<dyn AsyncRead + Send + Unpin>;
pub(super) type Output = Box<dyn AsyncWrite + Send + Unpin>;

/// The copies are closed on `exec`, so no child process has them. `runtime` is to poll them.
#[cfg(unix)]
pub(super) fn take_streams(runtime: &Handle) -> io::Result<(Input, Output)> {
    use std::fs::File;
    use std::os::fd::AsFd;

    let stdin = File::from(io::stdin().as_fd().try_clone_to_owned()?);
    let stdout = File::from(io::stdout().as_fd().try_clone_to_owned()?);
    rustix::stdio::dup2_stdin(File::open("/dev/null")?)?;
    rustix::stdio::dup2_stdout(io::stderr())?;
    let _in_runtime = runtime.enter();
    Ok((input(stdin)?, output(stdout)?))
}

#[cfg(unix)]
fn input(stdin: std::fs::File) -> io::Result<Input> {
    #[cfg(target_os = "linux")]
    if let Some(polled) = super::polled::Polled::new(&stdin, tokio::io::Interest::READABLE) {
        return Ok(Box::new(polled));
    }
    Ok(Box::new(super::relayed::input(stdin)?))
}

#[cfg(unix)]
fn output(stdout: std::fs::File) -> io::Result<Output> {
    #[cfg(target_os = "linux")]
    if let Some(polled) = super::polled::Polled::new(&stdout, tokio::io::Interest::WRITABLE) {
        return Ok(Box::new(polled));
    }
    Ok(Box::new(super::relayed::RelayedOutput::new(stdout)?))
}

#[cfg(not(unix))]
pub(super) fn take_streams(_: &Handle) -> io::Result<(Input, Output)> {
    Ok((Box::new(tokio::io::stdin()), Box::new(tokio::io::stdout())))
}

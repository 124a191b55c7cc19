//! How a command ends: by itself, with an error, or on a signal.

use std::fmt;
use std::process::ExitCode;
use std::time::Duration;

use tokio::runtime::Handle;
use tokio::time::{sleep, timeout};

use super::client::Breakdown;
use super::terminal;

/// How long the client has, after a signal, to end its session with a server.
const CLEANUP_LIMIT: Duration = Duration::from_secs(5);

/// An argument or a file that cannot be used, with its fix. The exit code is 2, as it is for clap.
#[derive(Debug)]
pub struct UsageError(String);

impl UsageError {
    pub fn new(message: impl Into<String>) -> Self {
        Self(message.into())
    }

    /// Says which argument is at fault.
    pub fn about(self, argument: &str) -> Self {
        Self(format!("{argument}: {}", self.0))
    }
}

impl fmt::Display for UsageError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "error: {}", self.0)
    }
}

impl std::error::Error for UsageError {}

/// Prints the error, if the command ended with one.
pub fn exit_code(outcome: anyhow::Result<u8>) -> ExitCode {
    match outcome {
        Ok(code) => ExitCode::from(code),
        Err(error) => {
            eprintln!("{}", terminal::printable(&format!("{error:#}")));
            if error.is::<UsageError>() {
                return ExitCode::from(2);
            }
            ExitCode::from(error.downcast_ref().map_or(1, Breakdown::exit_code))
        }
    }
}

/// Servers run in process groups of their own, which a signal to ours does not reach. Dropping
/// the command is what stops them.
pub async fn until_interrupted(
    command: impl Future<Output = anyhow::Result<u8>>,
) -> anyhow::Result<u8> {
    #[cfg(unix)]
    let mut terminate = tokio::signal::unix::signal(tokio::signal::unix::SignalKind::terminate())?;
    #[cfg(unix)]
    let terminated = terminate.recv();
    #[cfg(not(unix))]
    let terminated = std::future::pending::<()>();

    let code = tokio::select! {
        biased;
        _ = tokio::signal::ctrl_c() => 130,
        _ = terminated => 143,
        code = command => return code,
    };
    tokio::select! {
        _ = tokio::signal::ctrl_c() => {}
        _ = timeout(CLEANUP_LIMIT, background_tasks()) => {}
    }
    Ok(code)
}

/// Waits for the tasks of a client that was dropped. One of them deletes its session.
async fn background_tasks() {
    while Handle::current().metrics().num_alive_tasks() > 0 {
        sleep(Duration::from_millis(10)).await;
    }
}

//! What serving on stdio and on HTTP have in common: the first line of the log, and signals.

use std::fmt::Display;

use super::Server;
use crate::error::Error;
use crate::work::{Shutdown, log};

pub(super) fn log_start(server: &Server, transport: impl Display) {
    let name = &server.settings.name;
    let version = &server.settings.version;
    let tools = server.dispatcher.list_all().iter().filter(|tool| !tool.is_built_in()).count();
    log::notice(format_args!("{name} {version}: {tools} tools loaded, serving on {transport}"));
}

/// Starts to listen for signals. The future is ready on SIGTERM or SIGINT, or once a handle has
/// begun a shutdown.
pub(super) fn asked_to_leave(shutdown: &Shutdown) -> Result<impl Future<Output = ()>, Error> {
    let signal =
        signal().map_err(|error| Error::new(format_args!("cannot listen for signals: {error}")))?;
    Ok(async { _ = shutdown.begun.run_until_cancelled(signal).await })
}

#[cfg(unix)]
fn signal() -> std::io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};

    let mut terminate = signal(SignalKind::terminate())?;
    let mut interrupt = signal(SignalKind::interrupt())?;
    Ok(async move {
        tokio::select! {
            _ = terminate.recv() => {}
            _ = interrupt.recv() => {}
        }
    })
}

#[cfg(not(unix))]
fn signal() -> std::io::Result<impl Future<Output = ()>> {
    Ok(async { _ = tokio::signal::ctrl_c().await })
}

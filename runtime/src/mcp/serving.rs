//! What serving on stdio and on HTTP have in common: the first line of the log, and the end.

use std::fmt::Display;
use std::io;
use std::time::Duration;

use futures::StreamExt;
use futures::stream::{self, BoxStream};
use tokio::time::timeout;
use tokio_util::task::AbortOnDropHandle;

use super::Server;
use crate::error::Error;
use crate::work::log;

/// A signal this soon after the first is the same one, sent to the group and passed on by a parent.
const ECHO: Duration = Duration::from_millis(50);

/// What SIGHUP does.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum HangUp {
    #[cfg_attr(not(feature = "stdio"), allow(dead_code))]
    ShutsDown,
    /// A handler would undo `nohup`, and some programs reload on it.
    #[cfg(feature = "http")]
    IsLeftAlone,
}

pub(super) fn log_start(server: &Server, transport: impl Display) {
    let name = &server.settings.name;
    let version = &server.settings.version;
    let tools = server.dispatcher.list_all().iter().filter(|tool| !tool.is_built_in()).count();
    log::notice(format_args!("{name} {version}: {tools} tools loaded, serving on {transport}"));
}

/// Takes charge of how the process ends. A signal begins a shutdown, and a second one ends its
/// grace period, as a client that signals again is about to kill. Bodies get a runtime of their
/// own, so that nothing which they leave behind can hold up the exit.
///
/// Dropping the result stops the listening.
pub(super) fn take_charge(
    server: &mut Server,
    hang_up: HangUp,
) -> Result<AbortOnDropHandle<()>, Error> {
    let mut signals = signals(hang_up)
        .map_err(|error| Error::new(format_args!("cannot listen for signals: {error}")))?;
    server.dispatcher_mut().executor.start_own_runtime();
    let shutdown = server.dispatcher.shutdown.clone();
    let listen = async move {
        signals.next().await;
        shutdown.close();
        shutdown.signalled.cancel();
        _ = timeout(ECHO, signals.by_ref().count()).await;
        signals.next().await;
        shutdown.hurry.cancel();
    };
    Ok(AbortOnDropHandle::new(tokio::spawn(listen)))
}

#[cfg(unix)]
fn signals(hang_up: HangUp) -> io::Result<BoxStream<'static, ()>> {
    use tokio::signal::unix::{SignalKind, signal};

    let mut kinds = vec![SignalKind::terminate(), SignalKind::interrupt()];
    if hang_up == HangUp::ShutsDown {
        kinds.push(SignalKind::hangup());
    }
    let listen = |kind| {
        let mut signal = signal(kind)?;
        Ok(stream::poll_fn(move |task| signal.poll_recv(task)))
    };
    let streams = kinds.into_iter().map(listen).collect::<io::Result<Vec<_>>>()?;
    Ok(stream::select_all(streams).boxed())
}

#[cfg(not(unix))]
fn signals(_: HangUp) -> io::Result<BoxStream<'static, ()>> {
    Ok(stream::repeat(()).then(|()| async { _ = tokio::signal::ctrl_c().await }).boxed())
}

//! Serving on standard input and output.

mod backlog;
mod ending;
mod guard;
mod in_flight;
mod lines;
mod outbox;
mod parse;
#[cfg(target_os = "linux")]
mod polled;
mod reader;
#[cfg(unix)]
mod relayed;
mod runtime;
mod verbatim;

use std::sync::Arc;
use std::time::Duration;

use rmcp::service::{ServerInitializeError, serve_server_with_ct};
use tokio::time::{Instant, sleep};
use tokio_util::sync::CancellationToken;
use tokio_util::task::AbortOnDropHandle;

use self::ending::Ending;
use self::lines::Lines;
use self::outbox::Outbox;
use self::runtime::protocol_runtime;
use super::Server;
use super::serving::{HangUp, log_start, take_charge};
use crate::error::Error;
use crate::work::{STOP_GRACE, log};

/// At shutdown, how long a client may read nothing before its replies are given up. A longer grace
/// period takes its place.
const PATIENCE: Duration = Duration::from_secs(10);

/// A buffer that one large message has grown is not kept beyond this.
const BUFFER: usize = 64 * 1024;

impl Server {
    /// Serves until standard input closes, SIGTERM, SIGINT or SIGHUP arrives, or a handle
    /// [shuts it down](crate::Handle::shutdown). Running work then gets its grace period.
    ///
    /// On Unix the protocol takes both streams for itself. From then on, what the process or a
    /// child prints goes to standard error, and what they read is empty.
    ///
    /// The last replies are written for as long as the client goes on reading them. It is an error
    /// if some are given up, because the client has stopped reading or a signal has come.
    pub async fn serve_stdio(mut self) -> Result<(), Error> {
        self.check()?;
        self.settings_mut().is_on_stdio = true;
        let _listening = take_charge(&mut self, HangUp::ShutsDown)?;
        let shutdown = &self.dispatcher.shutdown;
        let runtime = protocol_runtime(&self);
        let (input, output) = guard::take_streams(&runtime).map_err(|error| {
            Error::new(format_args!("cannot take over standard input and output: {error}"))
        })?;
        log_start(&self, "stdio");

        let grace = self.settings.shutdown_grace;
        let input_ended = CancellationToken::new();
        let ending = Ending::new(input_ended.clone(), grace);
        let max_bytes = self.settings.max_stdio_buffer_bytes;
        let outbox = Arc::new(Outbox::new(output, max_bytes, grace.max(PATIENCE)));
        let _writing = AbortOnDropHandle::new(runtime.spawn(outbox.clone().keep_writing()));
        let lines = Lines::new(self.clone(), input, outbox.clone(), ending);
        let stop = CancellationToken::new();
        let mut session = runtime.spawn(run_session(self.clone(), lines, stop.clone()));

        let mut outcome = None;
        tokio::select! {
            biased;
            ended = &mut session => outcome = Some(ended),
            () = input_ended.cancelled() => {}
            () = shutdown.begun.cancelled() => {}
        }
        let since = Instant::now();
        shutdown.begun.cancel();
        // Requests that were read before the input ended may not have started yet.
        if outcome.is_none() && input_ended.is_cancelled() {
            outcome = shutdown.within_grace(grace, &mut session).await;
        }
        shutdown.drain(grace.saturating_sub(since.elapsed())).await;
        stop.cancel();
        let outcome = match outcome {
            Some(outcome) => outcome,
            None => session.await,
        };
        let written = write_last_replies(&outbox, since, &shutdown.signalled).await;
        outcome.map_err(Error::new)?.and(written)
    }
}

/// `since` is when the shutdown began.
async fn write_last_replies(
    outbox: &Outbox,
    since: Instant,
    signalled: &CancellationToken,
) -> Result<(), Error> {
    let hurried = async {
        signalled.cancelled().await;
        sleep(STOP_GRACE).await;
    };
    let stalled = async {
        // A quiet grace period is no sign of a stall, so the last writes get a moment in any case.
        sleep(STOP_GRACE).await;
        outbox.stalled(since).await;
    };
    let cause = tokio::select! {
        biased;
        finished = outbox.finish() => match finished {
            Ok(()) => return Ok(()),
            Err(error) => format!("standard output cannot be written: {error}"),
        },
        () = hurried => "a signal came before the client had read them".to_owned(),
        () = stalled => "the client has stopped reading them".to_owned(),
    };
    let error = Error::new(format_args!(
        "replies were lost, as {cause}; a client must read standard output to its end, or close it"
    ));
    log::error(format_args!("{error}"));
    Err(error)
}

/// Runs rmcp's loop until the input ends or `stop` fires.
async fn run_session(server: Server, lines: Lines, stop: CancellationToken) -> Result<(), Error> {
    match serve_server_with_ct(server, lines, stop).await {
        Ok(service) => service.waiting().await.map(drop).map_err(Error::new),
        Err(ServerInitializeError::ConnectionClosed(_) | ServerInitializeError::Cancelled) => {
            Ok(())
        }
        // rmcp's own words would quote the message.
        Err(ServerInitializeError::ExpectedInitializeRequest(_)) => {
            Err(Error::new("the client did not open a session: it began with a response"))
        }
        Err(error) => Err(Error::new(format_args!("the client did not open a session: {error}"))),
    }
}

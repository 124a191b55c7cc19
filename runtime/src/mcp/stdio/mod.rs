//! Serving on standard input and output.

mod ending;
mod guard;
mod lines;
mod outbox;
mod request_id;
pub(super) mod verbatim;

use rmcp::service::{ServerInitializeError, serve_server_with_ct};
use tokio::time::Instant;
use tokio_util::sync::CancellationToken;

use self::ending::Ending;
use self::lines::Lines;
use super::Server;
use super::serving::{HangUp, log_start, take_charge};
use crate::error::Error;

/// A buffer that one large message has grown is not kept beyond this.
const BUFFER: usize = 64 * 1024;

impl Server {
    /// Serves until standard input closes, SIGTERM, SIGINT or SIGHUP arrives, or a handle
    /// [shuts it down](crate::Handle::shutdown). Running work then gets its grace period.
    ///
    /// On Unix the protocol takes both streams for itself. From then on, what the process or a
    /// child prints goes to standard error, and what they read is empty.
    pub async fn serve_stdio(mut self) -> Result<(), Error> {
        self.check()?;
        let _listening = take_charge(&mut self, HangUp::ShutsDown)?;
        let shutdown = &self.dispatcher.shutdown;
        let (input, output) = guard::take_streams().map_err(|error| {
            Error::new(format_args!("cannot take over standard input and output: {error}"))
        })?;
        log_start(&self, "stdio");

        let grace = self.settings.shutdown_grace;
        let input_ended = CancellationToken::new();
        let ending = Ending::new(input_ended.clone(), grace);
        let lines = Lines::new(input, output, self.dispatcher.argument_rules.size.bytes, ending);
        let stop = CancellationToken::new();
        let mut session = tokio::spawn(run_session(self.clone(), lines, stop.clone()));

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
        outcome.map_err(Error::new)?
    }
}

/// Runs rmcp's loop until the input ends or `stop` fires.
async fn run_session(server: Server, lines: Lines, stop: CancellationToken) -> Result<(), Error> {
    match serve_server_with_ct(server, lines, stop).await {
        Ok(service) => service.waiting().await.map(drop).map_err(Error::new),
        Err(ServerInitializeError::ConnectionClosed(_) | ServerInitializeError::Cancelled) => {
            Ok(())
        }
        Err(error) => Err(Error::new(format_args!("the client did not open a session: {error}"))),
    }
}

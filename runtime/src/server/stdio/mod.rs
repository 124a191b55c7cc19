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
use crate::error::Error;

/// A buffer that one large message has grown is not kept beyond this.
const BUFFER: usize = 64 * 1024;

impl Server {
    /// Serves until standard input closes, SIGTERM or SIGINT arrives, or a handle
    /// [shuts it down](crate::Handle::shutdown). Running work then gets its grace period.
    ///
    /// On Unix the protocol takes both streams for itself. From then on, what the process or a
    /// child prints goes to standard error, and what they read is empty.
    pub async fn serve_stdio(self) -> Result<(), Error> {
        self.check()?;
        let leave = self.asked_to_leave()?;
        let (input, output) = guard::take_streams().map_err(|error| {
            Error::new(format_args!("cannot take over standard input and output: {error}"))
        })?;
        self.announce_start(format_args!("stdio"));

        let (input_ended, stop) = (CancellationToken::new(), CancellationToken::new());
        let (max_arguments, grace) = (self.settings.rules.limits.bytes, self.settings.grace);
        let ending = Ending::new(input_ended.clone(), grace);
        let lines = Lines::new(input, output, max_arguments, ending);
        let (server, token) = (self.clone(), stop.clone());
        let mut serving = tokio::spawn(async move {
            match serve_server_with_ct(server, lines, token).await {
                Ok(service) => service.waiting().await.map(drop).map_err(Error::new),
                Err(
                    ServerInitializeError::ConnectionClosed(_) | ServerInitializeError::Cancelled,
                ) => Ok(()),
                Err(error) => {
                    Err(Error::new(format_args!("the client did not open a session: {error}")))
                }
            }
        });

        let mut outcome = None;
        tokio::select! {
            biased;
            served = &mut serving => outcome = Some(served),
            () = input_ended.cancelled() => {}
            () = leave => self.close(),
        }
        let since = Instant::now();
        self.live.leaving.cancel();
        // Requests that were read before the input ended may not have started yet.
        if outcome.is_none() && input_ended.is_cancelled() {
            outcome = tokio::time::timeout(grace, &mut serving).await.ok();
        }
        self.close();
        self.drain_within(grace.saturating_sub(since.elapsed())).await;
        stop.cancel();
        match outcome {
            Some(outcome) => outcome,
            None => serving.await,
        }
        .map_err(Error::new)?
    }
}

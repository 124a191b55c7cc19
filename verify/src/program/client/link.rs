//! What is at the other end of a connection, which can say why no answer came.

use std::time::Duration;

use super::breakdown::Breakdown;
use super::http::Remote;
use super::process::Process;
use super::tap::Tap;

pub enum Link {
    Stdio(Process),
    Http(Remote),
}

impl Link {
    /// Awaits `answer`, unless the other end fails first.
    pub async fn unless_broken<T>(&mut self, answer: impl Future<Output = T>) -> Option<T> {
        match self {
            Self::Stdio(process) => process.unless_crashed(answer).await,
            Self::Http(remote) => remote.unless_faulty(answer).await,
        }
    }

    pub async fn hung_up(&mut self, step: &str, tap: &Tap) -> Breakdown {
        match self {
            Self::Stdio(process) => Breakdown::hung_up(step, process, tap).await,
            Self::Http(remote) => remote.breakdown(step),
        }
    }

    pub fn timed_out(&self, step: &str, limit: Duration, tap: &Tap) -> Breakdown {
        Breakdown::timed_out(step, limit, self.log(), tap)
    }

    /// For an answer that cannot be used.
    pub fn protocol_error(&self, step: &str, cause: &str) -> Breakdown {
        match self {
            Self::Stdio(_) => Breakdown::protocol(step, cause, "command"),
            Self::Http(remote) => {
                Breakdown::protocol(step, &remote.endpoint().conceal(cause), "URL")
            }
        }
    }

    /// The latest lines of a process's stderr.
    pub fn log(&self) -> Vec<String> {
        match self {
            Self::Stdio(process) => process.log(),
            Self::Http(_) => Vec::new(),
        }
    }
}

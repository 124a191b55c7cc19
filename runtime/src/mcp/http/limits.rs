//! The limits on what clients can make an HTTP server hold, and for how long.

use std::time::Duration;

use super::Http;

/// The longest of the times, which keeps them far from overflowing a clock.
const LONGEST: Duration = Duration::from_secs(10 * 365 * 24 * 3600);

/// The methods of [`Http`] below say what each figure means.
#[derive(Clone, Copy, Debug)]
pub(super) struct Limits {
    pub max_sessions: usize,
    pub session_idle_time: Duration,
    pub max_connections: usize,
    pub max_held_bytes: usize,
    pub transfer_timeout: Duration,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            max_sessions: 1_000,
            session_idle_time: Duration::from_secs(300),
            max_connections: 2_048,
            max_held_bytes: 32 << 20,
            transfer_timeout: Duration::from_secs(30),
        }
    }
}

impl Limits {
    /// Names each figure with which no client could be served.
    pub(super) fn problems(&self) -> impl Iterator<Item = String> {
        let figures = [
            ("max_sessions", self.max_sessions == 0),
            ("session_idle_time", self.session_idle_time.is_zero()),
            ("max_connections", self.max_connections == 0),
            ("max_held_bytes", self.max_held_bytes == 0),
            ("transfer_timeout", self.transfer_timeout.is_zero()),
        ];
        figures.into_iter().filter(|(_, is_zero)| *is_zero).map(|(name, _)| {
            format!("Http::{name} cannot be zero: give a larger figure, or leave it at its default")
        })
    }
}

impl Http {
    /// Caps the sessions of the older revision. At the cap, a new one ends the session that has
    /// been idle the longest, or gets 503 if none is idle. The default is 1,000.
    pub fn max_sessions(mut self, sessions: usize) -> Self {
        self.limits.max_sessions = sessions;
        self
    }

    /// Sets how long a session lasts with no request in flight and no stream open.
    /// The default is 5 minutes.
    pub fn session_idle_time(mut self, time: Duration) -> Self {
        self.limits.session_idle_time = time.min(LONGEST);
        self
    }

    /// Caps the requests and streams that are open at once, and the connections of
    /// [`serve_http`](crate::Server::serve_http). Past it, a request gets 503. The default is 2,048.
    pub fn max_connections(mut self, connections: usize) -> Self {
        self.limits.max_connections = connections;
        self
    }

    /// Caps the bytes of the request bodies that are being read or answered, and separately the
    /// memory of their parsed values. A body that does not fit waits for its turn, and a small one
    /// never has to. The default is 32 MiB.
    pub fn max_held_bytes(mut self, bytes: usize) -> Self {
        self.limits.max_held_bytes = bytes;
        self
    }

    /// Sets how long a client may take to send a request's body. With
    /// [`serve_http`](crate::Server::serve_http), it is also how long a client may take to send the
    /// headers, or leave a response unread. The default is 30 seconds.
    pub fn transfer_timeout(mut self, time: Duration) -> Self {
        self.limits.transfer_timeout = time.min(LONGEST);
        self
    }
}

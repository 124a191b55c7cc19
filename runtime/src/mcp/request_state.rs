//! The `requestState` of a confirmation, which a client of the modern revision brings back with its
//! user's answer.
//!
//! It is an expiry and an HMAC, made by rmcp's codec, over that expiry, the server's name, the
//! caller, the tool and the checked arguments. It holds nothing of the call itself.

use std::sync::{Arc, LazyLock, Mutex};
use std::time::Duration;

use rmcp::model::{RequestStateCodec, SealOptions};
use uuid::Uuid;

use super::Server;
use crate::error::Error;
use crate::sync::lock;
use crate::tasks::Tasks;
use crate::work::CallIdentity;

/// How long the user has to answer.
const VALID_FOR: Duration = Duration::from_secs(600);

const MIN_KEY_BYTES: usize = RequestStateCodec::MIN_KEY_LENGTH;

/// Not one for each `Server`, as an rmcp service may build its handler anew for every request.
static PROCESS_KEY: LazyLock<String> = LazyLock::new(random_key);

/// Where a server gets the key of its confirmations.
#[derive(Clone, Default)]
pub(super) struct ConfirmationKey {
    given: Option<Arc<[u8]>>,
    /// What a shared store last had, for when it is down or comes back empty.
    last_shared: Arc<Mutex<Option<String>>>,
}

/// Makes and checks the state for one call.
pub(super) struct RequestState {
    codec: RequestStateCodec,
    subject: String,
}

impl Server {
    /// Sets the key that protects a [confirmation](crate::Access::Confirm) on its way through a
    /// client: 32 or more random bytes, kept secret.
    ///
    /// Replicas need the same key to accept each other's confirmations. Those that share a Redis
    /// store agree on one by themselves. Any other process makes its own.
    pub fn with_confirmation_key(mut self, key: impl AsRef<[u8]>) -> Self {
        self.settings_mut().confirmation_key.given = Some(key.as_ref().into());
        self
    }
}

impl ConfirmationKey {
    pub(super) fn check(&self) -> Result<(), Error> {
        match &self.given {
            Some(key) if key.len() < MIN_KEY_BYTES => Err(Error::new(format_args!(
                "the confirmation key has {} bytes: give at least {MIN_KEY_BYTES} random ones, \
                 such as the output of `openssl rand -hex 32`",
                key.len()
            ))),
            _ => Ok(()),
        }
    }

    /// A store is asked each time, so that replicas agree again after it has lost its key.
    pub(super) async fn get(&self, tasks: &Tasks) -> Vec<u8> {
        if let Some(key) = &self.given {
            return key.to_vec();
        }
        let offer = lock(&self.last_shared).clone().unwrap_or_else(random_key);
        let shared = tasks.confirmation_key(&offer).await;
        let mut last_shared = lock(&self.last_shared);
        if let Some(key) = shared.filter(|key| key.len() >= MIN_KEY_BYTES) {
            *last_shared = Some(key);
        }
        last_shared.as_ref().unwrap_or(&PROCESS_KEY).clone().into_bytes()
    }
}

impl RequestState {
    pub(super) fn new(key: Vec<u8>, server: &str, call: &CallIdentity) -> Self {
        Self {
            codec: RequestStateCodec::new_unchecked(key),
            subject: format!("failure-first confirmation 1 {server:?} {}", call.text()),
        }
    }

    pub(super) fn issue(&self) -> String {
        self.issue_for(VALID_FOR)
    }

    fn issue_for(&self, time: Duration) -> String {
        let options = SealOptions::new().associated_data(self.subject.as_bytes()).ttl(time);
        self.codec.seal_with(&[], &options)
    }

    /// Whether `state` was issued for this call, with this key, and has not expired.
    pub(super) fn accepts(&self, state: &str) -> bool {
        self.codec.open_with(state, self.subject.as_bytes()).is_ok()
    }
}

/// 244 bits from the system's generator.
fn random_key() -> String {
    format!("{}{}", Uuid::new_v4().simple(), Uuid::new_v4().simple())
}

#[cfg(test)]
mod tests {
    use std::time::Instant;

    use super::*;
    use crate::work::Caller;

    #[test]
    fn a_state_expires() {
        let call = CallIdentity::new(&Caller::new("ada"), "erase", &[]);
        let state = RequestState::new(random_key().into(), "notes", &call);
        let lasting = state.issue();
        let brief = state.issue_for(Duration::from_millis(1));
        let since = Instant::now();
        while state.accepts(&brief) {
            assert!(since.elapsed() < Duration::from_secs(60), "it never expired");
            std::thread::yield_now();
        }
        assert!(state.accepts(&lasting));
    }
}

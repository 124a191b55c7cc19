//! The `requestState` of a confirmation, which a client of the modern revision brings back with its
//! user's answer.
//!
//! It is an expiry, and a keyed hash over that, the server's name, the caller, the tool and the
//! checked arguments. It holds nothing of the call itself.

#[cfg(any(feature = "http", feature = "redis"))]
mod shared_key;

use std::hash::{BuildHasher, RandomState};
use std::sync::LazyLock;
use std::time::{Duration, UNIX_EPOCH};

#[cfg(any(feature = "http", feature = "redis"))]
use rmcp::model::{RequestStateCodec, SealOptions};

#[cfg(any(feature = "http", feature = "redis"))]
pub(super) use self::shared_key::SharedKey;
use crate::work::CallIdentity;

/// How long the user has to answer.
const VALID_FOR: Duration = Duration::from_secs(600);

/// Not one for each `Server`, as an rmcp service may build its handler anew for every request.
static PROCESS_KEY: LazyLock<[RandomState; 2]> = LazyLock::new(Default::default);

/// Makes and checks the state for one call.
pub(super) struct RequestState {
    subject: String,
    /// Set if there is a key that replicas share. Any other state is good for this process alone.
    #[cfg(any(feature = "http", feature = "redis"))]
    codec: Option<RequestStateCodec>,
}

impl RequestState {
    pub(super) fn new(server: &str, call: &CallIdentity) -> Self {
        Self {
            subject: format!("failure-first confirmation 1 {server:?} {}", call.text()),
            #[cfg(any(feature = "http", feature = "redis"))]
            codec: None,
        }
    }

    #[cfg(any(feature = "http", feature = "redis"))]
    pub(super) fn with_shared_key(self, key: Option<Vec<u8>>) -> Self {
        Self { codec: key.map(RequestStateCodec::new_unchecked), ..self }
    }

    pub(super) fn issue(&self) -> String {
        self.issue_for(VALID_FOR)
    }

    fn issue_for(&self, time: Duration) -> String {
        #[cfg(any(feature = "http", feature = "redis"))]
        if let Some(codec) = &self.codec {
            let options = SealOptions::new().associated_data(self.subject.as_bytes()).ttl(time);
            return codec.seal_with(&[], &options);
        }
        self.of_this_process(now() + time.as_millis())
    }

    /// Whether `state` was issued for this call, with this key, and has not expired.
    pub(super) fn accepts(&self, state: &str) -> bool {
        #[cfg(any(feature = "http", feature = "redis"))]
        if let Some(codec) = &self.codec {
            return codec.open_with(state, self.subject.as_bytes()).is_ok();
        }
        let expiry = state.split_once('.').and_then(|(expiry, _)| expiry.parse().ok());
        // Hashes are compared, so that the time taken says nothing of how much of it was right.
        let hash = |state: &str| PROCESS_KEY.each_ref().map(|key| key.hash_one(state));
        expiry.is_some_and(|expiry| {
            now() < expiry && hash(state) == hash(&self.of_this_process(expiry))
        })
    }

    fn of_this_process(&self, expiry: u128) -> String {
        let [high, low] = PROCESS_KEY.each_ref().map(|key| key.hash_one((expiry, &self.subject)));
        format!("{expiry}.{high:016x}{low:016x}")
    }
}

/// In milliseconds since 1970.
fn now() -> u128 {
    UNIX_EPOCH.elapsed().unwrap_or_default().as_millis()
}

#[cfg(all(test, feature = "http"))]
mod tests {
    use std::time::Instant;

    use super::*;
    use crate::work::Caller;

    #[test]
    fn a_state_expires_under_either_key() {
        let call = CallIdentity::new(&Caller::new("ada"), "erase", &[]);
        for key in [None, Some(vec![7; 32])] {
            let state = RequestState::new("notes", &call).with_shared_key(key);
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
}

//! The key with which replicas accept each other's confirmations.

use std::sync::{Arc, Mutex};

use rmcp::model::RequestStateCodec;
use uuid::Uuid;

use crate::error::Error;
use crate::mcp::Server;
use crate::sync::lock;
use crate::tasks::Tasks;

const MIN_KEY_BYTES: usize = RequestStateCodec::MIN_KEY_LENGTH;

/// Where a server gets that key.
#[derive(Clone, Default)]
pub(in crate::mcp) struct SharedKey {
    given: Option<Arc<[u8]>>,
    /// What a shared store last had, for when it is down or comes back empty.
    last_shared: Arc<Mutex<Option<String>>>,
}

impl Server {
    /// Sets the key that protects a [confirmation](crate::Access::Confirm) on its way through a
    /// client: 32 or more random bytes, kept secret.
    ///
    /// Replicas need the same key to accept each other's confirmations. Those that share a Redis
    /// store agree on one by themselves. Any other process makes its own.
    ///
    /// It needs the feature `http` or `redis`.
    pub fn with_confirmation_key(mut self, key: impl AsRef<[u8]>) -> Self {
        self.settings_mut().confirmation_key.given = Some(key.as_ref().into());
        self
    }
}

impl SharedKey {
    pub(in crate::mcp) fn check(&self) -> Result<(), Error> {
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
    pub(in crate::mcp) async fn get(&self, tasks: &Tasks) -> Option<Vec<u8>> {
        if let Some(key) = &self.given {
            return Some(key.to_vec());
        }
        let offer = lock(&self.last_shared).clone().unwrap_or_else(random_key);
        let shared = tasks.confirmation_key(&offer).await;
        let mut last_shared = lock(&self.last_shared);
        if let Some(key) = shared.filter(|key| key.len() >= MIN_KEY_BYTES) {
            *last_shared = Some(key);
        }
        last_shared.clone().map(String::into_bytes)
    }
}

/// 244 bits from the system's generator.
fn random_key() -> String {
    format!("{}{}", Uuid::new_v4().simple(), Uuid::new_v4().simple())
}

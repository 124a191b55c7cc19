//! The key with which replicas protect confirmations. It is here because they share the store.

use super::Tasks;

impl Tasks {
    /// The key in the store, which takes `offer` if it has none. `None` if the store is not shared,
    /// or is down.
    pub(crate) async fn confirmation_key(&self, offer: &str) -> Option<String> {
        self.store.confirmation_key(offer)?.await.ok()
    }
}

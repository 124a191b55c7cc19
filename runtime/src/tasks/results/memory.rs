//! Kept results in this process.

use std::collections::{HashMap, VecDeque};
use std::future::ready;
use std::ops::Range;
use std::sync::{Arc, Mutex, Weak};

use tokio::time::{Instant, sleep_until};

use super::{ResultRecord, ResultStore};
use crate::sync::lock;
use crate::tasks::store::{Settings, StoreFuture};

pub(in crate::tasks) struct MemoryResults {
    settings: Settings,
    state: Arc<Mutex<State>>,
}

#[derive(Default)]
struct State {
    results: HashMap<String, (ResultRecord, Box<str>)>,
    /// When each expires, the soonest first.
    expiries: VecDeque<(Instant, String)>,
    bytes: u64,
    bytes_by_owner: HashMap<String, u64>,
    /// Whether [`sweep`] is running.
    has_sweeper: bool,
}

impl MemoryResults {
    pub(in crate::tasks) fn new(settings: Settings) -> Self {
        Self { settings, state: Arc::default() }
    }

    /// Drops the results that have expired, and then runs `act`.
    fn with<T: Send + 'static>(
        &self,
        act: impl FnOnce(&mut State) -> T,
    ) -> StoreFuture<'static, T> {
        let mut state = lock(&self.state);
        state.drop_expired();
        Box::pin(ready(Ok(act(&mut state))))
    }
}

impl State {
    fn drop_expired(&mut self) {
        let now = Instant::now();
        let expired = self.expiries.partition_point(|(expiry, _)| *expiry <= now);
        for (_, id) in self.expiries.drain(..expired) {
            let Some((record, _)) = self.results.remove(&id) else { continue };
            self.bytes -= record.counted_bytes();
            let owned = self.bytes_by_owner.remove(&record.owner).unwrap_or(0);
            if owned > record.counted_bytes() {
                self.bytes_by_owner.insert(record.owner.clone(), owned - record.counted_bytes());
            }
        }
    }
}

/// Frees results as they expire, even in a server that nobody calls. It ends with the last of them.
async fn sweep(state: Weak<Mutex<State>>) {
    let next_expiry = || {
        let state = state.upgrade()?;
        let mut state = lock(&state);
        state.drop_expired();
        state.has_sweeper = !state.expiries.is_empty();
        state.expiries.front().map(|(expiry, _)| *expiry)
    };
    while let Some(expiry) = next_expiry() {
        sleep_until(expiry).await;
    }
}

impl ResultStore for MemoryResults {
    fn put(&self, record: ResultRecord, text: String) -> StoreFuture<'_, bool> {
        let text = text.into_boxed_str();
        self.with(|state| {
            let bytes = record.counted_bytes();
            let owned = state.bytes_by_owner.get(&record.owner).copied().unwrap_or(0) + bytes;
            if owned > self.settings.result_bytes_per_caller
                || state.bytes + bytes > self.settings.result_bytes
            {
                return false;
            }
            state.bytes += bytes;
            state.bytes_by_owner.insert(record.owner.clone(), owned);
            state.expiries.push_back((Instant::now() + self.settings.retention, record.id.clone()));
            state.results.insert(record.id.clone(), (record, text));
            if !std::mem::replace(&mut state.has_sweeper, true) {
                tokio::spawn(sweep(Arc::downgrade(&self.state)));
            }
            true
        })
    }

    fn record<'a>(&'a self, id: &'a str) -> StoreFuture<'a, Option<ResultRecord>> {
        self.with(|state| state.results.get(id).map(|(record, _)| record.clone()))
    }

    fn bytes<'a>(&'a self, id: &'a str, range: Range<u64>) -> StoreFuture<'a, Option<Vec<u8>>> {
        self.with(|state| {
            let (_, text) = state.results.get(id)?;
            text.as_bytes().get(range.start as usize..range.end as usize).map(<[u8]>::to_vec)
        })
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;
    use crate::output::kept::Form;

    #[tokio::test(start_paused = true)]
    async fn an_idle_store_frees_what_has_expired() {
        let store = MemoryResults::new(Settings::default());
        for id in ["first", "after the sweeper has ended"] {
            let form = Form::example("text");
            let record =
                ResultRecord { id: id.into(), owner: "ada".into(), tool: "a".into(), form };
            assert!(store.put(record, "text".into()).await.unwrap());
            assert_eq!(lock(&store.state).bytes, 1_000);

            tokio::time::sleep(store.settings.retention + Duration::from_secs(1)).await;
            let state = lock(&store.state);
            assert!(state.results.is_empty() && state.bytes_by_owner.is_empty());
            assert_eq!(state.bytes, 0);
        }
    }
}

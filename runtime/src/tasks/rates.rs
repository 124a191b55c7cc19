//! Rates that replicas share. Each also keeps the rate by itself, which is what holds without the store.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use tokio::time::timeout;

use super::Tasks;
use super::store::StoreFuture;
use crate::contract::{By, Rate};
use crate::work::Caller;

/// The longest that a call waits to be counted.
const PATIENCE: Duration = Duration::from_secs(1);

/// The same, once the store has let a call down.
const PATIENCE_WHEN_SLOW: Duration = Duration::from_millis(100);

pub(super) trait RateStore: Send + Sync {
    /// Counts a call of `tool`, for `owner` or else for all. If the period is full, it gives the
    /// time until there is room instead.
    fn count<'a>(
        &'a self,
        tool: &'a str,
        owner: Option<&'a str>,
        rate: Rate,
    ) -> StoreFuture<'a, Option<Duration>>;
}

impl Tasks {
    pub(crate) fn shares_rates(&self) -> bool {
        self.store.rates().is_some()
    }

    /// [`RateStore::count`]. A store that does not answer within `patience` refuses nothing.
    pub(crate) async fn count_call(
        self: &Arc<Self>,
        tool: &Arc<str>,
        caller: &Caller,
        rate: Rate,
        patience: Duration,
    ) -> Option<Duration> {
        let most = if self.is_slow_to_count.load(Relaxed) { PATIENCE_WHEN_SLOW } else { PATIENCE };
        let owner = (rate.by == By::Caller).then(|| caller.owner());
        let (tasks, tool) = (self.clone(), tool.clone());
        // It goes on without the call, so that a late answer still counts, and a silent connection is replaced.
        let counted = tokio::spawn(async move {
            let answer = tasks.store.rates()?.count(&tool, owner.as_deref(), rate).await;
            tasks.is_slow_to_count.store(answer.is_err(), Relaxed);
            answer.ok()?
        });
        let Ok(answer) = timeout(patience.min(most), counted).await else {
            self.is_slow_to_count.store(true, Relaxed);
            return None;
        };
        answer.ok()?
    }
}

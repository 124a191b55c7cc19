//! Whether there is room for a call: on this replica, and then under a rate that replicas share.

use std::time::Duration;

use tokio::time::Instant;

use super::tool::RegisteredTool;
use super::{Call, Dispatcher};
use crate::contract::{Failure, Rate};
use crate::work::{Permit, cancelled_before_start, rate_limited};

pub(super) struct Admitted {
    pub permit: Permit,
    /// How much of the call's time the store took.
    pub waited: Duration,
}

impl Dispatcher {
    /// This replica's limits come first, so a caller that floods it never reaches the store.
    pub(super) async fn admit(
        &self,
        call: &Call<'_>,
        tool: &RegisteredTool,
    ) -> Result<Admitted, Failure> {
        let permit =
            tool.limiter.admit(&call.caller, &self.max_running, &self.shutdown, &self.changes)?;
        match tool.contract.rate.filter(|_| self.tasks.shares_rates()) {
            // Boxed, so that this path does not make the future of every call larger.
            Some(rate) => Box::pin(self.admit_on_all_replicas(call, tool, rate, permit)).await,
            None => Ok(Admitted { permit, waited: Duration::ZERO }),
        }
    }

    async fn admit_on_all_replicas(
        &self,
        call: &Call<'_>,
        tool: &RegisteredTool,
        rate: Rate,
        permit: Permit,
    ) -> Result<Admitted, Failure> {
        let since = Instant::now();
        let patience = tool.contract.longest_wait() / 2;
        if let Some(wait) = self.tasks.count_call(&tool.name, &call.caller, rate, patience).await {
            permit.give_up_for(wait);
            return Err(rate_limited(rate, wait));
        }
        // A retry that was sent meanwhile has found no work to join, so none must start now.
        if !tool.contract.is_task() && call.client.left().is_cancelled() {
            return Err(cancelled_before_start());
        }
        Ok(Admitted { permit, waited: since.elapsed() })
    }
}

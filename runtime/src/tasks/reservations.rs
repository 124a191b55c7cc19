//! Taking a slot for a task, and giving it back if the work never starts.
//!
//! A store that did not answer may have taken the slot all the same. A retry would then join a task
//! that has no work, so the withdrawal is owed until the store has confirmed it.

use std::collections::VecDeque;
use std::sync::{Arc, Weak};
use std::time::Duration;

use tokio::time::{sleep, timeout};

use super::store::Reservation;
use super::{Record, Tasks};
use crate::contract::Failure;
use crate::output::{Ran, Reply};
use crate::sync::lock;
use crate::work::CallIdentity;

/// Only calls that were under way when the store failed owe one. The slot of any past this number
/// is that of a task whose lease runs out.
const MAX_OWED: usize = 1_000;

/// How long to wait before a store that is down is offered them again.
const RETRY: Duration = Duration::from_millis(500);

/// The withdrawals that the store has not confirmed.
#[derive(Default)]
pub(super) struct Withdrawals {
    owed: VecDeque<Record>,
    /// Whether [`keep_offering`] is running.
    is_offered: bool,
}

impl Tasks {
    /// [`Store::reserve`](super::store::Store::reserve), which after an `Err` leaves no task behind.
    pub(super) async fn reserve(
        self: &Arc<Self>,
        record: &mut Record,
        identity: Option<&CallIdentity>,
        share: Option<usize>,
    ) -> Result<Reservation, Failure> {
        // This call may be the retry of one of those.
        self.send_withdrawals().await?;
        let share = self.settings.capacity_per_caller.or(share);
        let reservation = self.store.reserve(record, identity, share).await;
        if let Err(failure) = &reservation {
            self.owe_withdrawal(refused(record.clone(), failure.clone()));
        }
        reservation
    }

    /// Whether it got a slot within `limit`, for a task that no retry joins.
    pub(super) async fn reserve_within(
        self: &Arc<Self>,
        record: &mut Record,
        share: Option<usize>,
        limit: Duration,
    ) -> bool {
        let Ok(reservation) = timeout(limit, self.reserve(record, None, share)).await else {
            self.owe_withdrawal(Record { reply: Some(record.lost()), ..record.clone() });
            return false;
        };
        matches!(reservation, Ok(Reservation::New))
    }

    /// Frees the slot of a task that never started. A call that has joined it gets the same refusal.
    pub(super) async fn withdraw(self: &Arc<Self>, record: Record, refusal: Failure) {
        let record = refused(record, refusal);
        if self.store.withdraw(&record).await.is_err() {
            self.owe_withdrawal(record);
        }
    }

    fn owe_withdrawal(self: &Arc<Self>, record: Record) {
        let mut withdrawals = lock(&self.withdrawals);
        if withdrawals.owed.len() < MAX_OWED {
            withdrawals.owed.push_back(record);
        }
        if !std::mem::replace(&mut withdrawals.is_offered, true) {
            tokio::spawn(keep_offering(Arc::downgrade(self)));
        }
    }

    async fn send_withdrawals(&self) -> Result<(), Failure> {
        while let Some(record) = self.next_withdrawal() {
            self.store.withdraw(&record).await?;
            lock(&self.withdrawals).owed.retain(|owed| owed.id != record.id);
        }
        Ok(())
    }

    /// It goes to the back of the queue, so that calls which send at the same time share the work.
    fn next_withdrawal(&self) -> Option<Record> {
        let mut withdrawals = lock(&self.withdrawals);
        let record = withdrawals.owed.pop_front()?;
        withdrawals.owed.push_back(record.clone());
        Some(record)
    }
}

fn refused(record: Record, refusal: Failure) -> Record {
    Record { reply: Some(Reply::error(refusal, Ran::No)), ..record }
}

/// Sends the withdrawals even if no other call comes. It ends with the last of them.
async fn keep_offering(tasks: Weak<Tasks>) {
    while let Some(tasks) = tasks.upgrade() {
        _ = tasks.send_withdrawals().await;
        {
            let mut withdrawals = lock(&tasks.withdrawals);
            if withdrawals.owed.is_empty() {
                withdrawals.is_offered = false;
                return;
            }
        }
        sleep(RETRY).await;
    }
}

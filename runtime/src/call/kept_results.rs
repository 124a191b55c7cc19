//! What `read_result` does: a page of a kept result, or the places in it that contain a text.

use std::time::Duration;

use tokio::task::yield_now;
use tokio::time::Instant;

use crate::contract::Failure;
use crate::output::Success;
use crate::output::kept::{self, Search};
use crate::tasks::{ResultRecord, Tasks};
use crate::work::Client;

pub(super) async fn page(
    tasks: &Tasks,
    record: &ResultRecord,
    offset: u64,
) -> Result<Success, Failure> {
    let slice = tasks.read_result(record, kept::page_range(&record.form, offset)).await?;
    Ok(kept::page(&record.id, &record.form, offset, &slice))
}

/// After half of `time_limit` it gives the places so far, and the offset at which to go on.
pub(super) async fn search(
    tasks: &Tasks,
    record: &ResultRecord,
    mut search: Search<'_>,
    time_limit: Duration,
    client: &dyn Client,
) -> Result<Success, Failure> {
    let until = Instant::now() + time_limit / 2;
    while let Some(range) = search.next_range() {
        search.scan(&tasks.read_result(record, range).await?);
        if Instant::now() >= until || client.left().is_cancelled() {
            break;
        }
        // A store in memory never waits, and this thread also serves other requests.
        yield_now().await;
    }
    Ok(search.into_reply(&record.id))
}

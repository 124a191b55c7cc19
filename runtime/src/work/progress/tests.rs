use std::any::Any;

use futures::future::BoxFuture;
use tokio_util::sync::CancellationToken;

use super::*;
use crate::work::{CallIdentity, Confirmation};

/// A client that wants progress, and keeps it.
#[derive(Default)]
struct Listener {
    left: CancellationToken,
    reports: Mutex<Vec<ProgressReport>>,
}

impl Client for Listener {
    fn left(&self) -> &CancellationToken {
        &self.left
    }

    fn wants_progress(&self) -> bool {
        true
    }

    fn send_progress(&self, report: ProgressReport) -> BoxFuture<'_, ()> {
        lock(&self.reports).push(report);
        Box::pin(async {})
    }

    fn takes_native_tasks(&self) -> bool {
        false
    }

    fn confirm(&self, _: String, _: CallIdentity) -> BoxFuture<'_, Confirmation> {
        Box::pin(async { Confirmation::Given })
    }

    fn protocol_context(&self) -> &dyn Any {
        &()
    }
}

impl Listener {
    fn heard(&self) -> Vec<(f64, Option<u64>)> {
        lock(&self.reports).iter().map(|report| (report.progress, report.total)).collect()
    }
}

/// What is sent for work that reports each `(second, done, total)`, and ends at the second `end`.
async fn listen(steps: &[(u64, u64, u64)], end: u64) -> Listener {
    let client = Listener::default();
    let slot = ProgressSlot::default();
    let start = Instant::now();
    let work = async {
        for &(second, done, total) in steps {
            tokio::time::sleep_until(start + Duration::from_secs(second)).await;
            slot.set(Progress { done, total: Some(total), message: Some(format!("at {second}")) });
        }
        tokio::time::sleep_until(start + Duration::from_secs(end)).await;
    };
    ProgressRelay::new(&client).during(&slot, work).await;
    client
}

#[tokio::test(start_paused = true)]
async fn short_work_and_work_that_keeps_reporting_get_no_heartbeat() {
    assert_eq!(listen(&[], 4).await.heard(), []);
    let client = listen(&[(4, 1, 3), (8, 2, 3), (12, 3, 3)], 16).await;
    assert_eq!(client.heard(), [(1.0, Some(3)), (2.0, Some(3)), (3.0, Some(3))]);
}

#[tokio::test(start_paused = true)]
async fn the_works_own_counts_follow_heartbeats_and_stay_true() {
    let client = listen(&[(11, 0, 2), (12, 1, 2), (19, 2, 2)], 25).await;
    let expected = [
        (0.0, None),
        (0.000_001, None),
        (0.000_002, Some(2)),
        (1.0, Some(2)),
        (1.000_001, Some(2)),
        (2.0, Some(2)),
        (2.000_001, None),
    ];
    assert_eq!(client.heard(), expected);
    assert_eq!(lock(&client.reports)[2].message.as_deref(), Some("at 11"));
}

#[tokio::test(start_paused = true)]
async fn work_that_counts_again_from_the_start_has_its_message_in_the_next_heartbeat() {
    let client = listen(&[(1, 9, 10), (2, 1, 50)], 7).await;
    assert_eq!(client.heard(), [(9.0, Some(10)), (9.000_001, None)]);
    assert_eq!(lock(&client.reports)[1].message.as_deref(), Some("at 2"));
}

#[tokio::test(start_paused = true)]
async fn heartbeats_increase_beside_a_count_that_leaves_no_room_for_a_fraction() {
    let heard = listen(&[(1, 1 << 60, u64::MAX)], 18).await.heard();
    assert_eq!(heard.len(), 4);
    assert!(heard.is_sorted_by(|earlier, later| earlier.0 < later.0), "{heard:?}");
}

#[tokio::test(start_paused = true)]
async fn polling_a_task_of_another_replica_gives_heartbeats_until_the_client_leaves() {
    let client = Listener::default();
    let mut relay = ProgressRelay::new(&client);
    for second in 0..30 {
        if second == 12 {
            client.left.cancel();
        }
        relay.send(None).await;
        sleep(Duration::from_secs(1)).await;
    }
    assert_eq!(client.heard(), [(0.0, None), (0.000_001, None)]);
}

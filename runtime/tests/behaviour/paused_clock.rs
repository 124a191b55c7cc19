//! An author's test with `start_paused` gets the replies that a real clock would give.

use std::thread;
use std::time::Duration;

use failure_first::prelude::*;
use serde_json::json;

use crate::session::Session;
use crate::tool;

const A_WHILE: Duration = Duration::from_millis(20);

#[tokio::test(start_paused = true)]
async fn work_on_another_thread_does_not_time_out() {
    tool! { async fn waits(#[doc = "How long."] #[bounds(min = 0, max = 99)] seconds: u64, context: Context) -> Result<(), Failure> {
        thread::sleep(A_WHILE);
        tokio::time::sleep(Duration::from_secs(seconds)).await;
        thread::sleep(A_WHILE);
        context.spawn_blocking(|| thread::sleep(A_WHILE)).await
    }}
    let session = Session::of(tools![waits]).await;
    for seconds in [0, 29] {
        session.ok("waits", json!({"seconds": seconds})).await;
    }
    let reply = session.call("waits", json!({"seconds": 31})).await;
    assert_eq!(reply.code(), Some("TIMEOUT_CANCELLED"));
}

#[cfg(unix)]
#[tokio::test(start_paused = true)]
async fn nor_does_a_program_or_a_check_of_arguments() {
    tool! { async fn runs(#[doc = "Anything."] #[bounds(max_bytes = 9)] _value: serde_json::Value, context: Context) -> Result<bool, Failure> {
        Ok(context.command("sleep").arg("0.02").output().await?.success())
    }}
    let reply = Session::of(tools![runs]).await.ok("runs", json!({"value": 1})).await;
    assert_eq!(reply["value"], true);
}

#[tokio::test(start_paused = true)]
async fn a_body_that_blocks_until_its_deadline_meets_it() {
    /// Blocks.
    #[failure_first_tool(
        effect(read_only),
        timeout(cancel, after = "100ms"),
        truncate(max_bytes = 512)
    )]
    fn blocks(context: Context) {
        while !context.is_cancelled() {
            thread::sleep(A_WHILE);
        }
    }
    let reply = Session::of(tools![blocks]).await.call("blocks", json!({})).await;
    assert_eq!(reply.code(), Some("TIMEOUT_CANCELLED"));
}

//! A check of arguments that takes long meets the deadline, and holds up no other call.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::thread;
use std::time::Duration;

use failure_first::prelude::*;
use futures::future::join_all;
use serde::{Deserialize, Deserializer};
use serde_json::json;

use crate::session::{Session, eventually};
use crate::tool;

static CHECKS: AtomicUsize = AtomicUsize::new(0);
static MAY_END: AtomicBool = AtomicBool::new(false);

#[derive(schemars::JsonSchema)]
struct Slow(bool);

impl<'de> Deserialize<'de> for Slow {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let value = bool::deserialize(deserializer)?;
        CHECKS.fetch_add(1, SeqCst);
        while !MAY_END.load(SeqCst) {
            thread::sleep(Duration::from_millis(1));
        }
        Ok(Self(value))
    }
}

/// Takes long to read its argument.
#[failure_first_tool(effect(additive), timeout(cancel, after = "500ms"), truncate(max_bytes = 512))]
async fn reads_slowly(
    /// Anything.
    #[bounds(max_bytes = 9)]
    value: Slow,
) -> bool {
    value.0
}

/// The runtime has one thread, so a check that ran on it would let no deadline come.
#[tokio::test]
async fn a_deserialize_that_blocks_holds_only_a_few_threads() {
    tool! { async fn other(#[doc = "Anything."] #[bounds(max_bytes = 9)] _value: serde_json::Value) {} }
    let session = Session::of(tools![reads_slowly, other]).await;
    let call = || session.call("reads_slowly", json!({"value": true}));
    for reply in join_all(std::iter::repeat_with(call).take(20)).await {
        assert_eq!(reply.code(), Some("TIMEOUT_CANCELLED"));
        assert!(reply.text().contains("could not be checked within 500ms"), "{}", reply.text());
        assert!(reply.text().contains("The tool did not run."), "{}", reply.text());
    }
    assert_eq!(CHECKS.load(SeqCst), 4);
    session.ok("other", json!({"value": 1})).await;
    MAY_END.store(true, SeqCst);
    eventually(async || !call().await.is_error()).await;
}

#[tokio::test]
async fn a_pattern_on_long_text_meets_the_deadline() {
    /// Has a pattern that keeps many states alive.
    #[failure_first_tool(
        effect(read_only),
        timeout(cancel, after = "1ms"),
        truncate(max_bytes = 512)
    )]
    async fn matches(
        /// Texts.
        #[bounds(
            min_items = 1,
            max_items = 1,
            each(min_len = 1, max_len = 9_000, pattern = "[ab]{1,200}c")
        )]
        _texts: Vec<String>,
    ) {
    }
    let session = Session::of(tools![matches]).await;
    let reply = session.call("matches", json!({"texts": ["a".repeat(9_000)]})).await;
    assert!(reply.text().contains("could not be checked within 1ms"), "{}", reply.text());
}

//! `max_running`, `rate`, `breaker`, and the server's own cap.

use std::sync::Arc;
use std::time::Duration;

use failure_first::prelude::*;
use failure_first::testing::Reply;
use futures::future::join;
use serde_json::json;
use tokio::sync::Semaphore;

use crate::session::{Session, eventually, server};

pub struct Desk {
    pub entered: Semaphore,
    pub may_leave: Semaphore,
}

#[derive(ToolInput)]
#[serde(rename_all = "lowercase")]
enum Ending {
    Well,
    Down,
    Missing,
    Held,
}

#[toolbox]
impl Desk {
    pub fn new() -> Arc<Self> {
        Arc::new(Self { entered: Semaphore::new(0), may_leave: Semaphore::new(0) })
    }

    /// Runs `meanwhile` while `call` is inside a body, then lets that body go.
    pub async fn during<T>(
        &self,
        call: impl Future<Output = T>,
        meanwhile: impl Future<Output = ()>,
    ) -> T {
        let watch = async {
            let entered = tokio::time::timeout(Duration::from_secs(30), self.entered.acquire());
            entered.await.expect("the call enters its body").unwrap().forget();
            meanwhile.await;
            self.may_leave.add_permits(1);
        };
        join(call, watch).await.0
    }

    /// Waits to be let go.
    #[failure_first_tool(
        effect(read_only),
        timeout(cancel, after = "60s"),
        truncate(max_bytes = 512),
        max_running = 1
    )]
    async fn hold(&self) {
        self.entered.add_permits(1);
        self.may_leave.acquire().await.unwrap().forget();
    }

    /// Can be called twice an hour.
    #[failure_first_tool(
        effect(read_only),
        timeout(cancel, after = "60s"),
        truncate(max_bytes = 512),
        rate(calls = 2, per = "1h")
    )]
    async fn rare(&self) {}

    /// Can be called often, but not at once.
    #[failure_first_tool(
        effect(read_only),
        timeout(cancel, after = "60s"),
        truncate(max_bytes = 512),
        rate(calls = 1, per = "50ms")
    )]
    async fn paced(&self) {}

    /// Ends as told.
    #[failure_first_tool(
        effect(read_only),
        timeout(cancel, after = "60s"),
        truncate(max_bytes = 512),
        breaker(failures = 2, cooldown = "2s", hide)
    )]
    async fn fragile(
        &self,
        /** How. */
        ending: Ending,
    ) -> Result<(), Failure> {
        match ending {
            Ending::Well => Ok(()),
            Ending::Down => Err(Failure::unavailable("it is down", "Wait.")),
            Ending::Missing => Err(Failure::not_found("it is missing", "Look elsewhere.")),
            Ending::Held => {
                self.hold().await;
                Ok(())
            }
        }
    }
}

#[track_caller]
fn retry_after_ms(reply: &Reply) -> u64 {
    let wait = reply.failure()["retry_after_ms"].as_u64();
    wait.unwrap_or_else(|| panic!("no retry_after_ms with: {}", reply.text()))
}

#[tokio::test]
async fn a_call_past_max_running_is_refused_until_a_slot_is_free() {
    let desk = Desk::new();
    let session = Session::of(Desk::tools(desk.clone())).await;
    let refused = async {
        let reply = session.call("hold", json!({})).await;
        assert_eq!([&reply.failure()["code"], &reply.failure()["retry"]], ["EXEC_BUSY", "later"]);
        assert!(retry_after_ms(&reply) > 0);
        assert!(reply.text().contains("did not run"), "{}", reply.text());
        session.ok("rare", json!({})).await;
    };
    desk.during(session.ok("hold", json!({})), refused).await;
    desk.during(session.ok("hold", json!({})), async {}).await;
}

#[tokio::test]
async fn the_servers_cap_covers_all_tools_and_a_refusal_costs_no_rate() {
    let desk = Desk::new();
    let session = Session::with(server(Desk::tools(desk.clone())).with_max_running(1)).await;
    let refused = async {
        for _ in 0..3 {
            assert!(
                session.call("rare", json!({})).await.text().starts_with("EXEC_BUSY: the server")
            );
        }
    };
    desk.during(session.ok("hold", json!({})), refused).await;
    session.ok("rare", json!({})).await;
}

#[tokio::test]
async fn a_rate_counts_only_calls_that_ran_and_says_how_long_to_wait() {
    let session = Session::of(Desk::tools(Desk::new())).await;
    assert_eq!(session.call("rare", json!({"oops": 1})).await.code(), Some("PARAM_UNKNOWN"));
    session.ok("rare", json!({})).await;
    session.ok("rare", json!({})).await;
    let reply = session.call("rare", json!({})).await;
    assert_eq!(reply.code(), Some("EXEC_BUSY"));
    assert!((3_500_000..=3_600_000).contains(&retry_after_ms(&reply)));
}

#[tokio::test]
async fn a_call_that_waits_as_long_as_it_was_told_is_within_the_rate() {
    let session = Session::of(Desk::tools(Desk::new())).await;
    for _ in 0..3 {
        // On a slow machine, some calls are far enough apart to pass.
        let mut wait = None;
        eventually(async || {
            let reply = session.call("paced", json!({})).await;
            wait = reply.is_error().then(|| retry_after_ms(&reply));
            wait.is_some()
        })
        .await;
        let wait = wait.unwrap();
        assert!((1..=50).contains(&wait), "{wait}");
        tokio::time::sleep(Duration::from_millis(wait)).await;
        session.ok("paced", json!({})).await;
    }
}

#[tokio::test]
async fn only_the_tools_own_faults_trip_its_breaker_and_one_probe_closes_it() {
    let desk = Desk::new();
    let session = Session::of(Desk::tools(desk.clone())).await;
    let call = async |ending: &str| session.call("fragile", json!({"ending": ending})).await;
    let is_listed = async || session.names().await.contains(&"fragile".to_owned());
    let is_open = async || call("well").await.text().contains("paused");

    for (ending, code) in [
        ("missing", Some("EXEC_NOT_FOUND")),
        ("missing", Some("EXEC_NOT_FOUND")),
        ("nonsense", Some("PARAM_INVALID")),
        ("nonsense", Some("PARAM_INVALID")),
        ("down", Some("EXEC_UNAVAILABLE")),
        ("well", None),
        ("down", Some("EXEC_UNAVAILABLE")),
        ("well", None),
    ] {
        let reply = call(ending).await;
        assert_eq!(reply.code(), code, "{ending}");
        assert!(!reply.text().contains("paused"), "{ending}");
    }
    call("down").await;
    call("down").await;
    let reply = call("well").await;
    assert!(
        reply.code() == Some("EXEC_UNAVAILABLE") && reply.text().contains("did not run"),
        "{}",
        reply.text()
    );
    assert!((1..=2_000).contains(&retry_after_ms(&reply)), "{}", reply.failure());
    assert!(!is_listed().await);

    eventually(&is_listed).await;
    call("down").await;
    assert!(is_open().await, "a failed probe opens it again");

    eventually(&is_listed).await;
    desk.during(call("held"), async { assert!(is_open().await, "one probe at a time") }).await;
    session.ok("fragile", json!({"ending": "well"})).await;
}

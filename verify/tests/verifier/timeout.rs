//! Work that does not stop. Every deadline here is an hour away, so none is waited for.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::thread::sleep;
use std::time::Duration;

use failure_first::prelude::*;
use failure_first_verify::{Class, Verdict};
use hyper_util::client::legacy::Client;
use hyper_util::client::legacy::connect::HttpConnector;
use hyper_util::rt::TokioExecutor;
use serde_json::json;

use crate::{assert_says, only_finding, verifier};

/// Longer than a stop may take, and shorter than the verifier's patience.
const A_WHILE: Duration = Duration::from_millis(750);

const LONG: Duration = Duration::from_secs(20);

#[tokio::test]
async fn an_async_body_that_blocks_is_found_with_the_argument_that_makes_it() {
    /// Scans the disk.
    #[failure_first_tool(
        effect(read_only),
        timeout(cancel, after = "1h"),
        truncate(max_bytes = 512)
    )]
    async fn scan(
        /// How deep.
        #[bounds(min = 1, max = 100)]
        depth: u32,
    ) {
        if depth > 3 {
            sleep(A_WHILE);
        }
    }

    let report = verifier(tools![scan]).patience(Duration::from_secs(5)).run().await;
    let finding = only_finding(&report, "timeout", "does_not_stop");
    assert_eq!(finding["call"], json!({"depth": 4}));
    assert_says(&finding["reply"], "TIMEOUT_STILL_RUNNING");
}

#[tokio::test]
async fn a_body_that_looks_only_at_its_start_is_found_though_it_ends_in_time() {
    /// Sorts the index.
    #[failure_first_tool(
        effect(read_only),
        timeout(cancel, after = "1h"),
        truncate(max_bytes = 512)
    )]
    fn sort(context: Context) -> Result<(), Failure> {
        context.check_cancelled()?;
        sleep(A_WHILE);
        Ok(())
    }

    only_finding(&verifier(tools![sort]).run().await, "timeout", "does_not_stop");
}

#[tokio::test]
async fn a_step_that_blocks_after_a_longer_wait_is_found() {
    /// Fetches a file, and unpacks it.
    #[failure_first_tool(
        effect(additive),
        timeout(cancel, after = "1h"),
        truncate(max_bytes = 512)
    )]
    async fn unpack() {
        tokio::time::sleep(Duration::from_millis(800)).await;
        sleep(A_WHILE);
    }

    let verifier = verifier(tools![unpack]).patience(LONG).example("unpack", json!({}));
    only_finding(&verifier.run().await, "timeout", "does_not_stop");
}

#[tokio::test]
async fn a_task_that_does_not_stop_is_found_in_both_modes() {
    /// Builds.
    #[failure_first_tool(
        effect(additive),
        timeout(continue, after = "1m", max_run = "1h"),
        truncate(max_bytes = 512)
    )]
    fn build() {
        sleep(LONG);
    }

    /// Exports.
    #[failure_first_tool(
        effect(read_only),
        timeout(async, max_run = "1h"),
        truncate(max_bytes = 512)
    )]
    async fn export(context: Context) -> Result<(), Failure> {
        context.spawn_blocking(|| sleep(LONG)).await
    }

    let report = verifier(tools![build]).example("build", json!({})).run().await;
    only_finding(&report, "timeout", "does_not_stop");
    only_finding(&verifier(tools![export]).run().await, "timeout", "does_not_stop");
}

#[tokio::test]
async fn work_that_is_spawned_past_the_context_is_found() {
    /// Sends a mail.
    #[failure_first_tool(
        effect(read_only),
        timeout(cancel, after = "1h"),
        truncate(max_bytes = 512)
    )]
    async fn task() -> Result<(), Failure> {
        Ok(tokio::spawn(tokio::time::sleep(A_WHILE)).await?)
    }

    /// Packs a file.
    #[failure_first_tool(
        effect(read_only),
        timeout(cancel, after = "1h"),
        truncate(max_bytes = 512)
    )]
    async fn closure() -> Result<(), Failure> {
        Ok(tokio::task::spawn_blocking(|| sleep(A_WHILE)).await?)
    }

    only_finding(&verifier(tools![task]).run().await, "timeout", "leaves_work");
    only_finding(&verifier(tools![closure]).run().await, "timeout", "leaves_work");

    let report = verifier(tools![task]).allow("task", "leaves_work").run().await;
    assert!(report.is_ok(), "{report}");
    assert_eq!(report.verdict("task", Class::Timeout), Some(Verdict::Untested));
}

/// Its connections are tasks that outlive a call, but they are no work of any call.
#[tokio::test]
async fn a_pooled_http_client_is_not_taken_for_work_that_goes_on() {
    struct Api(Client<HttpConnector, String>, http::Uri);

    #[toolbox(timeout(cancel, after = "1h"), truncate(max_bytes = 512))]
    impl Api {
        /// Asks the upstream.
        #[failure_first_tool(effect(read_only))]
        async fn status(&self) -> Result<u16, Failure> {
            Ok(self.0.get(self.1.clone()).await?.status().as_u16())
        }
    }

    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap()).parse().unwrap();
    let slow = axum::Router::new().fallback(async || tokio::time::sleep(A_WHILE).await);
    tokio::spawn(axum::serve(listener, slow).into_future());

    let client = Client::builder(TokioExecutor::new()).build_http();
    let report = verifier(Api::tools(Api(client, url))).patience(LONG).run().await;
    assert!(report.is_complete(), "{report}");
    assert_says(&report.to_json()["tools"][0]["timeout"]["reply"], "TIMEOUT_CANCELLED");
}

#[tokio::test]
async fn the_timer_of_a_kept_result_is_not_taken_for_work_that_goes_on() {
    /// A context keeps its server's store alive, as a thread that is late in dropping it does.
    #[derive(Default)]
    struct Mailer(Mutex<Vec<Context>>);

    #[toolbox(timeout(cancel, after = "1h"))]
    impl Mailer {
        /// Sends five mails.
        #[failure_first_tool(
            effect(additive),
            truncate(max_bytes = 1000, max_items = 3, store = 100_000)
        )]
        fn send(&self, context: Context) -> Batch<u32> {
            self.0.lock().unwrap().push(context);
            Batch::run_blocking(0..5, Ok::<_, Failure>)
        }
    }

    let report = verifier(Mailer::tools(Mailer::default())).example("send", json!({})).run().await;
    assert_eq!(report.verdict("send", Class::Timeout), Some(Verdict::Held), "{report}");
}

#[tokio::test]
async fn the_timer_of_a_breaker_is_not_taken_for_work_that_goes_on() {
    /// Asks the upstream.
    #[failure_first_tool(
        effect(read_only),
        timeout(cancel, after = "1h"),
        truncate(max_bytes = 512),
        breaker(failures = 1, cooldown = "1m", hide)
    )]
    async fn status() {
        tokio::time::sleep(Duration::from_millis(10)).await;
    }

    let report = verifier(tools![status]).run().await;
    assert_eq!(report.verdict("status", Class::Timeout), Some(Verdict::Held), "{report}");
}

#[tokio::test]
async fn a_quick_body_that_panics_at_a_stop_is_found() {
    /// Counts.
    #[failure_first_tool(
        effect(read_only),
        timeout(cancel, after = "1h"),
        truncate(max_bytes = 512)
    )]
    fn count(context: Context) -> u8 {
        context.check_cancelled().expect("nobody cancels this");
        1
    }

    let finding = only_finding(&verifier(tools![count]).run().await, "timeout", "wrong_stop_reply");
    assert_says(&finding["cause"], "nobody cancels this");
}

#[tokio::test]
async fn a_body_that_heeds_its_deadline_and_no_cancel_is_found() {
    /// Watches the folder.
    #[failure_first_tool(
        effect(read_only),
        timeout(cancel, after = "1h"),
        truncate(max_bytes = 512)
    )]
    fn watch(context: Context) {
        while context.deadline().is_some_and(|deadline| std::time::Instant::now() < deadline) {
            sleep(Duration::from_millis(5));
        }
    }

    let finding = only_finding(&verifier(tools![watch]).run().await, "timeout", "does_not_stop");
    assert_says(&finding["cause"], "after a cancel");
}

#[tokio::test(start_paused = true)]
async fn work_that_never_ends_but_stops_holds_in_each_mode_and_leaves_the_rest_untested() {
    /// Waits.
    #[failure_first_tool(
        effect(read_only),
        timeout(cancel, after = "1h"),
        truncate(max_bytes = 512)
    )]
    async fn waits(context: Context) -> Result<(), Failure> {
        context.spawn(std::future::pending()).await
    }

    /// Polls.
    #[failure_first_tool(
        effect(read_only),
        timeout(continue, after = "10m", max_run = "1h"),
        truncate(max_bytes = 512)
    )]
    fn polls(context: Context) -> Result<(), Failure> {
        loop {
            context.check_cancelled()?;
            sleep(Duration::from_millis(5));
        }
    }

    /// Sleeps.
    #[failure_first_tool(
        effect(read_only),
        timeout(async, max_run = "1h"),
        truncate(max_bytes = 512),
        plain
    )]
    async fn sleeps() -> String {
        std::future::pending().await
    }

    let report =
        verifier(tools![waits, polls, sleeps]).patience(Duration::from_millis(200)).run().await;
    assert!(report.is_ok(), "{report}");
    for tool in report.to_json()["tools"].as_array().unwrap() {
        let name = tool["name"].as_str().unwrap();
        assert_eq!(report.verdict(name, Class::Timeout), Some(Verdict::Held), "{report}");
        assert_says(&tool["timeout"]["reply"], "TIMEOUT_CANCELLED");
        assert_says(&tool["timeout"]["evidence"], "and 0 let it end in time");
        assert_says(&tool["execution"]["needs"], "no call ended within 200ms");
    }
}

#[tokio::test]
async fn a_long_write_that_cannot_be_repeated_is_untested() {
    /// Deletes the archive.
    #[failure_first_tool(
        effect(destructive),
        timeout(cancel, after = "1h"),
        truncate(max_bytes = 512)
    )]
    async fn delete() -> Result<(), Failure> {
        static IS_GONE: AtomicBool = AtomicBool::new(false);
        if IS_GONE.swap(true, SeqCst) {
            return Err(Failure::not_found("there is no archive", "Do nothing."));
        }
        sleep(A_WHILE);
        Ok(())
    }

    let report = verifier(tools![delete]).patience(LONG).example("delete", json!({})).run().await;
    assert_says(
        &report.to_json()["tools"][0]["timeout"]["needs"],
        "an `example` that can be repeated",
    );
}

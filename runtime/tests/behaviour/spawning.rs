//! What a body does on other threads and tasks, and what the reply may then claim.

use std::future::pending;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::thread;
use std::time::Duration;

use failure_first::prelude::*;
use serde_json::{Value, json};

use crate::session::{Session, eventually, server};
use crate::tool;

/// Declares a tool that writes, and whose deadline a test waits for.
macro_rules! brief {
    ($(with($($more:tt)*))? $(async $($marker:lifetime)?)? fn $($function:tt)*) => {
        /// A tool for a test.
        #[failure_first_tool(
            effect(additive, idempotent), timeout(cancel, after = "1s"), truncate(max_bytes = 2_000), $($($more)*)?
        )]
        $(async $($marker)?)? fn $($function)*
    };
}

fn block_until(holds: impl Fn() -> bool) {
    while !holds() {
        thread::sleep(Duration::from_millis(1));
    }
}

#[tokio::test]
async fn blocking_work_keeps_its_slot_and_is_not_said_to_have_stopped() {
    static STARTS: AtomicUsize = AtomicUsize::new(0);
    static MAY_END: AtomicBool = AtomicBool::new(false);
    brief! { with(max_running = 1) async fn write(context: Context) -> Result<(), Failure> {
        context.spawn_blocking(|| {
            STARTS.fetch_add(1, SeqCst);
            block_until(|| MAY_END.load(SeqCst));
        }).await
    }}
    let session = Session::of(tools![write]).await;
    let first = session.call("write", json!({})).await;
    let second = session.call("write", json!({})).await;
    let starts = STARTS.load(SeqCst);
    MAY_END.store(true, SeqCst);
    assert_eq!(first.code(), Some("TIMEOUT_STILL_RUNNING"));
    assert_eq!(second.code(), Some("EXEC_BUSY"));
    assert_eq!(starts, 1);
    eventually(async || !session.call("write", json!({})).await.is_error()).await;
}

#[tokio::test]
async fn a_task_is_dropped_before_the_reply_at_a_deadline_and_at_the_end_of_the_body() {
    static DROPS: AtomicUsize = AtomicUsize::new(0);
    struct Counted;
    impl Drop for Counted {
        fn drop(&mut self) {
            DROPS.fetch_add(1, SeqCst);
        }
    }
    brief! { async fn start(#[doc = "Whether to wait."] waits: bool, context: Context) -> Result<(), Failure> {
        let counted = Counted;
        let task = context.spawn(async move {
            let _counted = counted;
            pending::<()>().await
        });
        if waits { task.await } else { Ok(()) }
    }}
    let session = Session::of(tools![start]).await;
    let reply = session.call("start", json!({"waits": true})).await;
    assert_eq!(reply.code(), Some("TIMEOUT_CANCELLED"));
    assert_eq!(DROPS.load(SeqCst), 1);
    assert_eq!(session.ok("start", json!({"waits": false})).await["complete"], true);
    assert_eq!(DROPS.load(SeqCst), 2);
}

#[tokio::test]
async fn what_is_spawned_gives_its_value_or_its_panic() {
    tool! { async fn divide(#[doc = "By what."] #[bounds(min = 0, max = 9)] by: u8, context: Context) -> Result<u8, Failure> {
        let half = context.spawn(async { 12 / 2 }).await?;
        context.spawn_blocking(move || half / by).await
    }}
    let session = Session::of(tools![divide]).await;
    assert_eq!(session.ok("divide", json!({"by": 3})).await["value"], 2);
    let reply = session.call("divide", json!({"by": 0})).await;
    assert!(reply.failure()["incident"].is_string(), "{}", reply.text());
    assert_eq!(divide(3, Context::default()).await.unwrap(), 2);
}

#[tokio::test]
async fn a_body_that_is_dropped_is_not_said_to_have_stopped_what_it_waited_for() {
    brief! { async fn unknown() { pending().await } }
    brief! { fn known(context: Context) { block_until(|| context.is_cancelled()) } }
    let session = Session::of(tools![unknown, known]).await;
    let (unknown, known) =
        tokio::join!(session.call("unknown", json!({})), session.call("known", json!({})));
    assert!(unknown.text().contains("was cancelled; its last step may still run."));
    assert!(known.text().contains("1s, and was stopped."), "{}", known.text());
}

fn reasons(account: &Value) -> Vec<&str> {
    let failed = account["failed"].as_array().unwrap();
    failed.iter().map(|item| item["reason"].as_str().unwrap()).collect()
}

#[tokio::test]
async fn a_batch_in_spawned_work_has_its_account_at_the_deadline() {
    brief! { async fn each(context: Context) -> Result<Batch<u8>, Failure> {
        let watch = context.clone();
        context.spawn_blocking(move || Batch::run_blocking([1, 2, 3], |item| {
            block_until(|| item == 1 || watch.is_cancelled());
            watch.check_cancelled().map(|()| item)
        })).await
    }}
    let reply = Session::of(tools![each]).await.call("each", json!({})).await;
    let account = &reply.failure()["partial"];
    assert_eq!(account["succeeded"], json!([1]));
    assert_eq!(reasons(account), ["OUTCOME_UNKNOWN", "NOT_ATTEMPTED"]);
}

#[tokio::test]
async fn a_batch_from_any_other_thread_is_redacted_and_logged_once_it_is_returned() {
    tool! { async fn each(#[doc = "A key."] #[bounds(min_len = 1, max_len = 9, secret)] key: String) -> Batch<u8> {
        let item = move |item| match item {
            1 => Ok(item),
            2 => Err(Failure::denied(format!("{key} is wrong"), "Renew it.")),
            _ => Err(Failure::internal("oops")),
        };
        tokio::task::spawn_blocking(move || Batch::run_blocking([1, 2, 3], item)).await.unwrap()
    }}
    let reply = Session::of(tools![each]).await.ok("each", json!({"key": "hunter2"})).await;
    assert_eq!(reply["failed"][0]["message"], "[secret] is wrong");
    assert!(reply["failed"][1]["message"].as_str().unwrap().contains("(incident "), "{reply}");
}

#[tokio::test]
async fn neither_a_partial_nor_an_inner_batch_replaces_the_account() {
    brief! { async fn nested(context: Context) -> Batch<u8> {
        Batch::run([1, 2, 3], async |item| {
            context.partial("some note");
            let inner = Batch::run(["a"], async |_| {
                if item == 3 { pending().await } else { Ok::<_, Failure>(()) }
            });
            drop(inner.await);
            Ok::<_, Failure>(item)
        }).await
    }}
    brief! { async fn phases(#[doc = "Whether to drop the batch."] drops: bool, context: Context) -> Result<(), Failure> {
        let _first = Batch::run([1], async |item| Ok::<u8, Failure>(item)).await;
        let second = Batch::run([2], async |item| Ok::<u8, Failure>(item)).await;
        let _kept = (!drops).then_some(second);
        context.partial("some note");
        Err(Failure::denied("no", "Ask."))
    }}
    let session = Session::of(tools![nested, phases]).await;
    let reply = session.call("nested", json!({})).await;
    assert_eq!(reply.failure()["partial"]["succeeded"], json!([1, 2]));
    assert_eq!(reasons(&reply.failure()["partial"]), ["OUTCOME_UNKNOWN"]);

    let kept = session.call("phases", json!({"drops": false})).await;
    assert_eq!(kept.failure()["partial"]["succeeded"], json!([2]));
    let dropped = session.call("phases", json!({"drops": true})).await;
    assert_eq!(dropped.failure()["partial"], "some note");
}

#[tokio::test]
async fn a_helper_that_sees_the_stop_leaves_the_body_its_result() {
    brief! { fn cloned(#[doc = "Whether to fail."] fails: bool, context: Context) -> Result<u8, Failure> {
        let clone = context.clone();
        thread::spawn(move || block_until(|| clone.is_cancelled())).join().unwrap();
        if fails { Err(Failure::internal("interrupted")) } else { Ok(7) }
    }}
    brief! { fn borrowed(context: Context) -> u8 {
        thread::scope(|scope| _ = scope.spawn(|| block_until(|| context.is_cancelled())));
        7
    }}
    let session = Session::of(tools![cloned, borrowed]).await;
    let (finished, interrupted, cut_short) = tokio::join!(
        session.ok("cloned", json!({"fails": false})),
        session.call("cloned", json!({"fails": true})),
        session.call("borrowed", json!({})),
    );
    assert_eq!(finished["value"], 7);
    assert_eq!(finished["complete"], false);
    assert!(finished["notice"].as_str().unwrap().contains("may be only a part"));
    assert_eq!(interrupted.code(), Some("TIMEOUT_CANCELLED"));
    assert_eq!(cut_short.code(), Some("TIMEOUT_CANCELLED"));
    assert_eq!(cut_short.failure()["partial"], 7);
}

#[tokio::test]
async fn a_body_gets_the_stack_that_its_author_asks_for() {
    tool! { async fn deep() -> u8 {
        let frame = [1_u8; 6 << 20];
        std::hint::black_box(&frame)[0]
    }}
    let session = Session::with(server(tools![deep]).with_stack_size(32 << 20)).await;
    assert_eq!(session.ok("deep", json!({})).await["value"], 1);
}

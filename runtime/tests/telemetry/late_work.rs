//! Work that ends after its call was answered, or dropped.

use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::time::Duration;

use failure_first::prelude::*;
use opentelemetry::trace::Status;
use rmcp::model::{CallToolRequestParams, CallToolResponse, ErrorData};
use rmcp::service::RequestContext;
use rmcp::{RoleServer, ServerHandler, ServiceExt};
use serde_json::json;
use tokio::sync::Notify;

use crate::rig::{Records, TRACE, Telemetry, attribute, call_traced, connect, event};

#[tokio::test]
async fn a_task_stays_in_the_span_of_its_call_and_its_end_is_logged_and_counted() {
    static MAY_END: Notify = Notify::const_new();
    /// Fails once it may.
    #[failure_first_tool(
        effect(read_only),
        timeout(async, max_run = "10m"),
        truncate(max_bytes = 1_000)
    )]
    async fn later() -> Result<(), Failure> {
        MAY_END.notified().await;
        drop(tracing::info_span!("after the reply"));
        Err(Failure::internal("it broke"))
    }
    let telemetry = Telemetry::start().await;
    let (client, records) = connect(Server::new("test", "1").with_tools(tools![later])).await;
    let handle = call_traced(&client, "later", json!({})).await;
    assert!(!records.last().is_cut());
    MAY_END.notify_one();

    let call = telemetry.span("tools/call later").await;
    let inner = telemetry.span("after the reply").await;
    assert_eq!(inner.parent_span_id, call.span_context.span_id());
    assert_eq!(inner.span_context.trace_id().to_string(), TRACE);
    assert_eq!(attribute(&call, "failure_first.code").unwrap(), "OK");
    assert_eq!(attribute(&call, "failure_first.work.code").unwrap(), "EXEC_INTERNAL");
    assert_eq!(call.status, Status::error(""));
    assert_eq!(event(&call, "ended")["code"], "EXEC_INTERNAL");
    assert_eq!(telemetry.series("failure_first.work.duration"), ["EXEC_INTERNAL later = 1"]);

    let arguments = json!({"taskId": handle.json()["task_id"]});
    let result = client.call("task_status", arguments).await;
    assert_eq!(result.failure()["incident"], attribute(&call, "failure_first.incident").unwrap());
    telemetry.span("tools/call task_status").await;
    assert_eq!(records.lines(), ["later OK", "task_status EXEC_INTERNAL"]);
    assert_eq!(telemetry.series("failure_first.repairs"), ["task_id task_status = 1"]);
}

#[tokio::test]
async fn work_that_would_not_stop_is_followed_to_its_end() {
    static HAS_BEGUN: AtomicBool = AtomicBool::new(false);
    static MAY_END: AtomicBool = AtomicBool::new(false);
    /// Blocks, and gives too much.
    #[failure_first_tool(
        effect(read_only),
        timeout(cancel, after = "1s"),
        truncate(max_bytes = 1_000)
    )]
    async fn stuck() -> String {
        HAS_BEGUN.store(true, SeqCst);
        while !MAY_END.load(SeqCst) {
            std::thread::sleep(Duration::from_millis(5));
        }
        "x".repeat(5_000)
    }
    let telemetry = Telemetry::start().await;
    let (client, _) = connect(Server::new("test", "1").with_tools(tools![stuck])).await;
    let reply = client.call("stuck", json!({})).await;
    MAY_END.store(true, SeqCst);
    assert!(HAS_BEGUN.load(SeqCst));
    assert_eq!(reply.code(), Some("TIMEOUT_STILL_RUNNING"));

    let ended = event(&telemetry.span("tools/call stuck").await, "ended");
    assert_eq!([&ended["code"], &ended["cut"]], ["OK", "true"]);
    assert_eq!(telemetry.series("failure_first.work.duration"), ["OK stuck = 1"]);
    assert_eq!(telemetry.series("failure_first.cuts"), ["stuck = 1"]);
}

static HAS_BEGUN: Notify = Notify::const_new();

/// A handler around a server, which gives up on a call as soon as its body has begun.
struct Impatient(Server);

impl ServerHandler for Impatient {
    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        tokio::select! {
            response = self.0.call_tool(request, context) => response,
            () = HAS_BEGUN.notified() => Err(ErrorData::internal_error("too slow", None)),
        }
    }
}

#[tokio::test]
async fn a_dropped_call_is_reported_and_so_is_the_end_of_its_task() {
    static MAY_END: Notify = Notify::const_new();
    /// Ends once it may.
    #[failure_first_tool(
        effect(read_only),
        timeout(continue, after = "45s", max_run = "10m"),
        truncate(max_bytes = 1_000)
    )]
    async fn lasting() {
        HAS_BEGUN.notify_one();
        MAY_END.notified().await;
    }
    let telemetry = Telemetry::start().await;
    let records = Records::default();
    let server = records.observe(Server::new("test", "1").with_tools(tools![lasting]));
    let (ours, theirs) = tokio::io::duplex(64 * 1024);
    let (service, client) = tokio::join!(Impatient(server).serve(theirs), ().serve(ours));
    let _service = service.unwrap();
    let client = client.unwrap();
    client.call_tool(CallToolRequestParams::new("lasting")).await.unwrap_err();
    assert_eq!(records.lines(), ["lasting DROPPED"]);
    MAY_END.notify_one();

    let span = telemetry.span("tools/call lasting").await;
    assert_eq!(attribute(&span, "error.type").unwrap(), "dropped");
    assert_eq!(event(&span, "call")["code"], "DROPPED");
    assert_eq!(telemetry.series("failure_first.work.duration"), ["OK lasting = 1"]);
}

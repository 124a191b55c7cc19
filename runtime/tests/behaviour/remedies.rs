//! The library advises only what the tool lets a model do, and what is safe for its effect.

use std::future::pending;
use std::io;

use failure_first::prelude::*;
use serde_json::json;

use crate::session::Session;

/// Declares one body as four tools: one that reads and one that adds, with an argument and without.
macro_rules! four_tools {
    ($set:ident, $after:literal, truncate $truncate:tt, $output:ty, $body:expr) => {
        fn $set() -> ToolSet {
            four_tools!(@ reads, read_only, $after, $truncate, $output, $body, #[doc = "Which."] _which: Option<bool>);
            four_tools!(@ adds, additive, $after, $truncate, $output, $body, #[doc = "Which."] _which: Option<bool>);
            four_tools!(@ bare_reads, read_only, $after, $truncate, $output, $body, _context: Context);
            four_tools!(@ bare_adds, additive, $after, $truncate, $output, $body,);
            tools![reads, bare_reads, adds, bare_adds]
        }
    };
    (@ $name:ident, $effect:ident, $after:literal, $truncate:tt, $output:ty, $body:expr, $($parameter:tt)*) => {
        /// A tool for a test.
        #[failure_first_tool(effect($effect), timeout(cancel, after = $after), truncate $truncate)]
        async fn $name($($parameter)*) -> $output {
            $body
        }
    };
}

four_tools!(slow, "20ms", truncate(max_bytes = 512), (), pending().await);
four_tools!(large, "30s", truncate(max_bytes = 512), Json<String>, Json("x".repeat(600)));
four_tools!(long, "30s", truncate(max_bytes = 512, paging = none), String, "x".repeat(600));
four_tools!(shrunk, "30s", truncate(max_bytes = 512), Json<Text>, Json("x".repeat(600).into()));
four_tools!(
    many,
    "30s",
    truncate(max_bytes = 512, max_items = 4, default_items = 2, paging = none),
    Vec<u8>,
    vec![0; 9]
);
four_tools!(missing, "30s", truncate(max_bytes = 512), io::Result<()>, {
    Err(io::ErrorKind::NotFound.into())
});
four_tools!(reset, "30s", truncate(max_bytes = 512), io::Result<()>, {
    Err(io::ErrorKind::ConnectionReset.into())
});
four_tools!(refused, "30s", truncate(max_bytes = 512), io::Result<()>, {
    Err(io::ErrorKind::ConnectionRefused.into())
});
four_tools!(half, "30s", truncate(max_bytes = 512), Batch<u8>, {
    let batch = Batch::new(["a", "b"]);
    batch.succeed(0, 0);
    batch
});

/// `advice` is for the tools that read, with an argument and without, and then for those that add.
async fn assert_advice(tools: ToolSet, advice: [&str; 4]) {
    let session = Session::of(tools).await;
    for (tool, advice) in ["reads", "bare_reads", "adds", "bare_adds"].into_iter().zip(advice) {
        let reply = session.call(tool, json!({})).await;
        assert!(reply.text().contains(advice), "{tool}: {}", reply.text());
    }
}

#[tokio::test]
async fn after_a_timeout() {
    let advice = [
        ". Retry once, then with a smaller request.\n",
        ". Retry later, and tell the user if it lasts.\n",
        ". Check what was done, then send the rest in smaller requests.\n",
        ". Check what was done, and tell the user.\n",
    ];
    assert_advice(slow(), advice).await;
}

#[tokio::test]
async fn after_a_timeout_of_a_body_that_is_shown_the_limit() {
    /// Never ends.
    #[failure_first_tool(
        effect(read_only),
        timeout(cancel, after = "20ms"),
        truncate(max_bytes = 512, max_items = 9)
    )]
    async fn rows(_window: Window) -> Page<u8> {
        pending().await
    }
    let reply = Session::of(tools![rows]).await.call("rows", json!({})).await;
    assert_eq!(reply.failure()["faults"][0]["fix"], "Retry once, then with a smaller limit.");
}

#[tokio::test]
async fn for_a_result_that_is_too_large() {
    let advice = [
        "cut. Ask for a smaller result.",
        "cut. Tell the user",
        "cut. Do not repeat the work; ask for a smaller result",
        "cut. Do not repeat the work; tell the user",
    ];
    assert_advice(large(), advice).await;
}

#[tokio::test]
async fn for_a_result_that_was_cut() {
    let narrow = "narrow the request.";
    let narrow_the_next = "do not repeat it; narrow the next request.";
    let do_not_repeat = "do not repeat it to see the rest.";
    assert_advice(long(), [narrow, "cannot show the rest.", narrow_the_next, do_not_repeat]).await;
    assert_advice(many(), [narrow, "a larger limit.", narrow_the_next, do_not_repeat]).await;
    assert_advice(shrunk(), ["ask for less", "cannot show more", "do not repeat", "do not repeat"])
        .await;

    let at_most = Session::of(many()).await.call("bare_reads", json!({"limit": 4})).await;
    assert!(at_most.text().contains("cannot show the rest."), "{}", at_most.text());
}

#[tokio::test]
async fn for_an_io_error() {
    assert_advice(missing(), ["the path", "no argument", "the path", "no argument"]).await;
    let check = "check before you retry.";
    assert_advice(reset(), ["Nothing was changed.", "Nothing was changed.", check, check]).await;
}

/// Whatever the step that failed, an earlier one may have taken effect.
#[tokio::test]
async fn an_error_without_a_class_of_the_authors_is_unsafe_once_a_write_has_started() {
    for (tools, of_a_read) in [(missing(), "after_fix"), (reset(), "later"), (refused(), "later")] {
        let session = Session::of(tools).await;
        assert_eq!(session.call("reads", json!({})).await.failure()["retry"], of_a_read);
        let reply = session.call("adds", json!({})).await;
        assert_eq!(reply.failure()["retry"], "unsafe");
        assert!(!reply.text().contains("Retry later"), "{}", reply.text());
    }
}

#[tokio::test]
async fn for_the_items_of_a_batch() {
    assert_advice(half(), ["only those.", "See failed.", "only those.", "See failed."]).await;
    let again = "Send it again.";
    assert_advice(half(), [again, "Call the tool again.", again, "Check what was done"]).await;
}

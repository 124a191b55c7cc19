//! Text, by itself and beside media.

use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

use failure_first::prelude::*;
use failure_first::{Media, TaskStore};
use rmcp::model::{CallToolResult, ContentBlock};
use serde_json::{Value, json};

use super::{MAX_BYTES, NOT_KEPT, assert_not_kept, follow, log, next_call, notice, whole};
use crate::session::{Session, server};

#[derive(Default)]
struct Texts {
    runs: AtomicUsize,
}

#[toolbox(timeout(cancel, after = "30s"), truncate(max_bytes = MAX_BYTES, store = 20_000))]
impl Texts {
    /// Gives a log that is longer each time.
    #[failure_first_tool(effect(additive))]
    async fn head(&self) -> String {
        log(500 + self.runs.fetch_add(1, SeqCst))
    }

    /// Gives the end of a log.
    #[failure_first_tool(effect(additive), truncate(keep = tail))]
    async fn tail() -> String {
        log(500)
    }

    /// Gives both ends of a log.
    #[failure_first_tool(effect(additive), truncate(keep = ends))]
    async fn ends() -> String {
        log(500)
    }

    /// Gives a log without JSON around it.
    #[failure_first_tool(effect(additive), plain)]
    async fn raw() -> String {
        log(500)
    }

    /// Gives so many bytes.
    #[failure_first_tool(effect(read_only))]
    async fn sized(
        /// How many.
        #[bounds(min = 0, max = 30_000)]
        bytes: usize,
    ) -> String {
        "x".repeat(bytes)
    }

    /// Pages at its source.
    #[failure_first_tool(effect(read_only))]
    async fn windowed(window: Window) -> std::io::Result<Text> {
        Text::read(std::io::Cursor::new(log(500)), &window)
    }

    /// Gives what its source did not cut.
    #[failure_first_tool(effect(additive))]
    async fn abridged() -> Text {
        Text::new(log(100)).cut("the disk was full")
    }

    /// Gives output whose middle was never captured.
    #[failure_first_tool(effect(additive))]
    async fn gapped(context: Context) -> Result<Text, Failure> {
        Ok(context.command("cat").stdin(log(500)).max_output(1_000).output().await?.stdout)
    }

    /// Gives blocks, as a tool of rmcp's does.
    #[failure_first_tool(effect(additive))]
    async fn blocks() -> CallToolResult {
        let image = ContentBlock::image("R0lGODlh".repeat(500), "image/gif");
        CallToolResult::success(vec![
            ContentBlock::text(log(200)),
            image,
            ContentBlock::text("end"),
        ])
    }

    /// Gives an image that is too large.
    #[failure_first_tool(effect(additive), plain)]
    async fn image() -> Media {
        Media::image(b"GIF89a".repeat(500), "image/gif")
    }
}

async fn session() -> Session {
    Session::of(Texts::tools(Texts::default())).await
}

#[tokio::test]
async fn the_notice_leads_to_the_first_byte_that_was_not_shown_and_on_to_the_last() {
    let session = session().await;
    let first = session.ok("head", json!({})).await;
    let second = session.ok("head", json!({})).await;
    for (reply, lines) in [(first, 500), (second, 501)] {
        let next = next_call(notice(&reply));
        assert_eq!(next, json!({"result_id": reply["result_id"], "offset": reply["next_offset"]}));
        let rest = follow(&session, notice(&reply)).await;
        assert_eq!(reply["text"].as_str().unwrap().to_owned() + &rest, log(lines));
    }

    let tail = session.ok("tail", json!({})).await;
    assert_eq!(follow(&session, notice(&tail)).await, log(500));

    let ends = session.ok("ends", json!({})).await;
    let (head, _) = ends["text"].as_str().unwrap().split_once("[...").unwrap();
    assert_eq!(head.to_owned() + &follow(&session, notice(&ends)).await, log(500));
}

#[tokio::test]
async fn a_plain_tool_has_plain_pages_and_leaves_those_of_others_as_they_are() {
    let session = session().await;
    assert!(session.listed("read_result").await["outputSchema"].is_null());
    let mut reply = session.client.call("raw", json!({})).await;
    let mut text = String::new();
    loop {
        assert!(reply.text().len() <= MAX_BYTES && reply.result().structured_content.is_none());
        let (lines, page) = reply.text().split_once("\n\n").unwrap();
        text += page;
        if lines.starts_with("complete: true") {
            break;
        }
        let next = next_call(lines);
        assert_eq!(
            reply.result().meta.as_ref().unwrap()["failure-first/reply"]["next_offset"],
            next["offset"]
        );
        reply = session.client.call("read_result", next).await;
    }
    assert_eq!(text, log(500));
}

#[tokio::test]
async fn a_result_of_exactly_the_store_is_kept_and_one_byte_more_is_cut_as_ever() {
    let session = session().await;
    let kept = session.ok("sized", json!({"bytes": 20_000})).await;
    assert_eq!(whole(&session, &kept).await.len(), 20_000);

    let lost = session.ok("sized", json!({"bytes": 20_001})).await;
    assert_not_kept(&lost);
    assert!(notice(&lost).contains(&format!("Retry with offset={}", lost["next_offset"])));
}

#[tokio::test]
async fn a_reply_that_is_whole_takes_no_room_in_the_store() {
    let store = TaskStore::memory().result_bytes(2_000);
    let session =
        Session::with(server(Texts::tools(Texts::default())).with_task_store(store)).await;
    let bytes = MAX_BYTES - r#"{"complete":true,"text":""}"#.len();
    let reply = session.ok("sized", json!({"bytes": bytes})).await;
    assert_eq!(reply, json!({"complete": true, "text": "x".repeat(bytes)}));

    assert!(session.ok("sized", json!({"bytes": 2_000})).await["result_id"].is_string());
    assert_not_kept(&session.ok("sized", json!({"bytes": 2_000})).await);
}

#[tokio::test]
async fn a_tool_that_pages_at_its_source_goes_on_doing_so() {
    let reply = session().await.ok("windowed", json!({})).await;
    assert!(reply["result_id"].is_null());
    assert!(notice(&reply).contains("Retry with offset=") && !notice(&reply).contains(NOT_KEPT));
}

#[tokio::test]
async fn the_end_of_a_result_is_not_complete_if_its_source_had_more() {
    let session = session().await;
    let tools: &[&str] = if cfg!(unix) { &["abridged", "gapped"] } else { &["abridged"] };
    for tool in tools {
        let reply = session.ok(tool, json!({})).await;
        let text = whole(&session, &reply).await;
        assert_eq!(text.contains(" bytes cut...]"), *tool == "gapped");
        let id = &reply["result_id"];
        let at_end = json!({"result_id": id, "offset": text.len() - 1});
        for arguments in [at_end, json!({"result_id": id, "find": "absent"})] {
            let last = session.ok("read_result", arguments).await;
            assert_eq!(last["complete"], false);
            assert!(notice(&last).contains("its source had more"));
        }
    }
}

#[tokio::test]
async fn the_text_beside_media_is_kept_and_media_is_not() {
    let session = session().await;
    let reply = session.ok("blocks", json!({})).await;
    assert!(notice(&reply).contains("1 block left out (image/gif"), "{reply}");
    assert_eq!(whole(&session, &reply).await, log(200) + "\nend");
    let id = &reply["result_id"];
    let last = session.ok("read_result", json!({"result_id": id, "offset": log(200).len()})).await;
    assert_eq!(last["complete"], false);

    let image = session.call("image", json!({})).await;
    assert_eq!(image.code(), Some("OUTPUT_TOO_LARGE"));
    assert!(image.text().contains("was not kept") && image.failure()["result_id"].is_null());
}

#[tokio::test]
async fn find_gives_each_place_with_its_offset_and_its_line() {
    let session = session().await;
    let id = &session.ok("tail", json!({})).await["result_id"];
    let log = log(500);
    let offset = log.find("250\t\"").unwrap();
    let one = session.ok("read_result", json!({"result_id": id, "find": "250\t\""})).await;
    assert_eq!(one["complete"], true);
    assert_eq!(one["text"], format!("offset {offset}: línea 250\t\"🦀\"\n"));
    assert_eq!(one["offsets"], json!([offset]));

    let mut offsets = Vec::new();
    let mut next = json!(0);
    while !next.is_null() {
        let arguments = json!({"result_id": id, "find": "🦀", "offset": next});
        let page = session.ok("read_result", arguments).await;
        offsets.extend(page["offsets"].as_array().unwrap().iter().filter_map(Value::as_u64));
        next = page["next_offset"].clone();
        assert_eq!(page["complete"], next.is_null());
    }
    assert!(offsets.into_iter().eq(log.match_indices('🦀').map(|(at, _)| at as u64)));

    let none = session.ok("read_result", json!({"result_id": id, "find": "LÍNEA .*"})).await;
    assert_eq!(none["offsets"], json!([]));
    assert!(none["hint"].as_str().unwrap().starts_with("No place contains"));
}

//! The return types of rmcp's tools, so that a ported tool keeps its body.

use failure_first::prelude::*;
use failure_first::testing::Reply;
use rmcp::ErrorData;
use rmcp::model::{CallToolResult, ContentBlock};
use serde_json::{Value, json};

use crate::session::Session;

const MAX_BYTES: usize = 1_000;

/// Its tools return the result that it holds.
struct Canned(CallToolResult);

#[toolbox(timeout(cancel, after = "30s"), truncate(max_bytes = MAX_BYTES))]
impl Canned {
    /// Reads.
    #[failure_first_tool(effect(read_only))]
    async fn read(&self) -> Result<CallToolResult, ErrorData> {
        Ok(self.0.clone())
    }

    /// Writes.
    #[failure_first_tool(effect(additive), errors(denied, remedy = "Log in."), truncate(keep = tail))]
    async fn write(&self) -> CallToolResult {
        self.0.clone()
    }

    /// Keeps to itself the errors that were not written for the model.
    #[failure_first_tool(effect(read_only), errors(internal))]
    async fn private(&self) -> CallToolResult {
        self.0.clone()
    }

    /// Has an `offset` of its own.
    #[failure_first_tool(effect(read_only), truncate(paging = none))]
    async fn block(
        /// A line.
        #[bounds(min = 0, max = 9)]
        offset: u8,
    ) -> ContentBlock {
        ContentBlock::text(format!("line {offset}"))
    }

    /// Returns rmcp's `Json`.
    #[failure_first_tool(effect(read_only))]
    async fn numbers() -> Result<rmcp::Json<Vec<u8>>, ErrorData> {
        Ok(rmcp::Json(vec![1, 2]))
    }
}

async fn returning(result: Value) -> Session {
    Session::of(Canned::tools(Canned(serde_json::from_value(result).unwrap()))).await
}

fn text(text: &str) -> Value {
    json!({"type": "text", "text": text})
}

fn image(bytes: usize) -> Value {
    let data = format!("{:A<bytes$}", crate::PNG_BASE64);
    json!({"type": "image", "data": data, "mimeType": "image/png"})
}

/// The blocks that came beside the reply's text.
fn blocks(reply: &Reply) -> Value {
    json!(reply.result().content[1..])
}

/// The text of all pages of `read`.
async fn read_to_end(session: &Session) -> String {
    let mut read = String::new();
    let mut offset = json!(0);
    while !offset.is_null() {
        let mut page = session.ok("read", json!({"offset": offset})).await;
        read.push_str(page["text"].as_str().unwrap());
        offset = page["next_offset"].take();
    }
    read
}

#[tokio::test]
async fn rmcps_json_is_a_value() {
    let session = returning(json!({"content": []})).await;
    assert_eq!(session.ok("numbers", json!({})).await, json!({"complete": true, "value": [1, 2]}));
    let schema = &session.listed("numbers").await["outputSchema"];
    assert_eq!(schema["properties"]["value"]["type"], "array");
}

#[tokio::test]
async fn text_blocks_are_the_replys_text() {
    let session = returning(json!({"content": [text("one"), text("two")]})).await;
    assert_eq!(session.ok("read", json!({})).await, json!({"complete": true, "text": "one\ntwo"}));
    assert_eq!(session.ok("block", json!({"offset": 3})).await["text"], "line 3");
}

#[tokio::test]
async fn long_text_is_cut_and_paged_like_any_other() {
    let long = "0123456789".repeat(300);
    let session = returning(json!({"content": [text(&long), image(100)]})).await;
    assert_eq!(read_to_end(&session).await, long);

    let first = session.call("read", json!({})).await;
    assert_eq!(blocks(&first), json!([image(100)]));
    assert!(first.text().len() + 100 <= MAX_BYTES);
    let second = session.call("read", json!({"offset": first.json()["next_offset"]})).await;
    assert_eq!(blocks(&second), json!([]));

    let written = session.ok("write", json!({})).await;
    assert!(written["notice"].as_str().unwrap().starts_with("TRUNCATED: only the last"));
}

#[tokio::test]
async fn structured_content_arrives_once_as_the_value() {
    for value in [json!({"id": 7, "about": "x".repeat(600)}), json!([1]), json!(null)] {
        let result = json!({"content": [text(&value.to_string())], "structuredContent": value});
        let reply = returning(result).await.ok("read", json!({})).await;
        assert_eq!(reply, json!({"complete": true, "text": "", "value": value}));
    }
}

#[tokio::test]
async fn a_small_value_stays_beside_a_cut_text() {
    let result = json!({"content": [text(&"x".repeat(5_000))], "structuredContent": {"exit": 1}});
    let reply = returning(result).await.ok("write", json!({})).await;
    assert_eq!(reply["complete"], false);
    assert_eq!(reply["value"], json!({"exit": 1}));
}

#[tokio::test]
async fn a_value_that_does_not_fit_can_be_read_as_text() {
    let value = json!({"numbers": Vec::from_iter(0..900)});
    let session = returning(json!({"content": [text("Found:")], "structuredContent": value})).await;
    let first = session.ok("read", json!({})).await;
    assert_eq!(first["hint"], "The structured content is in text, as JSON.");
    assert_eq!(read_to_end(&session).await, format!("Found:\n{value}"));
}

#[tokio::test]
async fn media_links_and_resources_arrive() {
    let audio = json!({"type": "audio", "data": "AAAA", "mimeType": "audio/wav"});
    let link = json!({"type": "resource_link", "uri": "file:///a", "name": "a"});
    let note = json!({"type": "resource", "resource": {"uri": "file:///b", "text": "Hello."}});
    let picture = json!({"uri": "file:///c", "mimeType": "image/png", "blob": image(16)["data"]});
    let picture = json!({"type": "resource", "resource": picture});
    let session = returning(json!({"content": [image(12), audio, link, note, picture]})).await;

    let reply = session.call("read", json!({})).await;
    assert_eq!(blocks(&reply), json!([image(12), audio, link, image(16)]));
    assert_eq!(reply.json()["complete"], true);
    assert_eq!(reply.json()["text"], "Resource file:///b:\nHello.");
    assert_eq!(reply.json()["media"].as_array().unwrap().len(), 4);
}

#[tokio::test]
async fn the_reply_names_what_it_leaves_out() {
    let pdf = json!({"type": "resource", "resource": {"uri": "file:///a.pdf", "blob": "AAAA"}});
    let session =
        returning(json!({"content": [text("Done."), image(4_000), image(16), pdf]})).await;
    let reply = session.call("read", json!({})).await;
    assert_eq!(blocks(&reply), json!([image(16)]));
    assert_eq!(reply.json()["complete"], false);
    assert_eq!(reply.json()["text"], "Done.");
    assert_eq!(
        reply.json()["notice"],
        "TRUNCATED: 2 blocks left out (the binary resource file:///a.pdf, image/png of 4000 bytes)."
    );
}

#[tokio::test]
async fn any_mix_of_sizes_fits_and_loses_nothing_unsaid() {
    for text_bytes in [0, 300, 950, 3_000] {
        for value_bytes in [0, 230, 700, 3_000] {
            for image_bytes in [12, 400, 852, 3_000] {
                let content = json!([text(&"t".repeat(text_bytes)), image(image_bytes)]);
                let value = "v".repeat(value_bytes);
                let session =
                    returning(json!({"content": content, "structuredContent": value})).await;
                let first = session.call("read", json!({})).await;
                assert!(!first.is_error(), "{}", first.text());
                if blocks(&first) == json!([]) {
                    assert!(first.text().contains("1 block left out"), "{}", first.text());
                } else {
                    assert!(first.text().len() + image_bytes <= MAX_BYTES);
                }
                let all =
                    read_to_end(&session).await + first.json()["value"].as_str().unwrap_or("");
                assert_eq!(all.matches('t').count(), text_bytes);
                assert_eq!(all.matches('v').count(), value_bytes);
            }
        }
    }
}

#[tokio::test]
async fn a_long_error_result_keeps_its_lines() {
    let output = "error: one line of many\n".repeat(30);
    let session = returning(json!({"content": [text(&output)], "isError": true})).await;
    for tool in ["read", "write"] {
        let reply = session.call(tool, json!({})).await;
        assert!(reply.text().contains("many\nerror: one line of many\n"), "{}", reply.text());
    }
}

#[tokio::test]
async fn an_error_result_is_an_error_with_its_text() {
    let session = returning(json!({"content": [text("no such branch")], "isError": true})).await;
    for (tool, start) in [
        (
            "read",
            "EXEC_REJECTED: no such branch. If the request is at fault, correct it and retry. If not, tell the user.\n",
        ),
        ("write", "EXEC_DENIED: no such branch. Log in.\n"),
        (
            "private",
            "EXEC_REJECTED: no such branch. If the request is at fault, correct it and retry. If not, tell the user.\n",
        ),
    ] {
        let reply = session.call(tool, json!({})).await;
        assert!(reply.is_error() && reply.text().starts_with(start), "{}", reply.text());
    }
}

#[tokio::test]
async fn an_error_result_without_text_still_has_a_cause() {
    for (mut result, cause) in [
        (json!({"structuredContent": {"status": 404}}), r#"{"status":404}"#),
        (
            json!({"content": [image(12)]}),
            "the tool reported an error, and gave no reason. 1 block left out (image/png of 12 bytes).",
        ),
    ] {
        result["isError"] = true.into();
        let reply = returning(result).await.call("read", json!({})).await;
        assert_eq!(reply.failure()["faults"][0]["message"], cause);
    }
}

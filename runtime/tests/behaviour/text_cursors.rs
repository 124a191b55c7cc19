//! Text that pages by an upstream's tokens.

use std::io::Cursor;

use failure_first::prelude::*;
use failure_first::testing::Reply;
use serde_json::{Value, json};

use crate::session::Session;
use crate::{PNG, tool};

/// The upstream's pages: one that needs several replies, an empty one and a short one.
fn pages() -> [String; 3] {
    ["é \"one\"\n".repeat(200), String::new(), "the end".to_owned()]
}

fn upstream(window: &Window) -> Text {
    let index: usize = window.cursor().map_or(0, |token| token.parse().unwrap());
    let next = if index < 2 { (index + 1).to_string() } else { String::new() };
    Text::new(&pages()[index]).next(next)
}

tool!(truncate(max_bytes = 512, paging = cursor) async fn as_json(
    /// Not used.
    _flag: Option<bool>,
    window: Window,
) -> Text {
    upstream(&window)
});
tool!(truncate(max_bytes = 512, paging = cursor) with(plain) async fn as_plain(window: Window) -> Text {
    upstream(&window)
});
tool!(truncate(max_bytes = 900, paging = cursor) with(plain) async fn illustrated(window: Window) -> (Text, Media) {
    (upstream(&window), Media::image(PNG, "image/png"))
});
tool!(truncate(max_bytes = 512, paging = cursor) async fn file(window: Window) -> std::io::Result<Text> {
    Text::read(Cursor::new(pages().concat()), &window)
});
tool!(truncate(max_bytes = 600_000, paging = cursor) with(plain) async fn long_page(_window: Window) -> String {
    "x".repeat(1_500_000)
});
tool!(truncate(max_bytes = 512, paging = cursor) async fn stuck(_window: Window) -> Text {
    Text::new("a").next("same")
});
tool!(truncate(max_bytes = 512, paging = none) async fn unpaged() -> Text {
    Text::new("a").next("b")
});

async fn replies(session: &Session, tool: &str) -> Vec<Reply> {
    let mut replies = Vec::new();
    let mut cursor = Value::Null;
    loop {
        let reply = session.call(tool, json!({"cursor": cursor})).await;
        assert!(!reply.is_error() && replies.len() < 50, "{}", reply.text());
        cursor = reply.json()["next_cursor"].clone();
        replies.push(reply);
        if cursor.is_null() {
            return replies;
        }
    }
}

#[tokio::test]
async fn cursors_give_each_byte_once_also_where_an_upstream_page_is_cut() {
    let session = Session::of(tools![as_json, as_plain, illustrated, file]).await;
    for tool in ["as_json", "as_plain", "illustrated", "file"] {
        let replies = replies(&session, tool).await;
        assert_eq!(replies.iter().map(Reply::body).collect::<String>(), pages().concat(), "{tool}");
        let (last, others) = replies.split_last().unwrap();
        assert!(others.len() > 3 && others.iter().all(|reply| reply.json()["complete"] == false));
        assert_eq!(last.json()["complete"], true);
    }
}

#[tokio::test]
async fn a_plain_notice_spells_the_cursor_out() {
    let reply = Session::of(tools![as_plain]).await.call("as_plain", json!({})).await;
    let order = format!("Retry with cursor={} to get it.", reply.json()["next_cursor"]);
    assert!(reply.text().lines().nth(1).unwrap().ends_with(&order), "{}", reply.text());
}

#[tokio::test]
async fn media_comes_once_with_each_upstream_page() {
    let replies = replies(&Session::of(tools![illustrated]).await, "illustrated").await;
    let images: usize = replies.iter().map(|reply| reply.result().content.len() - 1).sum();
    assert_eq!(images, pages().len());
    assert!(replies.len() > images);
}

#[tokio::test]
async fn an_upstream_page_of_megabytes_is_read_to_its_end() {
    let replies = replies(&Session::of(tools![long_page]).await, "long_page").await;
    assert_eq!(replies.iter().map(|reply| reply.body().len()).sum::<usize>(), 1_500_000);
}

#[tokio::test]
async fn a_token_that_cannot_be_followed_still_makes_the_reply_incomplete() {
    let session = Session::of(tools![stuck, unpaged]).await;
    let replies = replies(&session, "stuck").await;
    assert_eq!(replies.len(), 2);
    assert_eq!(replies[1].json()["complete"], false);
    let unpaged = session.ok("unpaged", json!({})).await;
    assert_eq!(
        unpaged["notice"],
        "TRUNCATED: only 1 bytes are shown. This tool cannot show the rest."
    );
}

#[tokio::test]
async fn a_cursor_belongs_to_its_arguments() {
    let session = Session::of(tools![as_json]).await;
    let cursor = &session.ok("as_json", json!({})).await["next_cursor"];
    let reply = session.call("as_json", json!({"_flag": true, "cursor": cursor})).await;
    assert_eq!(reply.code(), Some("PARAM_INVALID"));
}

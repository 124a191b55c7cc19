//! The types of images, and text that comes with media.

use failure_first::prelude::*;
use failure_first::rmcp::model::ContentBlock;
use failure_first::testing::Reply;
use serde_json::{Value, json};

use crate::session::Session;
use crate::{PNG, PNG_BASE64, tool};

tool!(with(plain, text(min_len = 0, max_len = 50)) async fn media(
    /// The data.
    #[bounds(min_items = 0, max_items = 99, each(min = 0, max = 255))]
    bytes: Vec<u8>,
    /// What it is called.
    claimed: String,
) -> Media {
    if claimed.starts_with("audio/") { Media::audio(bytes, claimed) } else { Media::image(bytes, claimed) }
});
tool!(with(text(min_len = 0, max_len = 50)) async fn block(
    /// The data.
    base64: String,
) -> ContentBlock {
    ContentBlock::image(base64, "image/jpeg")
});
tool!(truncate(max_bytes = 1_000) with(plain = false) async fn captioned(
    /// The size of the text.
    #[bounds(min = 0, max = 9_999)]
    text: usize,
    /// How much the image has after its signature, if there is one.
    #[bounds(min = 0, max = 9_999)]
    image: Option<usize>,
) -> (String, Option<Media>) {
    let image = image.map(|bytes| Media::image([PNG, &vec![0; bytes]].concat(), "image/gif"));
    ("t".repeat(text), image.map(|image| image.hint("Look.")))
});

fn first_block(reply: &Reply) -> Value {
    json!(reply.result().content.get(1))
}

#[tokio::test]
async fn an_image_is_sent_as_what_its_bytes_are() {
    let session = Session::of(tools![media]).await;
    let cases: [(&[u8], &str, &str); 12] = [
        (PNG, "image/jpeg", "image/png"),
        (PNG, "application/octet-stream", "image/png"),
        (b"\xff\xd8\xff\xe0", "image/jpg", "image/jpeg"),
        (b"\xff\xd8\xff\xe1", "IMAGE/JPEG; q=1", "image/jpeg"),
        (b"GIF89a", "image/png", "image/gif"),
        (b"RIFF\0\0\0\0WEBPVP8 ", "image/png", "image/webp"),
        (b"\0\0\0\x18ftypheic", "image/jpeg", "image/heic"),
        (b"II*\0", "image/png", "image/tiff"),
        (b"BM\x46\0\0\0\0\0\0\0", "image/png", "image/bmp"),
        (b"<?xml version=\"1.0\"?>\n<svg/>", "image/png", "image/svg+xml"),
        (b"<!-- a comment --><svg/>", "image/svg+xml", "image/svg+xml"),
        (b"anything", "image/x-unheard-of", "image/x-unheard-of"),
    ];
    for (bytes, claimed, actual) in cases {
        let reply = session.call("media", json!({"bytes": bytes, "claimed": claimed})).await;
        assert_eq!(first_block(&reply)["mimeType"], actual, "{}", reply.text());
        assert_eq!(reply.json()["media"][0]["mime_type"], actual);
    }
}

#[tokio::test]
async fn no_bytes_and_bytes_that_are_no_image_are_invalid() {
    let session = Session::of(tools![media]).await;
    let cases: [(&[u8], &str); 6] = [
        (b"", "image/png"),
        (b"", "image/svg+xml"),
        (b"", "audio/wav"),
        (b"<html><svg/>Not found</html>", "image/jpg"),
        (b"RIFF\0\0\0\0WAVE", "image/webp"),
        (PNG_BASE64.as_bytes(), "image/png"),
    ];
    for (bytes, claimed) in cases {
        let reply = session.call("media", json!({"bytes": bytes, "claimed": claimed})).await;
        assert_eq!(reply.code(), Some("OUTPUT_INVALID"), "{claimed}");
        assert!(reply.text().contains(claimed), "{}", reply.text());
    }
}

#[tokio::test]
async fn an_image_in_a_result_of_rmcp_is_held_to_the_same() {
    let session = Session::of(tools![block]).await;
    for base64 in [PNG_BASE64, "iVBORw0K\r\nGgoA\n"] {
        let reply = session.call("block", json!({"base64": base64})).await;
        let expected = json!({"type": "image", "data": PNG_BASE64, "mimeType": "image/png"});
        assert_eq!(first_block(&reply), expected);
    }
    for base64 in ["", "PGh0bWw+", "data:image/png;base64,iVBORw0KGgoA", "iVBORw0KGgoAé", "="] {
        let reply = session.call("block", json!({"base64": base64})).await;
        assert_eq!(reply.code(), Some("OUTPUT_INVALID"), "{base64}");
    }
}

#[tokio::test]
async fn media_comes_with_the_first_page_of_its_text() {
    let session = Session::of(tools![captioned]).await;
    let whole = session.ok("captioned", json!({"text": 2, "image": 600})).await;
    let media = json!([{"type": "image", "mime_type": "image/png"}]);
    assert_eq!(whole, json!({"complete": true, "text": "tt", "media": media, "hint": "Look."}));
    let alone = session.ok("captioned", json!({"text": 2})).await;
    assert_eq!(alone, json!({"complete": true, "text": "tt"}));

    let first = session.call("captioned", json!({"text": 1_200, "image": 0})).await;
    let arguments = json!({"text": 1_200, "image": 0, "offset": first.json()["next_offset"]});
    let second = session.call("captioned", arguments).await;
    assert_eq!(first_block(&first)["data"], PNG_BASE64);
    assert_eq!(first_block(&second), Value::Null);
    assert_eq!(first.body().len() + second.body().len(), 1_200);
}

#[tokio::test]
async fn media_that_does_not_fit_beside_a_text_is_named() {
    let session = Session::of(tools![captioned]).await;
    let reply = session.ok("captioned", json!({"text": 2, "image": 2_991})).await;
    assert_eq!(reply["notice"], "TRUNCATED: 1 block left out (image/png of 4000 bytes).");
    assert_eq!(reply["text"], "tt");
}

//! `read_image`.

use serde_json::json;

use crate::session::Session;

const PNG: &[u8] = b"\x89PNG\r\n\x1a\n";

#[tokio::test]
async fn an_image_has_the_type_of_its_bytes_whatever_its_name() {
    let session = Session::start(&["--plain", "--read-only"]).await;
    for (bytes, media_type, base64) in [
        (PNG, "image/png", "iVBORw0KGgo="),
        (b"\xff\xd8\xff\xe0", "image/jpeg", "/9j/4A=="),
        (b"GIF89a", "image/gif", "R0lGODlh"),
        (b"RIFF\0\0\0\0WEBP", "image/webp", "UklGRgAAAABXRUJQ"),
    ] {
        session.write("picture.jpg", bytes);
        let reply = session.call("read_image", json!({"path": "picture.jpg"})).await;
        let image = reply.result().content.iter().find_map(|block| block.as_image()).unwrap();
        assert_eq!(image.mime_type, media_type);
        assert_eq!(image.data, base64);
        assert_eq!(reply.result().structured_content, None);
    }
}

#[tokio::test]
async fn the_largest_image_fits_and_a_byte_more_is_refused() {
    let session = Session::start(&["--plain"]).await;
    let mut bytes = PNG.to_vec();
    bytes.resize(3_000_000, 0);
    session.write("a.png", &bytes);
    assert_eq!(session.ok("read_image", json!({"path": "a.png"})).await["complete"], true);
    bytes.push(0);
    session.write("a.png", &bytes);
    session.fails("read_image", json!({"path": "a.png"}), "EXEC_REJECTED", "smaller copy").await;
}

#[tokio::test]
async fn what_is_no_image_or_is_outside_the_root_is_refused() {
    let session = Session::start(&["--plain"]).await;
    session.write("text.png", "<svg/>");
    session.write("empty.png", "");
    session.write("../outside.png", PNG);
    for (path, code, words) in [
        ("text.png", "EXEC_REJECTED", "Use read_file"),
        ("empty.png", "EXEC_REJECTED", "is not a PNG"),
        ("../outside.png", "EXEC_DENIED", "outside the root"),
    ] {
        session.fails("read_image", json!({"path": path}), code, words).await;
    }
}

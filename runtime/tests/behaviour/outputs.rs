//! Each return type, whole and cut.

mod heartbeats;
mod large_integers;

use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

use failure_first::prelude::*;
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::{Value, json};

use crate::session::Session;
use crate::tool;

tool!(truncate(max_items = 100, default_items = 3, max_bytes = 1_000) async fn sized(
    /// The size of each item.
    #[bounds(min_items = 0, max_items = 100, each(min = 0, max = 5_000))]
    sizes: Vec<usize>,
    context: Context,
) -> Vec<String> {
    if sizes.is_empty() {
        context.hint("Send some sizes.");
    }
    sizes.into_iter().map(|size| "x".repeat(size)).collect()
});

#[tokio::test]
async fn a_list_says_whether_it_is_whole_and_how_to_get_the_rest() {
    let session = Session::of(tools![sized]).await;
    let reply = session.call("sized", json!({"sizes": [1, 2], "limit": 2})).await;
    assert_eq!(reply.text(), r#"{"complete":true,"returned":2,"total":2,"items":["x","xx"]}"#);

    let reply = session.call("sized", json!({"sizes": [1, 1, 1, 2]})).await;
    assert!(
        reply.text().starts_with(r#"{"complete":false,"notice":"TRUNCATED: "#),
        "{}",
        reply.text()
    );
    let cut = reply.json();
    assert_eq!(
        [&cut["returned"], &cut["total"], &cut["next_offset"], &cut["defaults"]["limit"]],
        [3, 4, 3, 3]
    );
    assert!(cut["notice"].as_str().unwrap().contains("offset=3"));

    let last = session.ok("sized", json!({"sizes": [1, 1, 1, 2], "offset": 3})).await;
    assert_eq!(
        (&last["complete"], &last["items"], last.get("next_offset")),
        (&json!(true), &json!(["xx"]), None)
    );
    let beyond = session.ok("sized", json!({"sizes": [1], "offset": 9})).await;
    assert!(beyond["hint"].as_str().unwrap().contains("past the end"));
    assert_eq!(session.ok("sized", json!({"sizes": []})).await["hint"], "Send some sizes.");
}

#[tokio::test]
async fn an_item_too_large_for_any_page_is_named_and_paging_moves_on() {
    let session = Session::of(tools![sized]).await;
    let page = session.ok("sized", json!({"sizes": [1, 5_000, 2], "limit": 9})).await;
    assert_eq!(
        (&page["complete"], &page["omitted"], &page["items"]),
        (&json!(false), &json!([1]), &json!(["x", "xx"]))
    );
    assert!(page.get("next_offset").is_none());

    // This one fits alone, but not beside the notice that more follow.
    assert_eq!(session.ok("sized", json!({"sizes": [940], "limit": 1})).await["complete"], true);
    let page = session.ok("sized", json!({"sizes": [940, 1], "limit": 1})).await;
    assert_eq!((&page["omitted"], &page["next_offset"]), (&json!([0]), &json!(1)));
}

/// Writes.
#[failure_first_tool(
    effect(additive),
    timeout(cancel, after = "30s"),
    truncate(max_items = 2, max_bytes = 512)
)]
async fn writes() -> Vec<u8> {
    vec![1, 2, 3]
}

tool!(truncate(max_items = 2, max_bytes = 512) async fn query(
    /// The length of a column's name.
    #[bounds(min = 1, max = 999)]
    width: usize,
) -> Page<u8, Vec<String>> {
    Page::new([1]).meta(vec!["c".repeat(width)]).cut("the scan stopped at 1 row")
});

#[tokio::test]
async fn a_write_never_pages_and_a_cut_source_is_never_complete() {
    let session = Session::of(tools![writes, query]).await;
    let page = session.ok("writes", json!({})).await;
    assert!(
        page.get("next_offset").is_none()
            && page["notice"].as_str().unwrap().contains("do not repeat"),
        "{page}"
    );
    assert_eq!(session.call("writes", json!({"offset": 2})).await.code(), Some("PARAM_UNKNOWN"));

    let page = session.ok("query", json!({"width": 1})).await;
    assert_eq!(
        (&page["complete"], &page["meta"], page.get("total")),
        (&json!(false), &json!(["c"]), None)
    );
    assert_eq!(page["notice"], "TRUNCATED: The source was cut: the scan stopped at 1 row.");
    assert_eq!(session.call("query", json!({"width": 999})).await.code(), Some("OUTPUT_TOO_LARGE"));
}

static PULLED: AtomicUsize = AtomicUsize::new(0);
static WRITTEN: AtomicUsize = AtomicUsize::new(0);

#[derive(Clone, JsonSchema)]
struct Counted;

impl Serialize for Counted {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        WRITTEN.fetch_add(1, SeqCst);
        serializer.serialize_unit()
    }
}

tool!(truncate(max_items = 100, max_bytes = 8_000) async fn endless() -> Lazy<u32> {
    Lazy::new((0..10_000_000).inspect(|_| _ = PULLED.fetch_add(1, SeqCst)))
});

tool!(truncate(max_items = 100, max_bytes = 8_000) async fn many() -> Vec<Counted> {
    vec![Counted; 100_000]
});

#[tokio::test]
async fn no_more_is_pulled_or_serialized_than_the_page_needs() {
    let session = Session::of(tools![endless, many]).await;
    let page = session.ok("endless", json!({})).await;
    assert_eq!([&page["returned"], &page["total"], &page["next_offset"]], [100, 10_000_000, 100]);
    assert_eq!(PULLED.load(SeqCst), 101);
    session.ok("many", json!({"offset": 500})).await;
    assert_eq!(WRITTEN.load(SeqCst), 100);
}

tool!(truncate(max_items = 100, max_bytes = 8_000) async fn breaks(
    /// Whether by a panic.
    panics: bool,
) -> Lazy<u8> {
    Lazy::try_stream(futures::stream::iter((0..9).map(move |number| match number {
        3 if panics => panic!("broken"),
        3 => Err(Failure::unavailable("the feed dropped", "Retry.")),
        number => Ok(number),
    })))
});

#[tokio::test]
async fn a_source_that_breaks_gives_what_it_had_and_then_its_error() {
    let session = Session::of(tools![breaks]).await;
    for (panics, code) in [(false, "EXEC_UNAVAILABLE"), (true, "EXEC_INTERNAL")] {
        let page = session.ok("breaks", json!({"panics": panics})).await;
        assert_eq!(
            (&page["complete"], &page["items"], &page["next_offset"]),
            (&json!(false), &json!([0, 1, 2]), &json!(3))
        );
        assert!(page["notice"].as_str().unwrap().contains(code), "{page}");
        assert_eq!(
            session.call("breaks", json!({"panics": panics, "offset": 3})).await.code(),
            Some(code)
        );
    }
}

fn lines() -> String {
    (0..500).map(|number| format!("line {number}\n")).collect()
}

tool!(truncate(max_bytes = 600) async fn head() -> String { lines() });
tool!(truncate(max_bytes = 600, keep = tail) async fn tail() -> String { lines() });
tool!(truncate(max_bytes = 600, keep = ends) async fn ends() -> String { lines() });
tool!(
    async fn short() -> &'static str {
        ""
    }
);

#[tokio::test]
async fn text_keeps_the_declared_part_in_whole_lines() {
    let session = Session::of(tools![head, tail, ends, short]).await;
    let whole = lines();
    assert_eq!(session.call("short", json!({})).await.text(), r#"{"complete":true,"text":""}"#);

    let reply = session.ok("head", json!({})).await;
    let text = reply["text"].as_str().unwrap();
    assert!(whole.starts_with(text) && text.ends_with('\n') && text.len() > 250, "{reply}");
    assert_eq!([&reply["next_offset"], &reply["total_bytes"]], [text.len(), whole.len()]);

    let reply = session.ok("tail", json!({})).await;
    let text = reply["text"].as_str().unwrap();
    assert!(
        whole.ends_with(text) && text.starts_with("line ") && reply.get("next_offset").is_none(),
        "{reply}"
    );

    let reply = session.ok("ends", json!({})).await;
    let (start, rest) = reply["text"].as_str().unwrap().split_once("[...").unwrap();
    let (missing, end) = rest.split_once(" bytes cut...]").unwrap();
    assert!(
        whole.starts_with(start) && whole.ends_with(end) && start.len() > 100 && end.len() > 100,
        "{reply}"
    );
    assert_eq!(start.len() + missing.parse::<usize>().unwrap() + end.len(), whole.len());
}

#[derive(Serialize, JsonSchema)]
struct File {
    size: usize,
    content: Text,
}

fn files(sizes: &[usize]) -> Vec<File> {
    sizes.iter().map(|size| File { size: *size, content: "é".repeat(size / 2).into() }).collect()
}

tool!(truncate(max_bytes = 2_000) async fn as_value(
    /// Sizes.
    #[bounds(min_items = 0, max_items = 500, each(min = 0, max = 1_000_000))]
    sizes: &[usize],
) -> Json<Vec<File>> {
    Json(files(sizes))
});

tool!(truncate(max_items = 50, max_bytes = 2_000) async fn as_list(
    /// Sizes.
    #[bounds(min_items = 0, max_items = 500, each(min = 0, max = 1_000_000))]
    sizes: &[usize],
) -> Vec<File> {
    files(sizes)
});

#[tokio::test]
async fn texts_share_the_room_fairly_and_their_neighbours_survive() {
    let session = Session::of(tools![as_value, as_list]).await;
    for (tool, member) in [("as_value", "value"), ("as_list", "items")] {
        let reply = session.ok(tool, json!({"sizes": [1_000_000, 100, 5_000]})).await;
        assert!(
            reply["complete"] == false
                && reply["notice"].as_str().unwrap().starts_with("TRUNCATED:")
        );
        let files = reply[member].as_array().unwrap();
        let contents: Vec<_> = files.iter().map(|file| file["content"].as_str().unwrap()).collect();
        assert_eq!((files[0]["size"].as_u64(), contents[1]), (Some(1_000_000), &*"é".repeat(50)));
        let kept = [0, 2].map(|index| contents[index].find("[...").unwrap());
        assert!(kept[0] == kept[1] && kept[0] > 600, "{reply}");
        assert!(contents[2].ends_with(&format!("[...{} bytes cut...]", 5_000 - kept[1])));
        assert_eq!(session.ok(tool, json!({"sizes": [800, 800]})).await["complete"], true);
    }
    let reply = session.call("as_value", json!({"sizes": vec![0; 500]})).await;
    assert_eq!(
        [&reply.failure()["code"], &reply.failure()["stage"]],
        ["OUTPUT_TOO_LARGE", "serialization"]
    );
    assert!(reply.text().contains("The work did run."), "{}", reply.text());
}

tool!(
    async fn nothing() {}
);
tool!(
    async fn not_a_number() -> f64 {
        f64::NAN
    }
);
tool!(
    async fn abyss() -> Json<Value> {
        Json((0..200).fold(Value::Null, |inner, _| json!([inner])))
    }
);
tool!(truncate(max_bytes = 512) with(plain = false) async fn picture(
    /// Its size.
    #[bounds(min = 0, max = 999)]
    bytes: usize,
) -> Media {
    Media::image([crate::PNG, &vec![0; bytes]].concat(), "image/png").and(Media::audio("hi", "audio/wav")).and(Link::new("file:///a", "a"))
});

#[tokio::test]
async fn values_and_media_come_whole_or_not_at_all() {
    let session = Session::of(tools![nothing, not_a_number, abyss, picture]).await;
    assert_eq!(session.ok("nothing", Value::Null).await, json!({"complete": true, "value": null}));
    for tool in ["not_a_number", "abyss"] {
        assert_eq!(session.call(tool, json!({})).await.code(), Some("OUTPUT_INVALID"));
    }
    let reply = session.call("picture", json!({"bytes": 3})).await;
    assert_eq!(
        json!(reply.result().content[1..]),
        json!([
            {"type": "image", "data": "iVBORw0KGgoAAAAA", "mimeType": "image/png"},
            {"type": "audio", "data": "aGk=", "mimeType": "audio/wav"},
            {"type": "resource_link", "uri": "file:///a", "name": "a"},
        ])
    );
    assert_eq!(
        session.call("picture", json!({"bytes": 400})).await.code(),
        Some("OUTPUT_TOO_LARGE")
    );
}

//! An integer that JavaScript would round also comes as a string, under the pointer to its place.

use std::collections::BTreeMap;

use failure_first::prelude::*;
use rmcp::model::{CallToolResult, ContentBlock};
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::value::RawValue;
use serde_json::{Value, json};

use crate::session::Session;
use crate::tool;

const ID: u64 = 1_234_567_890_123_456_789;
const MAX_SAFE: i64 = (1 << 53) - 1;

#[derive(Serialize, JsonSchema)]
struct Post {
    id: u64,
}

fn post(index: u64) -> Post {
    Post { id: ID + index }
}

/// The integer at `pointer`, as a client that has only doubles can get it.
fn exact(reply: &Value, pointer: &str) -> u64 {
    let digits = reply["exact_integers"][pointer].as_str();
    let integer = digits.unwrap_or_else(|| panic!("no {pointer} in {reply}")).parse().unwrap();
    assert_eq!(reply.pointer(pointer), Some(&json!(integer)));
    integer
}

tool!(
    async fn one() -> Json<Post> {
        Json(post(0))
    }
);

tool!(
    async fn safe() -> Json<(i64, i64, f64, String, BTreeMap<u64, u8>)> {
        Json((MAX_SAFE, -MAX_SAFE, 1e300, ID.to_string(), [(ID, 1)].into()))
    }
);

#[tokio::test]
async fn an_id_stays_a_number_and_comes_as_text_too() {
    let session = Session::of(tools![one]).await;
    let expected = concat!(
        r#"{"complete":true,"notice":"LARGE_INTEGERS: numbers past 2^53 may be shown rounded. "#,
        r#"Copy them from exact_integers, as strings.","value":{"id":1234567890123456789},"#,
        r#""exact_integers":{"/value/id":"1234567890123456789"}}"#,
    );
    assert_eq!(session.call("one", json!({})).await.text(), expected);
    let schema = &session.listed("one").await["outputSchema"];
    assert_eq!(schema["properties"]["exact_integers"]["type"], "object");
}

#[tokio::test]
async fn what_no_client_rounds_adds_nothing() {
    let reply = Session::of(tools![safe]).await.ok("safe", json!({})).await;
    assert_eq!(reply.as_object().unwrap().keys().collect::<Vec<_>>(), ["complete", "value"]);
}

#[derive(Serialize, JsonSchema)]
enum Owner {
    User(u64),
    Pair(u8, u64),
}

#[derive(Serialize, JsonSchema)]
struct Everything {
    edges: [i64; 3],
    wide: (i128, u128),
    #[serde(flatten)]
    post: Post,
    #[serde(rename = "a/b~\"\n")]
    renamed: Option<u64>,
    owners: Vec<Owner>,
    by_number: BTreeMap<u8, u64>,
    tree: Value,
    #[schemars(with = "Value")]
    raw: Box<RawValue>,
    log: Text,
}

tool!(truncate(max_bytes = 1_500) async fn everything() -> Json<Everything> {
    let raw = r#"{"a": "\",[", "b\u0041" : [1e99, {}, 99999999999999999999999], "c": 0.12345678901234567890}"#;
    Json(Everything {
        edges: [MAX_SAFE, MAX_SAFE + 1, -MAX_SAFE - 1],
        wide: (i128::MIN, u128::MAX),
        post: post(0),
        renamed: Some(ID + 1),
        owners: vec![Owner::User(ID + 2), Owner::Pair(1, ID + 3)],
        by_number: [(6, 1), (7, ID + 4)].into(),
        tree: json!([[], {"deep": [0, ID + 5]}]),
        raw: RawValue::from_string(raw.into()).unwrap(),
        log: "x".repeat(5_000).into(),
    })
});

#[tokio::test]
async fn each_is_found_at_its_place_and_a_text_shrinks_to_make_room() {
    let reply = Session::of(tools![everything]).await.ok("everything", json!({})).await;
    let expected = json!({
        "/value/edges/1": "9007199254740992",
        "/value/edges/2": "-9007199254740992",
        "/value/wide/0": i128::MIN.to_string(),
        "/value/wide/1": u128::MAX.to_string(),
        "/value/id": ID.to_string(),
        "/value/a~1b~0\"\n": (ID + 1).to_string(),
        "/value/owners/0/User": (ID + 2).to_string(),
        "/value/owners/1/Pair/1": (ID + 3).to_string(),
        "/value/by_number/7": (ID + 4).to_string(),
        "/value/tree/1/deep/1": (ID + 5).to_string(),
        "/value/raw/bA/2": "99999999999999999999999",
    });
    assert_eq!(reply["exact_integers"], expected);
    for pointer in expected.as_object().unwrap().keys() {
        assert!(reply.pointer(pointer).is_some_and(Value::is_number), "{pointer}");
    }
    assert!(reply["notice"].as_str().unwrap().starts_with("TRUNCATED: Long texts"));
}

tool!(truncate(max_items = 50, max_bytes = 8_000) async fn roomy() -> Page<Post, Post> {
    Page::new((0..50).map(post)).meta(post(99))
});

tool!(truncate(max_items = 50, max_bytes = 1_000) async fn tight() -> Lazy<Post> {
    Lazy::new((0..50).map(post))
});

#[tokio::test]
async fn every_item_of_a_list_has_its_id_on_whichever_page_it_is() {
    let session = Session::of(tools![roomy, tight]).await;
    for (tool, is_paged) in [("roomy", false), ("tight", true)] {
        let mut ids = Vec::new();
        loop {
            let page = session.ok(tool, json!({"offset": ids.len()})).await;
            let returned = page["items"].as_array().unwrap().len();
            assert!(returned > 0 && (returned < 50) == is_paged, "{page}");
            let listed = page["exact_integers"].as_object().unwrap().len();
            assert_eq!(listed, returned + usize::from(page.get("meta").is_some()));
            ids.extend((0..returned).map(|index| exact(&page, &format!("/items/{index}/id"))));
            if page["complete"] == true {
                break;
            }
        }
        assert_eq!(ids, (ID..ID + 50).collect::<Vec<_>>());
    }
    assert_eq!(exact(&session.ok("roomy", json!({})).await, "/meta/id"), ID + 99);
}

tool!(truncate(max_bytes = 1_000) async fn crowded() -> Json<Vec<u64>> {
    Json((ID..ID + 30).collect())
});

tool!(truncate(max_items = 5, max_bytes = 1_000) async fn crowded_item() -> Vec<Vec<u64>> {
    vec![(ID..ID + 30).collect()]
});

tool!(truncate(max_bytes = 1_000) async fn crowded_result() -> Batch<Vec<u64>> {
    Batch::run([0], async |_| Ok::<_, Failure>((ID..ID + 30).collect())).await
});

#[tokio::test]
async fn data_that_fits_only_without_some_digits_is_shown_and_says_so() {
    let session = Session::of(tools![crowded, crowded_item, crowded_result]).await;
    for (tool, pointer) in
        [("crowded", "/value"), ("crowded_item", "/items/0"), ("crowded_result", "/succeeded/0")]
    {
        let reply = session.ok(tool, json!({})).await;
        assert_eq!(reply.pointer(pointer).unwrap().as_array().unwrap().len(), 30);
        assert_eq!(exact(&reply, &format!("{pointer}/0")), ID);
        assert_eq!(reply["complete"], false);
        assert_eq!(
            reply["notice"],
            "TRUNCATED: not all exact digits fit. LARGE_INTEGERS: numbers past 2^53 may be shown \
             rounded. Trust only those in exact_integers."
        );
    }
}

tool!(
    async fn batch(
        /** Whether it ends in a failure. */
        fails: bool,
    ) -> Result<Batch<Post>, Failure> {
        let batch = Batch::new(["a", "b"]);
        batch.fail(0, Failure::denied("no", "Ask."));
        batch.succeed(1, post(1));
        if fails { Err(Failure::rejected("no", "Ask.")) } else { Ok(batch) }
    }
);

#[tokio::test]
async fn a_batch_has_them_for_its_results_and_for_its_account() {
    let session = Session::of(tools![batch]).await;
    let reply = session.ok("batch", json!({"fails": false})).await;
    assert_eq!(exact(&reply, "/succeeded/0/id"), ID + 1);
    assert_eq!(reply["complete"], true);
    let notice = reply["notice"].as_str().unwrap();
    assert!(notice.starts_with("PARTIAL:") && notice.contains(" LARGE_INTEGERS:"), "{notice}");

    let error = session.call("batch", json!({"fails": true})).await;
    assert_eq!(exact(error.failure(), "/partial/succeeded/0/id"), ID + 1);
    assert!(error.text().contains("1234567890123456790}]}\nLARGE_INTEGERS:"), "{}", error.text());
}

tool!(
    async fn leaves_a_partial(
        /// A secret.
        #[bounds(min_len = 1, max_len = 30, secret)]
        pin: String,
        context: Context,
    ) -> Result<(), Failure> {
        context.partial((ID, u128::MAX, pin.parse::<u64>().unwrap()));
        Err(Failure::rejected("no", "Ask."))
    }
);

#[tokio::test]
async fn a_partial_keeps_every_digit_but_those_of_a_secret() {
    let session = Session::of(tools![leaves_a_partial]).await;
    let pin = "9876543210987654321";
    let error = session.call("leaves_a_partial", json!({"pin": pin})).await;
    let line = format!("PARTIAL: [{ID},\"{}\",\"[secret]\"]\n", u128::MAX);
    assert!(error.text().contains(&line), "{}", error.text());
    assert_eq!(exact(error.failure(), "/partial/0"), ID);
    assert!(!error.failure().to_string().contains(pin), "{}", error.failure());
}

tool!(truncate(max_bytes = 1_000) async fn assembled(
    /// The length of the text.
    #[bounds(min = 0, max = 5_000)]
    len: usize,
) -> CallToolResult {
    let mut result = CallToolResult::success(vec![ContentBlock::text("x".repeat(len))]);
    result.structured_content = Some(json!({"id": ID}));
    result
});

#[tokio::test]
async fn structured_content_has_them_beside_a_text_of_any_length() {
    let session = Session::of(tools![assembled]).await;
    for (len, is_complete) in [(10, true), (900, false), (5_000, false)] {
        let reply = session.ok("assembled", json!({"len": len})).await;
        assert_eq!(exact(&reply, "/value/id"), ID);
        assert_eq!(reply["complete"], is_complete);
    }
}

/// Gives an id later.
#[failure_first_tool(
    effect(read_only),
    timeout(async, max_run = "1m"),
    truncate(max_bytes = 1_000)
)]
async fn later() -> u64 {
    ID
}

#[tokio::test]
async fn the_result_of_a_task_has_them() {
    let session = Session::of(tools![later]).await;
    let handle = session.ok("later", json!({})).await;
    let wait = json!({"task_id": handle["task_id"], "wait_seconds": 45});
    assert_eq!(exact(&session.ok("task_status", wait).await, "/value"), ID);
}

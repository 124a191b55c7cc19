//! Arguments that are too large or too deep.

use hyper::Method;
use serde_json::{Value, json};

use crate::client::{BOTH, code, data};
use crate::shop::Shop;

/// Arguments that nest `levels` deep, their own object included.
fn nested(levels: usize) -> Value {
    json!({"goods": (1..levels).fold(json!(0), |inner, _| json!([inner]))})
}

fn text_of(bytes: usize) -> Value {
    json!({"goods": "x".repeat(bytes)})
}

#[track_caller]
fn assert_refused(result: &Value, limit: &str) {
    assert_eq!(code(result), "PARAM_OUT_OF_RANGE");
    let text = result["content"][0]["text"].as_str().unwrap();
    assert!(text.contains(limit) && text.len() < 1000, "{text}");
}

#[tokio::test]
async fn arguments_just_past_the_default_size_get_a_failure_that_names_it() {
    for revision in BOTH {
        let shop = Shop::open(|server| server).await;
        let client = shop.client(revision).connect().await;
        assert_refused(&client.call("weigh", text_of(4 << 20)).await, "4194304");
        assert_eq!(shop.tally().started, 0);
        let most = (4 << 20) - 20;
        assert_eq!(data(&client.call("weigh", text_of(most)).await)["value"], most + 2);
    }
}

#[tokio::test]
async fn a_request_far_past_the_limit_gets_413() {
    let shop = Shop::open(|server| server.with_max_argument_bytes(1000)).await;
    for revision in BOTH {
        let client = shop.client(revision).connect().await;
        assert_refused(&client.call("weigh", text_of(1001)).await, "1000");
        let call = json!({"name": "weigh", "arguments": text_of(67_000)});
        assert_eq!(client.start("tools/call", call).await.status(), 413);
        assert!(client.has_tool("weigh").await);
    }
    assert_eq!(shop.tally().started, 0);
}

#[tokio::test]
async fn arguments_one_level_too_deep_get_a_failure_that_names_the_limit() {
    for revision in BOTH {
        let shop = Shop::open(|server| server).await;
        let client = shop.client(revision).connect().await;
        assert_refused(&client.call("weigh", nested(33)).await, "32");
        assert_eq!(shop.tally().started, 0);
        assert_eq!(data(&client.call("weigh", nested(32)).await)["value"], 63);
    }
}

#[tokio::test]
async fn json_too_deep_to_parse_gets_400() {
    let shop = Shop::open(|server| server).await;
    let call = json!({
        "jsonrpc": "2.0",
        "id": 1,
        "method": "tools/call",
        "params": {"name": "weigh", "arguments": {"goods": "here"}},
    });
    let body = call.to_string().replace("\"here\"", &("[".repeat(50_000) + &"]".repeat(50_000)));
    for revision in BOTH {
        let client = shop.client(revision).connect().await;
        let refusal = client.send(Method::POST, "/mcp", body.clone()).await;
        assert_eq!(refusal.status(), 400);
        assert_eq!(refusal.messages().answer().await["error"]["code"], -32700);
        assert!(client.has_tool("weigh").await);
    }
}

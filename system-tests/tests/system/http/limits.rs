//! Arguments that are too large or too deep.

use serde_json::{Value, json};

use super::shop::Shop;
use crate::rig::{Reply, Revision};

/// Arguments that nest `levels` deep, their own object included.
fn nested(levels: usize) -> Value {
    json!({"goods": (1..levels).fold(json!(0), |inner, _| json!([inner]))})
}

fn text_of(bytes: usize) -> Value {
    json!({"goods": "x".repeat(bytes)})
}

#[track_caller]
fn assert_refused(reply: &Reply, limit: &str) {
    let text = reply.is("PARAM_OUT_OF_RANGE").says(limit).text();
    assert!(text.len() < 1000, "{text}");
}

#[test]
fn arguments_just_past_the_default_size_get_a_failure_that_names_it() {
    for revision in Revision::BOTH {
        let shop = Shop::open(|server| server);
        let client = shop.client(revision).connect();
        assert_refused(&client.call("weigh", text_of(4 << 20)), "4194304");
        assert_eq!(shop.tally().started, 0);
        let most = (4 << 20) - 20;
        assert_eq!(client.call("weigh", text_of(most)).data()["value"], most + 2);
    }
}

#[test]
fn a_request_far_past_the_limit_gets_413() {
    let shop = Shop::open(|server| server.with_max_argument_bytes(1000));
    for revision in Revision::BOTH {
        let client = shop.client(revision).connect();
        assert_refused(&client.call("weigh", text_of(1001)), "1000");
        let call = json!({"name": "weigh", "arguments": text_of(67_000)});
        assert_eq!(client.exchange("tools/call", call).status(), 413);
        assert!(client.has_tool("weigh"));
    }
    assert_eq!(shop.tally().started, 0);
}

#[test]
fn arguments_one_level_too_deep_get_a_failure_that_names_the_limit() {
    for revision in Revision::BOTH {
        let shop = Shop::open(|server| server);
        let client = shop.client(revision).connect();
        assert_refused(&client.call("weigh", nested(33)), "32");
        assert_eq!(shop.tally().started, 0);
        assert_eq!(client.call("weigh", nested(32)).data()["value"], 63);
    }
}

#[test]
fn json_too_deep_to_parse_gets_400() {
    let shop = Shop::open(|server| server);
    let call = json!({
        "jsonrpc": "2.0",
        "id": 1,
        "method": "tools/call",
        "params": {"name": "weigh", "arguments": {"goods": "here"}},
    });
    let body = call.to_string().replace("\"here\"", &("[".repeat(50_000) + &"]".repeat(50_000)));
    for revision in Revision::BOTH {
        let client = shop.client(revision).connect();
        let refusal = client.http("POST", "/mcp", &body);
        assert_eq!(refusal.status(), 400);
        assert_eq!(refusal.response()["error"]["code"], -32700);
        assert!(client.has_tool("weigh"));
    }
}

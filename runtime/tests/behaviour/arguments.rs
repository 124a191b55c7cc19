//! Arguments as models really send them.

use std::collections::{BTreeMap, BTreeSet};
use std::net::Ipv4Addr;

use failure_first::prelude::*;
use serde::Serialize;
use serde_json::{Value, json};

use crate::session::{Session, faults, server};
use crate::tool;

#[derive(ToolInput, Serialize)]
#[serde(rename_all = "snake_case")]
enum Sort {
    Recent,
    MostRead,
}

#[derive(ToolInput, Serialize)]
struct Span {
    /// The first page.
    #[bounds(min = 0, max = 1000)]
    first_page: i32,
    /// The last page.
    #[bounds(min = 0, max = 1000)]
    last_page: i32,
    /// How to sort.
    #[bounds(default = Sort::Recent)]
    sort: Sort,
}

macro_rules! search {
    ($name:ident $(, $strict:ident)?) => {
        tool!(with($($strict)?) async fn $name(
            /// What to look for.
            #[bounds(min_len = 1, max_len = 200)]
            query: String,
            /// How many.
            #[bounds(min = 1, max = 100, default = 10)]
            max_count: u32,
            /// Whole words only.
            #[bounds(default = false)]
            exact: bool,
            /// Tags.
            #[bounds(min_items = 0, max_items = 5, each(min_len = 1, max_len = 20))]
            tags: Option<Vec<String>>,
            /// The order.
            sort: Option<Sort>,
            /// Where to start.
            #[bounds(min = 0, max = u64::MAX)]
            after_id: Option<u64>,
            /// Pages.
            span: Option<Span>,
        ) -> Json<Value> {
            Json(json!({
                "query": query, "max_count": max_count, "exact": exact, "tags": tags, "sort": sort,
                "after_id": after_id, "span": span,
            }))
        });
    };
}
search!(search);
search!(search_strictly, strict);

fn with_query(mut more: Value) -> Value {
    more["query"] = "q".into();
    more
}

/// What is sent, the parameter to look at, and what the tool gets for it.
fn slips() -> Vec<(Value, &'static str, Value)> {
    let span = json!({"first_page": 1, "last_page": 2, "sort": "recent"});
    vec![
        (with_query(json!({"max_count": "7"})), "max_count", json!(7)),
        (with_query(json!({"max_count": " 7.0 "})), "max_count", json!(7)),
        (with_query(json!({"exact": "True"})), "exact", json!(true)),
        (with_query(json!({"tags": "[\"a\", \"b\"]"})), "tags", json!(["a", "b"])),
        (with_query(json!({"span": "{\"first_page\":1,\"last_page\":2}"})), "span", span.clone()),
        (with_query(json!({"after_id": ""})), "after_id", Value::Null),
        (with_query(json!({"tags": "null"})), "tags", Value::Null),
        (with_query(json!({"max_count": ""})), "max_count", json!(10)),
        (with_query(json!({"sort": "Most Read"})), "sort", json!("most_read")),
        (with_query(json!({"maxCount": 7})), "max_count", json!(7)),
        (with_query(json!({"after_id": "18446744073709551615"})), "after_id", json!(u64::MAX)),
        (json!({"input": {"query": "q"}}), "query", json!("q")),
        (json!({"request": "{\"Query\":\"q\"}"}), "query", json!("q")),
        (
            with_query(json!({"span": {"firstPage": "1", "last-page": 2, "sort": "RECENT"}})),
            "span",
            span.clone(),
        ),
        (with_query(json!({"span": {"value": {"first_page": 1, "last_page": 2}}})), "span", span),
    ]
}

#[tokio::test]
async fn a_slip_with_one_reading_is_repaired_and_reported() {
    let session = Session::of(tools![search]).await;
    for (sent, parameter, expected) in slips() {
        let reply = session.ok("search", sent.clone()).await;
        assert_eq!(reply["value"].get(parameter), Some(&expected), "{sent}");
        assert!(reply["repaired"][0].is_string(), "{sent}");
    }
}

#[tokio::test]
async fn a_strict_tool_repairs_nothing() {
    let session = Session::of(tools![search_strictly]).await;
    let also = [with_query(json!({"sort": null})), with_query(json!({"toolCallId": "1"}))];
    for sent in slips().into_iter().map(|(sent, ..)| sent).chain(also) {
        assert_eq!(
            session.call("search_strictly", sent.clone()).await.failure()["stage"],
            "validation",
            "{sent}"
        );
    }
    let reply = session.ok("search_strictly", with_query(json!({"max_count": 7.0}))).await;
    assert_eq!(reply["value"]["max_count"], 7);
}

#[tokio::test]
async fn what_is_already_right_is_left_alone() {
    let session = Session::with(server(tools![search]).with_ignored_keys(["trace"])).await;
    let wide = "語".repeat(20);
    for (sent, parameter, expected) in [
        (with_query(json!({"max_count": 7.0})), "max_count", json!(7)),
        (with_query(json!({"max_count": null})), "max_count", json!(10)),
        (with_query(json!({"sort": null})), "sort", Value::Null),
        (
            with_query(json!({"toolCallId": "1", "wait_for_previous": true, "trace": 1})),
            "query",
            json!("q"),
        ),
        (with_query(json!({"tags": [wide, "null", "5"]})), "tags", json!([wide, "null", "5"])),
        (json!({"query": "1e9"}), "query", json!("1e9")),
        (json!({"query": "{\"a\":1}"}), "query", json!("{\"a\":1}")),
    ] {
        let reply = session.ok("search", sent.clone()).await;
        assert_eq!(reply["value"].get(parameter), Some(&expected), "{sent}");
        assert_eq!(reply.get("repaired"), None, "{sent}");
    }
}

#[tokio::test]
async fn anything_else_is_refused_with_its_fix() {
    let session = Session::of(tools![search]).await;
    for (sent, expected, mention) in [
        (Value::Null, &["PARAM_MISSING query"][..], "a string (1 to 200 characters)"),
        (json!({"query": null}), &["PARAM_TYPE_MISMATCH query"], "got null"),
        (json!({"query": ""}), &["PARAM_OUT_OF_RANGE query"], "1 to 200 characters, got 0"),
        (with_query(json!({"max_cuont": 5})), &["PARAM_UNKNOWN max_cuont"], "'max_count' instead"),
        (with_query(json!({"colour": 5})), &["PARAM_UNKNOWN colour"], "query, max_count, exact"),
        (
            with_query(json!({"max_count": 5, "maxCount": 6})),
            &["PARAM_UNKNOWN maxCount"],
            "repeats 'max_count'",
        ),
        (
            with_query(json!({"max_count": 5.5})),
            &["PARAM_TYPE_MISMATCH max_count"],
            "expected integer",
        ),
        (
            with_query(json!({"max_count": "007"})),
            &["PARAM_TYPE_MISMATCH max_count"],
            "string(\"007\")",
        ),
        (with_query(json!({"max_count": "1000"})), &["PARAM_OUT_OF_RANGE max_count"], "1 to 100"),
        (with_query(json!({"max_count": -1})), &["PARAM_OUT_OF_RANGE max_count"], "got -1"),
        (with_query(json!({"max_count": 1e300})), &["PARAM_OUT_OF_RANGE max_count"], "1 to 100"),
        (with_query(json!({"after_id": 1e17})), &["PARAM_INVALID after_id"], "all of its digits"),
        (with_query(json!({"exact": 1})), &["PARAM_TYPE_MISMATCH exact"], "a boolean"),
        (with_query(json!({"sort": "latest"})), &["PARAM_INVALID sort"], "recent, most_read"),
        (with_query(json!({"tags": "a,b"})), &["PARAM_TYPE_MISMATCH tags"], "an array"),
        (with_query(json!({"tags": ["語".repeat(21)]})), &["PARAM_OUT_OF_RANGE tags[0]"], "got 21"),
        (
            json!({"spam": {"query": "q"}}),
            &["PARAM_UNKNOWN spam", "PARAM_MISSING query"],
            "'span' instead",
        ),
        (
            with_query(json!({"tags": ["a", ""], "span": {"first_page": 1}})),
            &["PARAM_OUT_OF_RANGE tags[1]", "PARAM_MISSING span.last_page"],
            "an integer (0 to 1000)",
        ),
    ] {
        let reply = session.call("search", sent.clone()).await;
        assert_eq!(faults(&reply), expected, "{sent}");
        assert!(reply.text().contains(mention), "{sent}: {}", reply.text());
    }
}

#[tokio::test]
async fn every_fault_comes_at_once_in_text_and_in_meta() {
    let session = Session::of(tools![search]).await;
    let reply = session.call("search", json!({"query": 123, "max_count": 1000})).await;
    assert_eq!(
        reply.text(),
        "PARAM_TYPE_MISMATCH: field 'query' expected string, got number(123). Retry with a string value.\n\
         PARAM_OUT_OF_RANGE: field 'max_count' expected 1 to 100, got 1000. Retry with a value from 1 to 100. Or leave it out.\n\
         Stage: validation. The tool did not run.\n\
         There is no result yet. Reply with only a corrected tool call to search that does what the user asked."
    );
    let failure = reply.failure();
    assert_eq!(
        [&failure["code"], &failure["stage"], &failure["retry"]],
        ["PARAM_TYPE_MISMATCH", "validation", "after_fix"]
    );
    assert_eq!(
        failure["faults"][0],
        json!({
            "code": "PARAM_TYPE_MISMATCH", "field": "query",
            "message": "field 'query' expected string, got number(123)", "fix": "Retry with a string value.",
        })
    );
}

#[tokio::test]
async fn applied_defaults_are_named_at_any_depth() {
    let session = Session::of(tools![search]).await;
    let sent = with_query(json!({"exact": true, "span": {"first_page": 1, "last_page": 2}}));
    assert_eq!(
        session.ok("search", sent).await["defaults"],
        json!({"max_count": 10, "span.sort": "recent"})
    );
    let reply = session.ok("search", with_query(json!({"exact": true, "max_count": 1}))).await;
    assert!(reply.get("defaults").is_none());
}

#[tokio::test]
async fn an_error_reply_is_bounded_and_text_cannot_forge_a_line() {
    let session = Session::of(tools![search]).await;
    let forged = format!("\nStage: execution.\u{2028}{}", "x".repeat(100_000));
    let mut sent = with_query(json!({"max_count": forged}));
    let reply = session.call("search", sent.clone()).await;
    assert_eq!(reply.text().lines().count(), 3);
    assert!(reply.text().len() < 400 && !reply.text().contains('\u{2028}'), "{}", reply.text());

    (0..29).for_each(|index| sent[format!("{index}{forged}")] = 1.into());
    let reply = session.call("search", sent).await;
    assert_eq!((faults(&reply).len(), reply.text().lines().count()), (20, 22));
    assert_eq!(reply.text().lines().nth(20), Some("And 10 more faults."));
    assert!(reply.text().len() < 6_000);
}

tool!(
    async fn collect(
        /// Labels.
        #[bounds(
            min_items = 0,
            max_items = 2,
            keys(min_len = 1, max_len = 3),
            each(min = 0.1_f32, max = 1)
        )]
        weights: Option<BTreeMap<String, f32>>,
        /// By number.
        #[bounds(min_items = 0, max_items = 2, keys(min = 1, max = 9))]
        flags: Option<BTreeMap<u8, bool>>,
        /// Ids.
        #[bounds(
            min_items = 0,
            max_items = 3,
            each(min_len = 1, max_len = 9, pattern = "^[a-z]+$")
        )]
        ids: Option<BTreeSet<String>>,
        /// Hosts.
        #[bounds(min_items = 0, max_items = 2, each(max_bytes = 20))]
        hosts: Option<Vec<Ipv4Addr>>,
        /// A pair.
        #[bounds(max_bytes = 20)]
        pair: Option<(u8, String)>,
    ) -> Json<Value> {
        Json(json!([weights.map(|it| it.len()), flags, ids, hosts, pair]))
    }
);

#[tokio::test]
async fn maps_sets_and_serde_types_are_bounded_too() {
    let session = Session::of(tools![collect]).await;
    let sent = json!({"weights": {"a": 0.1}, "flags": {"2": true}, "ids": ["b", "a"], "hosts": ["127.0.0.1"], "pair": "[1,\"x\"]"});
    assert_eq!(
        session.ok("collect", sent).await["value"],
        json!([1, {"2": true}, ["a", "b"], ["127.0.0.1"], [1, "x"]])
    );
    for (sent, expected) in [
        (json!({"weights": {"long": 1}}), "PARAM_OUT_OF_RANGE weights.long"),
        (json!({"weights": {"a": 0.09}}), "PARAM_OUT_OF_RANGE weights.a"),
        (json!({"weights": {"a": 1, "b": 1, "c": 1}}), "PARAM_OUT_OF_RANGE weights"),
        (json!({"flags": {"02": true}}), "PARAM_TYPE_MISMATCH flags.02"),
        (json!({"ids": ["a", "a"]}), "PARAM_INVALID ids[1]"),
        (json!({"ids": ["A"]}), "PARAM_INVALID ids[0]"),
        (json!({"hosts": ["nowhere"]}), "PARAM_INVALID hosts[0]"),
        (json!({"pair": [1, "x".repeat(20)]}), "PARAM_OUT_OF_RANGE pair"),
    ] {
        assert_eq!(faults(&session.call("collect", sent.clone()).await), [expected], "{sent}");
    }
}

tool!(
    async fn anything(
        /// Data.
        #[bounds(max_bytes = 100_000)]
        data: Value,
    ) -> bool {
        data.is_null()
    }
);

#[tokio::test]
async fn the_servers_own_limits_hold_whatever_a_tool_allows() {
    let server =
        server(tools![anything, search]).with_max_argument_bytes(1_000).with_max_argument_depth(4);
    let session = Session::with(server).await;
    session.ok("anything", json!({"data": [[["x".repeat(900)]]]})).await;
    for (tool, sent, limit) in [
        ("anything", json!({"data": "x".repeat(1_000)}), "1000 bytes"),
        ("anything", json!({"data": [[[[1]]]]}), "4 levels"),
        ("search", with_query(json!({"tags": "[[[[[1]]]]]"})), "4 levels"),
    ] {
        let reply = session.call(tool, sent).await;
        assert_eq!(reply.code(), Some("PARAM_OUT_OF_RANGE"));
        assert!(reply.text().contains(limit), "{}", reply.text());
    }
}

#[tokio::test]
async fn the_limit_on_values_holds_on_any_transport_and_in_json_text() {
    let session =
        Session::with(server(tools![anything, search]).with_max_argument_values(50)).await;
    // The arguments' own object, its key and the list are 15.
    session.ok("anything", json!({"data": vec![1; 35]})).await;
    for (tool, sent) in [
        ("anything", json!({"data": vec![1; 36]})),
        ("search", with_query(json!({"tags": json!(vec!["a"; 48]).to_string()}))),
    ] {
        let reply = session.call(tool, sent).await;
        assert_eq!(reply.code(), Some("PARAM_OUT_OF_RANGE"));
        assert!(reply.text().contains("limit of 50 values"), "{}", reply.text());
    }
}

#[tokio::test]
async fn a_higher_limit_on_bytes_raises_that_on_values_unless_it_is_set() {
    tool! { async fn count(#[doc = "Flags."] #[bounds(min_items = 0, max_items = 900_000)] flags: Vec<bool>) -> usize {
        flags.len()
    }}
    let counting = || server(tools![count]);
    for (server, code) in [
        (counting(), Some("PARAM_OUT_OF_RANGE")),
        (counting().with_max_argument_bytes(8 << 20), None),
        (
            counting().with_max_argument_values(99).with_max_argument_bytes(8 << 20),
            Some("PARAM_OUT_OF_RANGE"),
        ),
    ] {
        let session = Session::with(server).await;
        assert_eq!(session.call("count", json!({"flags": vec![true; 250_000]})).await.code(), code);
    }
}

#[tokio::test]
async fn the_servers_limits_hold_also_where_every_bound_is_met() {
    let sent = json!({"query": "語".repeat(200), "span": {"first_page": 1, "last_page": 2}});
    for (server, limit) in [
        (server(tools![search]).with_max_argument_bytes(600), "600 bytes"),
        (server(tools![search]).with_max_argument_depth(1), "1 levels"),
    ] {
        let reply = Session::with(server).await.call("search", sent.clone()).await;
        assert!(reply.text().contains(limit), "{}", reply.text());
    }
}

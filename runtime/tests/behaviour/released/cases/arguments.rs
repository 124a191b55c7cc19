//! Faults, repairs and defaults.

use std::collections::{BTreeMap, BTreeSet};
use std::net::Ipv4Addr;

use failure_first::prelude::*;
use serde_json::{Value, json};

use super::{filler, server};
use crate::released::client::Client;
use crate::released::recording::Recording;

#[derive(Debug, ToolInput)]
#[serde(rename_all = "snake_case")]
enum Order {
    /// The latest first.
    Newest,
    /// The best first.
    BestMatch,
}

#[derive(Debug, ToolInput)]
#[expect(dead_code, reason = "the tool shows it with `Debug`")]
struct Range {
    /// The first.
    #[bounds(min = 0, max = 100, default = 0)]
    from: u8,
    /// The last.
    #[bounds(min = 0, max = 100)]
    to: u8,
}

#[derive(Debug, ToolInput)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[expect(dead_code, reason = "the tool shows it with `Debug`")]
enum Filter {
    /// Matches a label.
    Has {
        /// The label.
        #[bounds(min_len = 1, max_len = 9)]
        label: String,
    },
    /// Matches if every filter does.
    AllOf {
        /// The filters.
        #[bounds(min_items = 1, max_items = 3)]
        filters: Vec<Filter>,
    },
}

#[derive(Debug, ToolInput)]
#[serde(rename_all = "snake_case")]
#[expect(dead_code, reason = "the tool shows it with `Debug`")]
enum Owner {
    /// Nobody.
    Nobody,
    /// A user, by number.
    User(#[bounds(min = 1, max = u64::MAX)] u64),
}

pub struct Arguments;

#[toolbox]
impl Arguments {
    /// Searches, and says what it was asked.
    ///
    /// This is a second paragraph.
    #[failure_first_tool(
        effect(read_only),
        timeout(cancel, after = "1500ms"),
        truncate(max_bytes = 2_000),
        name = "search",
        title = "Search",
        returns = "The arguments as they were read.",
        next = "Call `select` with what you find."
    )]
    async fn find(
        /// Words to look for.
        #[bounds(min_len = 1, max_len = 20, example = "retry")]
        query: &str,
        /// How many to find.
        #[bounds(min = 1, max = 50, default = 10)]
        max_count: u32,
        /// Which come first.
        #[bounds(default = Order::Newest)]
        order: Order,
        /// Whether case matters.
        exact: Option<bool>,
        /// Where to look.
        range: Option<Range>,
        /// Which to look at.
        #[bounds(min_items = 1, max_items = 30, each(min = 1, max = 100))]
        ids: Option<Vec<u8>>,
    ) -> String {
        format!("{query} {max_count} {order:?} {exact:?} {range:?} {ids:?}")
    }

    /// Selects, and says what it was asked.
    #[failure_first_tool(
        effect(read_only),
        timeout(cancel, after = "2s"),
        truncate(max_bytes = 2_000)
    )]
    async fn select(
        /// What must match.
        filter: Option<Filter>,
        /// Whose they are.
        owner: Option<Owner>,
        /// Their tags.
        #[bounds(min_items = 0, max_items = 3, each(min_len = 1, max_len = 3_000))]
        tags: Option<BTreeSet<String>>,
        /// The weight of each word.
        #[bounds(
            min_items = 0,
            max_items = 2,
            keys(min_len = 1, max_len = 5, pattern = "^[a-z]+$"),
            each(min = 0, max = 0.5)
        )]
        weights: Option<BTreeMap<String, f64>>,
        /// Where they came from.
        #[bounds(max_bytes = 20)]
        address: Option<Ipv4Addr>,
        /// A token.
        #[bounds(min_len = 8, max_len = 20, pattern = "^tok", secret)]
        token: Option<String>,
    ) -> String {
        drop(token);
        format!("{filter:?} {owner:?} {tags:?} {weights:?} {address:?}")
    }

    /// Counts ranges, in a small reply.
    #[failure_first_tool(
        effect(read_only),
        timeout(cancel, after = "2s"),
        truncate(max_bytes = 512)
    )]
    async fn count_ranges(
        /// The ranges.
        #[bounds(min_items = 0, max_items = 40)]
        ranges: Vec<Range>,
        /// A token.
        #[bounds(min_len = 1, max_len = 20, default = "opensesame", secret)]
        token: String,
    ) -> usize {
        drop(token);
        ranges.len()
    }

    /// Repairs nothing.
    #[failure_first_tool(
        effect(read_only),
        timeout(cancel, after = "2s"),
        truncate(max_bytes = 512),
        strict
    )]
    async fn pedantic(
        /// A number.
        #[bounds(min = -9, max = 9, default = 1)]
        number: i8,
    ) -> i8 {
        number
    }
}

pub async fn record(recording: &Recording) {
    let server = server(Arguments::tools(Arguments)).with_ignored_keys(["trace"]);
    let mut client = Client::new(recording, server.clone()).await;
    repairs(recording, &mut client).await;
    faults(recording, &mut client).await;

    let server = server.with_max_argument_bytes(100).with_max_argument_depth(3);
    let mut client = Client::new(recording, server).await;
    recording.case("past the server's limit of size");
    client.call("select", json!({"tags": [filler(120)]})).await;
    recording.case("past the server's limit of depth");
    let filter = json!({"kind": "all_of", "filters": [{"kind": "all_of", "filters": []}]});
    client.call("select", json!({"filter": filter})).await;
}

async fn repairs(recording: &Recording, client: &mut Client<'_>) {
    recording.case("defaults, at any depth");
    client.call("search", json!({"query": "a", "range": {"to": 5}})).await;
    recording.case("no defaults and no repairs");
    client.call("search", json!({"query": "a", "max_count": 5, "order": "best_match"})).await;
    recording.case("text read as a number, a boolean, a list and an object");
    let quoted = json!({
        "query": "a", "max_count": "5", "exact": "true", "ids": "[1]", "range": r#"{"to": 5}"#,
    });
    client.call("search", quoted).await;
    recording.case("empty text read as left out");
    client.call("search", json!({"query": "a", "exact": "", "range": "null"})).await;
    recording.case("a key and a value in another spelling");
    client.call("search", json!({"query": "a", "maxCount": 5, "order": "BestMatch"})).await;
    recording.case("a wrapper");
    client.call("search", json!({"params": {"query": "a"}})).await;
    recording.case("what is taken without a word");
    let silent = json!({
        "query": "a", "max_count": 5.0, "order": null, "toolCallId": "1", "trace": "2",
    });
    client.call("search", silent).await;
    recording.case("every kind of type");
    let kinds = json!({
        "filter": {"kind": "all_of", "filters": [{"kind": "has", "label": "bug"}]},
        "owner": {"user": "9007199254740993"},
        "tags": ["b", "a"],
        "weights": {"bug": 0.25},
        "address": "192.0.2.1",
        "token": "tok-opensesame",
    });
    client.call("select", kinds).await;
    recording.case("a secret default");
    client.call("count_ranges", json!({"ranges": []})).await;
    recording.case("more defaults than fit");
    client.call("count_ranges", json!({"ranges": vec![json!({"to": 1}); 12]})).await;
    recording.case("more repairs than fit");
    let ranges = vec![json!({"from": 0, "to": "1"}); 30];
    client.call("count_ranges", json!({"ranges": ranges, "token": "t"})).await;
    recording.case("more defaults and more repairs than fit");
    client.call("count_ranges", json!({"ranges": vec![json!({"to": "1"}); 12]})).await;
    recording.case("a strict tool");
    client.call("pedantic", json!({"number": 5.0})).await;
    client.call("pedantic", json!({"number": "5", "toolCallId": "1"})).await;
    client.call("pedantic", json!({"number": null})).await;
}

async fn faults(recording: &Recording, client: &mut Client<'_>) {
    recording.case("missing");
    client.call("search", json!({"range": {}})).await;
    client.call("count_ranges", json!({})).await;
    client.call("select", json!({"filter": {}})).await;
    recording.case("of the wrong type");
    let mistyped = json!({
        "query": 123, "max_count": 1.5, "order": [], "exact": "yes", "range": true, "ids": {},
    });
    client.call("search", mistyped).await;
    recording.case("out of range");
    client.call("search", json!({"query": "", "max_count": 51, "ids": [1, 0]})).await;
    client.call("search", json!({"query": filler(21), "ids": []})).await;
    client.call("select", json!({"weights": {"a": 0.75}, "address": filler(30)})).await;
    client.call("select", json!({"weights": {"a": 0, "b": 0, "c": 0}})).await;
    recording.case("unknown");
    client.call("search", json!({"query": "a", "max_cuont": 1, "colour": 2})).await;
    recording.case("twice");
    client.call("search", json!({"query": "a", "max_count": 1, "maxCount": 2})).await;
    recording.case("invalid");
    client.call("search", json!({"query": "a", "order": "oldest"})).await;
    let invalid = json!({
        "filter": {"kind": "none_of"},
        "owner": "group",
        "tags": ["a", "a"],
        "weights": {"A": 0},
        "address": "here",
    });
    client.call("select", invalid).await;
    recording.case("an integer that a float cannot hold");
    client.call("select", json!({"owner": {"user": 1e19}})).await;
    recording.case("a long echo");
    client.call("search", json!({"query": "a", "exact": format!("one\ntwo {}", filler(80))})).await;
    recording.case("a secret is not echoed");
    client.call("select", json!({"token": "opensesame"})).await;
    client.call("select", json!({"token": 1234})).await;
    recording.case("more faults than are shown");
    client.call("search", json!({"query": "a", "ids": vec![Value::from(0); 23]})).await;
}

use std::collections::{BTreeMap, HashMap};
use std::net::IpAddr;
use std::path::Path;

use failure_first::prelude::*;
use serde_json::json;

use super::{answer, out_of_range};

type Query = String;
type Maybe<T> = Option<Box<T>>;

#[derive(ToolInput)]
struct Id(#[bounds(min = 1, max = 9)] u8);

#[derive(ToolInput)]
struct Tree {
    /// A value.
    #[bounds(min_len = 1, max_len = 2)]
    label: String,
    /// A value.
    #[bounds(min_items = 0, max_items = 2, default = [])]
    children: Vec<Self>,
}

impl Tree {
    fn labels(&self) -> String {
        self.children.iter().fold(self.label.clone(), |all, child| all + &child.labels())
    }
}

#[tokio::test]
async fn bounds_hold_through_aliases_wrappers_and_newtypes() {
    /// Joins its arguments.
    #[failure_first_tool(
        effect(read_only),
        timeout(cancel, after = "1m"),
        truncate(max_bytes = 512)
    )]
    async fn join(
        /// A value.
        #[bounds(min_len = 1, max_len = 2)]
        query: Query,
        /// A value.
        #[bounds(
            min_items = 0,
            max_items = 1,
            each(min_items = 0, max_items = 2, each(min = 0, max = 5))
        )]
        rows: Maybe<Vec<Vec<Maybe<u8>>>>,
        /// A value.
        #[bounds(min_items = 0, max_items = 2, keys(min_len = 1, max_len = 1))]
        ids: BTreeMap<String, Id>,
        /// A value.
        tree: Tree,
    ) -> String {
        format!("{query} {rows:?} {} {}", ids["k"].0, tree.labels())
    }
    let tree = |label| json!({"label": "a", "children": [{"label": label}]});
    let fitting = json!({"query": "ab", "rows": [[5]], "ids": {"k": 9}, "tree": tree("b")});
    assert_eq!(answer(tools![join], fitting).await, "ab Some([[Some(5)]]) 9 ab");

    let ids = json!({"k": 10, "kk": 1});
    let beyond = json!({"query": "abc", "rows": [[6]], "ids": ids, "tree": tree("bbb")});
    let fields = ["query", "rows[0][0]", "ids.k", "ids.kk", "tree.children[0].label"];
    assert_eq!(out_of_range(tools![join], beyond).await, fields);
}

#[tokio::test]
async fn parameters_can_borrow() {
    /// Joins its arguments.
    #[failure_first_tool(
        effect(read_only),
        timeout(cancel, after = "1m"),
        truncate(max_bytes = 512)
    )]
    async fn join<'a>(
        /// A value.
        #[bounds(min_len = 1, max_len = 2)]
        text: &'a str,
        /// A value.
        #[bounds(min_items = 0, max_items = 2, each(min = 0, max = 9))]
        numbers: &'a [u8],
        /// A value.
        #[bounds(min_len = 1, max_len = 9)]
        path: Option<&Path>,
        /// A value.
        id: &Id,
        context: &Context,
    ) -> String {
        format!("{text} {numbers:?} {path:?} {} {}", id.0, context.is_cancelled())
    }
    let arguments = json!({"text": "a", "numbers": [1, 2], "path": "p", "id": 3});
    assert_eq!(answer(tools![join], arguments).await, r#"a [1, 2] Some("p") 3 false"#);
    let beyond = json!({"text": "abc", "numbers": [10], "id": 3});
    assert_eq!(out_of_range(tools![join], beyond).await, ["text", "numbers[0]"]);
}

#[tokio::test]
async fn text_that_is_returned_can_borrow() {
    /// Trims text.
    #[failure_first_tool(
        effect(read_only),
        timeout(cancel, after = "1m"),
        truncate(max_bytes = 512)
    )]
    async fn trim(
        /// A value.
        #[bounds(min_len = 1, max_len = 9)]
        text: &str,
    ) -> Result<&str, Failure> {
        Ok(text.trim())
    }
    assert_eq!(answer(tools![trim], json!({"text": " a "})).await, "a");
}

#[tokio::test]
async fn raw_identifiers_lose_their_prefix_and_bindings_can_be_mut() {
    /// Adds a mark.
    #[failure_first_tool(
        effect(read_only),
        timeout(cancel, after = "1m"),
        truncate(max_bytes = 512)
    )]
    async fn r#match(
        /// A value.
        #[bounds(min_len = 1, max_len = 9)]
        mut r#type: String,
    ) -> String {
        r#type.push('!');
        r#type
    }
    assert!(tools![r#match].names().eq(["match"]));
    assert_eq!(answer(tools![r#match], json!({"type": "a"})).await, "a!");
    assert_eq!(r#match("b".into()).await, "b!");
}

#[tokio::test]
async fn types_that_only_serde_knows_are_bounded_by_size() {
    /// Counts.
    #[failure_first_tool(
        effect(read_only),
        timeout(cancel, after = "1m"),
        truncate(max_bytes = 512)
    )]
    async fn count(
        /// A value.
        #[bounds(min_items = 0, max_items = 2, each(max_bytes = 7))]
        pairs: Vec<(u8, String)>,
        /// A value.
        #[bounds(min_items = 0, max_items = 2, keys(max_bytes = 9))]
        hosts: HashMap<IpAddr, Id>,
    ) -> usize {
        pairs.len() + hosts.len()
    }
    let arguments = |text| json!({"pairs": [[1, text]], "hosts": {"::1": 1}});
    assert_eq!(answer(tools![count], arguments("a")).await, 2);
    assert_eq!(out_of_range(tools![count], arguments("ab")).await, ["pairs[0]"]);
}

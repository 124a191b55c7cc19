//! `#[derive(ToolInput)]` reads what serde would.

use failure_first::prelude::*;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::session::{Session, faults};
use crate::tool;

#[derive(ToolInput, Serialize, Deserialize)]
struct Name(#[bounds(min_len = 1, max_len = 5)] String);

#[derive(ToolInput, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Node {
    /// Its name.
    node_name: Name,
    /// Its children.
    #[serde(rename = "kids")]
    #[bounds(min_items = 0, max_items = 2)]
    children: Vec<Node>,
}

#[derive(ToolInput, Serialize, Deserialize)]
#[serde(tag = "op", rename_all = "SCREAMING-KEBAB-CASE", rename_all_fields = "PascalCase")]
enum Tagged {
    StopNow,
    MoveBy {
        /// Steps.
        #[bounds(min = -3, max = 3)]
        step_count: i8,
    },
    Graft(Node),
}

#[derive(ToolInput, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Filter {
    All,
    Named(Name),
    Not(Box<Filter>),
    Deeper {
        /// Than this.
        #[bounds(min = 0, max = 9)]
        than: u8,
    },
}

tool!(
    async fn apply(
        /// An operation.
        operation: Option<Tagged>,
        /// A filter.
        filter: Option<Filter>,
    ) -> Json<Value> {
        Json(json!({"operation": operation, "filter": filter}))
    }
);

#[tokio::test]
async fn what_serde_writes_is_read_back_unchanged() {
    let session = Session::of(tools![apply]).await;
    let schema = session.listed("apply").await["inputSchema"].clone();
    let leaf = || Node { node_name: Name("leaf".into()), children: Vec::new() };
    let tree = Node { node_name: Name("root".into()), children: vec![leaf(), leaf()] };
    for (operation, filter) in [
        (Tagged::StopNow, Filter::All),
        (Tagged::MoveBy { step_count: -3 }, Filter::Named(Name("a".into()))),
        (Tagged::Graft(tree), Filter::Not(Box::new(Filter::Deeper { than: 9 }))),
        (Tagged::StopNow, Filter::Not(Box::new(Filter::All))),
    ] {
        let sent = json!({"operation": operation, "filter": filter});
        assert!(jsonschema::is_valid(&schema, &sent), "{sent}");
        assert_eq!(
            session.ok("apply", sent.clone()).await,
            json!({"complete": true, "value": sent})
        );
    }
}

#[tokio::test]
async fn a_fault_inside_names_its_path() {
    let session = Session::of(tools![apply]).await;
    let bad_kid =
        json!({"op": "GRAFT", "nodeName": "a", "kids": [{"nodeName": "too long", "kids": []}]});
    for (sent, expected, mention) in [
        (json!({"operation": {}}), "PARAM_MISSING operation.op", "STOP-NOW, MOVE-BY, GRAFT"),
        (
            json!({"operation": {"op": "JUMP"}}),
            "PARAM_INVALID operation.op",
            "STOP-NOW, MOVE-BY, GRAFT",
        ),
        (
            json!({"operation": {"op": "STOP-NOW", "hard": 1}}),
            "PARAM_UNKNOWN operation.hard",
            "without it",
        ),
        (
            json!({"operation": {"op": "MOVE-BY", "StepCount": 4}}),
            "PARAM_OUT_OF_RANGE operation.StepCount",
            "-3 to 3",
        ),
        (
            json!({"operation": bad_kid}),
            "PARAM_OUT_OF_RANGE operation.kids[0].nodeName",
            "1 to 5 characters",
        ),
        (json!({"filter": "named"}), "PARAM_INVALID filter", "\"all\", {\"named\": ...}"),
        (
            json!({"filter": {"not": {"deeper": {}}}}),
            "PARAM_MISSING filter.not.deeper.than",
            "0 to 9",
        ),
    ] {
        let reply = session.call("apply", sent.clone()).await;
        assert_eq!(faults(&reply), [expected], "{sent}");
        assert!(reply.text().contains(mention), "{}", reply.text());
    }
}

#[derive(ToolInput)]
struct Endless(Option<Box<Endless>>);

tool!(
    async fn unwind(
        /// Nothing, in the end.
        endless: Endless,
    ) -> bool {
        endless.0.is_some()
    }
);

#[tokio::test]
async fn recursion_ends_at_the_depth_limit() {
    let session = Session::of(tools![apply, unwind]).await;
    let deep = (0..40).fold(json!("all"), |inner, _| json!({"not": inner}));
    for (tool, sent) in [("apply", json!({"filter": deep})), ("unwind", json!({"endless": 1}))] {
        let reply = session.call(tool, sent).await;
        assert!(reply.text().contains("limit of 32 levels"), "{}", reply.text());
    }
}

//! Enums that are untagged, or have their content beside their tag.

use failure_first::prelude::*;
use serde::Serialize;
use serde_json::{Value, json};

use crate::session::{Session, faults};
use crate::tool;

#[derive(ToolInput, Serialize)]
#[serde(untagged)]
#[tool_input(text(min_len = 1, max_len = 5))]
enum Target {
    Number(#[bounds(min = 1, max = 99)] u8),
    Name(String),
    Names(#[bounds(min_items = 1, max_items = 2)] Vec<String>),
    Span {
        /// The first.
        #[bounds(min = 1, max = 9)]
        first: u8,
        /// The last.
        #[bounds(min = 1, max = 9)]
        last: u8,
    },
    Near {
        /// The middle.
        #[bounds(min = 1, max = 9)]
        centre: u8,
    },
}

#[derive(ToolInput, Serialize)]
#[serde(tag = "op", content = "with", rename_all = "lowercase")]
enum Step {
    Stop,
    Go(#[bounds(min = 1, max = 9)] u8),
    Turn {
        /// Which way.
        left: bool,
    },
}

tool!(
    async fn aim(
        /// What to aim at.
        target: Option<Target>,
        /// What to do.
        step: Option<Step>,
    ) -> Json<Value> {
        Json(target.map_or(json!(step), |target| json!(target)))
    }
);

#[tokio::test]
async fn the_variant_that_needs_no_repair_wins_and_else_the_only_one_that_can_be_repaired() {
    let session = Session::of(tools![aim]).await;
    for sent in [json!(5), json!("5"), json!("None"), json!(["a"]), json!({"centre": 2})] {
        let reply = session.ok("aim", json!({"target": sent})).await;
        assert_eq!(reply, json!({"complete": true, "value": sent}));
    }
    let reply = session.ok("aim", json!({"target": {"First": 1, "last": "2"}})).await;
    assert_eq!(reply["value"], json!({"first": 1, "last": 2}));
    assert_eq!(reply["repaired"].as_array().unwrap().len(), 2);
}

#[tokio::test]
async fn a_fault_is_that_of_the_nearest_variant_or_lists_them_all() {
    let session = Session::of(tools![aim]).await;
    for (sent, expected, mention) in [
        (json!(100), "PARAM_OUT_OF_RANGE target", "1 to 99"),
        (json!("toolong"), "PARAM_OUT_OF_RANGE target", "1 to 5 characters"),
        (json!({"first": 1}), "PARAM_MISSING target.last", "an integer"),
        (json!({"first": 1, "last": 10}), "PARAM_OUT_OF_RANGE target.last", "1 to 9"),
        (
            json!(true),
            "PARAM_INVALID target",
            "; or an object with first, last; or an object with centre",
        ),
    ] {
        let reply = session.call("aim", json!({"target": sent})).await;
        assert_eq!(faults(&reply), [expected], "{sent}");
        assert!(reply.text().contains(mention), "{}", reply.text());
    }
}

#[tokio::test]
async fn content_stands_beside_its_tag() {
    let session = Session::of(tools![aim]).await;
    for sent in [
        json!({"op": "stop"}),
        json!({"op": "go", "with": 3}),
        json!({"op": "turn", "with": {"left": true}}),
    ] {
        assert_eq!(session.ok("aim", json!({"step": sent})).await["value"], sent);
    }
    for (sent, expected) in [
        (json!({"op": "go"}), &["PARAM_MISSING step.with"][..]),
        (json!({"op": "go", "with": 10}), &["PARAM_OUT_OF_RANGE step.with"]),
        (json!({"op": "stop", "with": 1}), &["PARAM_UNKNOWN step.with"]),
        (json!({"op": "turn", "with": {}}), &["PARAM_MISSING step.with.left"]),
        (
            json!({"op": "turn", "left": true}),
            &["PARAM_UNKNOWN step.left", "PARAM_MISSING step.with"],
        ),
    ] {
        assert_eq!(faults(&session.call("aim", json!({"step": sent})).await), expected, "{sent}");
    }
}

/// Only its last field tells the first two variants apart, so each level doubles the work.
#[derive(ToolInput)]
#[serde(untagged)]
#[expect(dead_code)]
enum Chain {
    Flag {
        /// The rest.
        inner: Option<Box<Chain>>,
        /// A mark.
        mark: bool,
    },
    Count {
        /// The rest.
        inner: Option<Box<Chain>>,
        /// A mark.
        #[bounds(min = 0, max = 9)]
        mark: u8,
    },
    List(#[bounds(min_items = 0, max_items = 2)] Vec<Chain>),
}

tool!(
    async fn follow(
        /// A chain.
        _chain: Chain,
    ) {
    }
);

#[tokio::test]
async fn a_value_is_not_tried_as_a_list_of_itself() {
    let session = Session::of(tools![follow]).await;
    let reply = session.ok("follow", json!({"_chain": {"mark": "1"}})).await;
    assert_eq!(reply["repaired"], json!(["'_chain.mark' was text, read as a number."]));
    let reply = session.call("follow", json!({"_chain": 5})).await;
    assert_eq!(faults(&reply), ["PARAM_INVALID _chain"]);
}

#[tokio::test]
async fn variants_that_hold_each_other_are_not_tried_without_end() {
    let session = Session::of(tools![follow]).await;
    let chain = |levels| (0..levels).fold(json!([]), |inner, _| json!({"inner": inner, "mark": 1}));
    session.ok("follow", json!({"_chain": chain(6)})).await;
    let lists = (0..30).fold(json!([]), |inner, _| json!([inner]));
    session.ok("follow", json!({"_chain": lists})).await;

    let reply = session.call("follow", json!({"_chain": chain(30)})).await;
    assert_eq!(faults(&reply), ["PARAM_OUT_OF_RANGE _chain"]);
    assert!(reply.text().contains("too many ways"), "{}", reply.text());
}

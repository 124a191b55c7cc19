//! What models send for lists, for optionals, and for types that only serde knows.

use std::net::Ipv4Addr;

use failure_first::prelude::*;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::session::{Session, faults, server};
use crate::tool;

#[derive(ToolInput, Serialize)]
struct Place {
    /// A shelf.
    #[bounds(min = 1, max = 99)]
    shelf: Option<u32>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Cover {
    /// Stiff.
    HardBack,
    None,
}

/// As a date library has it.
#[derive(Serialize, Deserialize)]
#[serde(try_from = "String")]
struct Moment(String);

impl TryFrom<String> for Moment {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        if text.ends_with('Z') { Ok(Self(text)) } else { Err("premature end of input") }
    }
}

impl JsonSchema for Moment {
    fn schema_name() -> std::borrow::Cow<'static, str> {
        "Moment".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({"type": "string", "format": "date-time"})
    }
}

#[derive(ToolInput, Serialize)]
#[tool_input(text(min_len = 1, max_len = 20))]
struct Books {
    /// A title.
    title: Option<String>,
    /// An id.
    #[bounds(or_integer, pattern = "^[0-9a-f]+$")]
    id: Option<String>,
    /// How many.
    #[bounds(min = 1, max = 100, default = 10)]
    most: u32,
    /// Tags.
    #[bounds(min_items = 1, max_items = 5)]
    tags: Option<Vec<String>>,
    /// Years.
    #[bounds(min_items = 0, max_items = 5, each(min = 0, max = 3000))]
    years: Option<Vec<u16>>,
    /// Places.
    #[bounds(min_items = 0, max_items = 5)]
    places: Option<Vec<Place>>,
    /// A cover.
    #[bounds(max_bytes = 100)]
    cover: Option<Cover>,
    /// A time.
    #[bounds(max_bytes = 64)]
    since: Option<Moment>,
    /// Anything.
    #[bounds(max_bytes = 500)]
    extra: Option<Value>,
}

struct Library;

#[toolbox(timeout(cancel, after = "30s"), truncate(max_bytes = 8_000, max_items = 5))]
impl Library {
    /// Finds books.
    #[failure_first_tool(effect(read_only))]
    async fn find(#[serde(flatten)] books: Books) -> Vec<Value> {
        vec![json!(books)]
    }

    /// Burns books.
    #[failure_first_tool(effect(destructive))]
    async fn burn(#[serde(flatten)] books: Books) -> Vec<Value> {
        vec![json!(books)]
    }

    /// Finds books, and repairs nothing.
    #[failure_first_tool(effect(read_only), strict)]
    async fn find_strictly(#[serde(flatten)] books: Books) -> Vec<Value> {
        vec![json!(books)]
    }

    /// Changes a book.
    #[failure_first_tool(effect(destructive), strict)]
    async fn change(
        /// Its shelf.
        #[bounds(min = 1, max = 99)]
        shelf: Option<Option<u8>>,
        /// Its host.
        #[bounds(max_bytes = 20)]
        host: Option<Option<Ipv4Addr>>,
    ) -> String {
        format!("{shelf:?} {host:?}")
    }

    /// Takes nothing.
    #[failure_first_tool(effect(destructive))]
    async fn close(_context: Context) {}
}

async fn library() -> Session {
    Session::of(Library::tools(Library)).await
}

#[tokio::test]
async fn a_slip_with_one_reading_is_repaired_unless_the_tool_is_strict() {
    let session = library().await;
    for (name, sent, expected) in [
        ("tags", json!("fragile"), json!(["fragile"])),
        ("tags", json!("['x', \"it's\"]"), json!(["x", "it's"])),
        ("tags", json!("None"), json!(null)),
        ("years", json!(1984), json!([1984])),
        ("years", json!("1984"), json!([1984])),
        ("places", json!({"shelf": 1}), json!([{"shelf": 1}])),
        ("places", json!("[{'shelf': None}]"), json!([{"shelf": null}])),
        ("places", json!([{"shelf": "None"}]), json!([{"shelf": null}])),
        ("id", json!(9_007_199_254_740_992_u64), json!("9007199254740992")),
        ("cover", json!("HardBack"), json!("hard_back")),
        ("cover", json!("None"), json!("none")),
        ("cover", json!(""), json!(null)),
        ("since", json!("None"), json!(null)),
    ] {
        let sent = json!({name: sent});
        for tool in ["find", "burn"] {
            let reply = session.ok(tool, sent.clone()).await;
            assert_eq!(reply["items"][0][name], expected, "{sent}");
            assert!(reply["repaired"][0].is_string(), "{sent}");
        }
        assert!(session.call("find_strictly", sent.clone()).await.is_error(), "{sent}");
    }
}

#[tokio::test]
async fn what_has_two_readings_or_none_is_refused() {
    let session = library().await;
    for (name, sent, code, mention) in [
        ("tags", json!("x,y"), "PARAM_TYPE_MISMATCH", "an array"),
        ("tags", json!("--all --force"), "PARAM_TYPE_MISMATCH", "an array"),
        ("tags", json!("[x]"), "PARAM_TYPE_MISMATCH", "an array"),
        ("tags", json!(5), "PARAM_TYPE_MISMATCH", "an array"),
        ("id", json!(9_007_199_254_740_993_u64), "PARAM_TYPE_MISMATCH", "a string"),
        ("id", json!(1e3), "PARAM_TYPE_MISMATCH", "a string"),
        ("id", json!(-1), "PARAM_INVALID", "matching"),
        ("title", json!(5), "PARAM_TYPE_MISMATCH", "Or leave it out."),
        ("title", json!(["a", "b"]), "PARAM_TYPE_MISMATCH", "a call for each"),
        ("cover", json!("soft"), "PARAM_INVALID", "one of: none, hard_back."),
        ("since", json!("2027-03-04T09:30:00"), "PARAM_INVALID", "like \"2027-03-04T09:30:00Z\""),
        ("since", json!("x".repeat(99)), "PARAM_OUT_OF_RANGE", "like \"2027-03-04T09:30:00Z\""),
    ] {
        let reply = session.call("find", json!({name: sent})).await;
        assert_eq!(faults(&reply), [format!("{code} {name}")], "{sent}");
        assert!(
            reply.text().contains(mention) && !reply.text().contains("bytes"),
            "{}",
            reply.text()
        );
    }
    let reply = session.ok("find", json!({"title": "None", "extra": "[1]"})).await;
    assert_eq!([&reply["items"][0]["title"], &reply["items"][0]["extra"]], ["None", "[1]"]);
}

#[tokio::test]
async fn a_zero_that_is_out_of_bounds_is_left_out_only_by_a_tool_that_reads() {
    let session = library().await;
    let zeros = json!({"title": "", "most": 0, "tags": [], "places": [{"shelf": 0}], "limit": 0});
    let reply = session.ok("find", zeros.clone()).await;
    let books = &reply["items"][0];
    assert_eq!([&books["title"], &books["tags"], &books["places"][0]["shelf"]], [&Value::Null; 3]);
    assert_eq!(reply["defaults"], json!({"most": 10, "limit": 5}));
    assert_eq!(reply["repaired"].as_array().unwrap().len(), 5);

    let refused = ["title", "most", "tags", "places[0].shelf", "limit"]
        .map(|path| format!("PARAM_OUT_OF_RANGE {path}"));
    let reply = session.call("burn", zeros.clone()).await;
    assert_eq!(faults(&reply), refused);
    assert!(reply.text().contains("If you did not mean to set it, leave it out."));
    assert_eq!(faults(&session.call("find_strictly", zeros).await), refused);
}

#[tokio::test]
async fn in_a_call_that_fails_anyway_a_zero_is_named_with_the_other_faults() {
    let reply = library().await.call("find", json!({"title": 1, "most": 0})).await;
    assert_eq!(faults(&reply), ["PARAM_TYPE_MISMATCH title", "PARAM_OUT_OF_RANGE most"]);
}

#[tokio::test]
async fn null_clears_a_field_that_can_be_cleared() {
    let session = library().await;
    for (sent, expected) in [
        (json!({}), "None None"),
        (json!({"shelf": null, "host": null}), "Some(None) Some(None)"),
        (json!({"shelf": 1, "host": "192.0.2.1"}), "Some(Some(1)) Some(Some(192.0.2.1))"),
    ] {
        assert_eq!(session.ok("change", sent).await["text"], expected);
    }
    let expected = json!({
        "anyOf": [{"type": "integer", "minimum": 1, "maximum": 99}, {"type": "null"}],
        "description": "Its shelf. (null clears it)",
    });
    assert_eq!(session.listed("change").await["inputSchema"]["properties"]["shelf"], expected);
}

#[tokio::test]
async fn a_type_that_only_serde_knows_is_listed_by_what_it_is() {
    let listed = library().await.listed("find").await;
    let properties = &listed["inputSchema"]["properties"];
    let expected = "A time. (a date and time with its zone, like \"2027-03-04T09:30:00Z\")";
    assert_eq!(properties["since"]["description"], expected);
    assert_eq!(properties["cover"]["description"], "A cover.\nhard_back: Stiff.");
    let types = properties["extra"]["anyOf"].as_array().unwrap().iter().map(|form| &form["type"]);
    assert_eq!(types.collect::<Vec<_>>(), ["object", "array", "string", "number", "boolean"]);
}

#[tokio::test]
async fn only_a_dummy_key_is_dropped_for_a_tool_without_parameters() {
    let session = library().await;
    assert_eq!(session.ok("close", json!({"_placeholder": true})).await.get("repaired"), None);
    assert_eq!(faults(&session.call("close", json!({"id": 5})).await), ["PARAM_UNKNOWN id"]);
    let reply = session.call("find", json!({"_placeholder": true})).await;
    assert_eq!(faults(&reply), ["PARAM_UNKNOWN _placeholder"]);
}

tool!(
    async fn too_tight(
        /// Times.
        #[bounds(min_items = 0, max_items = 2, each(max_bytes = 21))]
        times: Vec<Moment>,
    ) -> usize {
        times.len()
    }
);

#[test]
fn a_bound_that_no_valid_value_could_meet_does_not_start() {
    let error = server(tools![too_tight]).check().unwrap_err().to_string();
    assert!(error.contains("every value of `times`: the shortest takes 22 bytes"), "{error}");
}

//! Argument structs with the serde and schemars attributes that their authors gave them for rmcp.

use std::collections::BTreeMap;
use std::marker::PhantomData;

use failure_first::prelude::*;
use failure_first::testing::check_boundaries;
use rmcp::handler::server::wrapper::Parameters;
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::{Value, json};

use crate::session::{Session, faults, server};
use crate::tool;

#[derive(ToolInput, Serialize, Deserialize, JsonSchema)]
#[tool_input(text(min_len = 1, max_len = 40))]
struct Repo {
    /// Who has it.
    #[serde(alias = "org")]
    owner: String,
    /// Its name.
    repo_name: String,
}

#[derive(ToolInput, Serialize, Deserialize, JsonSchema, Default)]
#[serde(rename_all = "lowercase")]
enum State {
    #[default]
    #[serde(alias = "active")]
    Open,
    Closed,
    #[serde(skip_deserializing)]
    #[expect(dead_code)]
    Deleted,
}

#[derive(ToolInput, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[tool_input(text(min_len = 1, max_len = 200))]
struct Search {
    #[serde(flatten)]
    repo: Repo,
    /// Words to look for.
    #[serde(alias = "q")]
    query: String,
    /// For Rust programmers.
    #[schemars(description = "How many days back.", range(min = 1, max = 90))]
    #[serde(default = "a_week")]
    days_back: u8,
    /// Which ones.
    #[serde(default)]
    state: State,
    /// Labels.
    #[schemars(length(max = 3), inner(length(max = 5), regex(pattern = "^[a-z]+$")))]
    #[bounds(min_items = 0)]
    #[serde(default)]
    labels: Vec<String>,
    /// Empty for anybody.
    #[serde(default)]
    author: String,
    #[serde(skip, default = "a_week")]
    retries: u8,
}

fn a_week() -> u8 {
    7
}

struct Tracker;

#[toolbox(
    timeout(cancel, after = "30s"),
    truncate(max_bytes = 8_000),
    rename_all = "camelCase",
    text(min_len = 1, max_len = 9)
)]
impl Tracker {
    /// Finds issues.
    #[failure_first_tool(effect(read_only))]
    async fn search(&self, Parameters(search): Parameters<Search>) -> Json<(u8, Search)> {
        Json((search.retries, search))
    }

    /// Closes an issue.
    #[failure_first_tool(effect(destructive), text(max_len = 20))]
    async fn close(
        #[serde(flatten)] repo: &Repo,
        /// Its number.
        #[bounds(min = 1, max = 1_000)]
        issue_number: u32,
        /// Why.
        #[serde(rename = "type", alias = "kind")]
        reason: Option<String>,
    ) -> Json<Value> {
        Json(json!([repo.owner, issue_number, reason]))
    }

    /// Lists pages of its own.
    #[failure_first_tool(effect(read_only), truncate(max_items = 3, paging = none), rename_all = "snake_case")]
    async fn count(Parameters(Range { offset, limit }): Parameters<Range>) -> Vec<u8> {
        (offset..).take(limit).collect()
    }
}

#[derive(ToolInput)]
struct Range {
    /// Where to start.
    #[schemars(range(min = 0, max = 100))]
    offset: u8,
    /// How many.
    #[schemars(range(min = 1, max = 9))]
    limit: usize,
}

async fn tracker() -> Session {
    Session::of(Tracker::tools(Tracker)).await
}

fn search(mut more: Value) -> Value {
    let required = json!({"owner": "o", "repo_name": "r", "query": "q"});
    more.as_object_mut().unwrap().extend(required.as_object().unwrap().clone());
    more
}

#[tokio::test]
async fn the_fields_of_parameters_are_the_arguments() {
    let text =
        |doc, max| json!({"type": "string", "minLength": 1, "maxLength": max, "description": doc});
    let expected = json!({
        "type": "object",
        "properties": {
            "owner": text("Who has it.", 40),
            "repo_name": text("Its name.", 40),
            "query": text("Words to look for.", 200),
            "daysBack": {
                "type": "integer", "minimum": 1, "maximum": 90, "default": 7,
                "description": "How many days back.",
            },
            "state": {
                "type": "string", "enum": ["open", "closed"], "default": "open",
                "description": "Which ones.",
            },
            "labels": {
                "type": "array", "maxItems": 3, "default": [],
                "items": {"type": "string", "minLength": 1, "maxLength": 5, "pattern": "^[a-z]+$"},
                "description": "Labels.",
            },
            "author": text("Empty for anybody.", 200),
        },
        "required": ["owner", "repo_name", "query"],
        "additionalProperties": false,
    });
    assert_eq!(tracker().await.listed("search").await["inputSchema"], expected);
}

#[tokio::test]
async fn the_body_gets_what_serde_would_have_given_it() {
    let session = tracker().await;
    for sent in
        [search(json!({})), search(json!({"daysBack": 90, "state": "active", "labels": ["a"]}))]
    {
        let by_serde: Search = serde_json::from_value(sent.clone()).unwrap();
        assert_eq!(session.ok("search", sent).await["value"], json!([7, by_serde]));
    }
    let reply = session.ok("search", search(json!({}))).await;
    assert_eq!(reply["defaults"], json!({"daysBack": 7, "state": "open", "labels": []}));
}

#[tokio::test]
async fn aliases_and_repairs_reach_into_what_is_flattened() {
    let session = tracker().await;
    let reply =
        session.ok("search", json!({"args": {"org": "o", "repoName": "r", "q": "x"}})).await;
    let value = &reply["value"][1];
    assert_eq!([&value["owner"], &value["repo_name"], &value["query"]], ["o", "r", "x"]);
    assert_eq!(reply["repaired"].as_array().unwrap().len(), 4, "{reply}");

    let sent = json!({"owner": "", "org": "o", "qeury": "q", "retries": 1, "state": "deleted", "labels": ["A"]});
    let reply = session.call("search", sent).await;
    let mut found = faults(&reply);
    found.sort();
    let expected = [
        "PARAM_INVALID labels[0]",
        "PARAM_INVALID state",
        "PARAM_MISSING query",
        "PARAM_MISSING repo_name",
        "PARAM_OUT_OF_RANGE owner",
        "PARAM_UNKNOWN org",
        "PARAM_UNKNOWN qeury",
        "PARAM_UNKNOWN retries",
    ];
    assert_eq!(found, expected);
    assert!(reply.text().contains("Retry with 'query' instead"), "{}", reply.text());
}

#[tokio::test]
async fn parameters_take_serdes_keys_and_the_keys_of_their_tool_and_toolbox() {
    let session = tracker().await;
    let sent = json!({"owner": "o", "repo_name": "r", "issueNumber": 4, "kind": "x".repeat(20)});
    assert_eq!(session.ok("close", sent).await["value"], json!(["o", 4, "x".repeat(20)]));
    let schema = &session.listed("close").await["inputSchema"];
    assert_eq!(schema["required"], json!(["owner", "repo_name", "issueNumber"]));
    assert_eq!(schema["properties"]["type"]["description"], "Why.");
}

#[tokio::test]
async fn a_tool_that_pages_by_itself_keeps_its_limit_and_is_still_cut() {
    let session = tracker().await;
    assert_eq!(session.ok("count", json!({"offset": 5, "limit": 2})).await["items"], json!([5, 6]));
    let reply = session.ok("count", json!({"offset": 5, "limit": 9})).await;
    assert_eq!([&reply["complete"], &reply["items"]], [&json!(false), &json!([5, 6, 7])]);
}

#[tokio::test]
async fn boundaries_are_checked_inside_what_is_flattened() {
    let tried = check_boundaries(&server(Tracker::tools(Tracker))).await.unwrap();
    assert!(tried > 60, "{tried}");
}

#[derive(ToolInput, Serialize)]
#[serde(default)]
struct Options<T> {
    /// How hard to try.
    #[bounds(min = 0, max = 0.1)]
    effort: f32,
    /// Anything.
    extra: Option<T>,
    #[serde(skip)]
    marker: PhantomData<T>,
}

impl<T> Default for Options<T> {
    fn default() -> Self {
        Self { effort: 0.1, extra: None, marker: PhantomData }
    }
}

tool!(
    async fn options(options: Parameters<Options<bool>>) -> f32 {
        options.0.effort
    }
);

#[tokio::test]
async fn the_default_of_a_struct_fills_each_field() {
    let reply = Session::of(tools![options]).await.ok("options", json!({"extra": true})).await;
    assert_eq!(reply, json!({"complete": true, "value": 0.1, "defaults": {"effort": 0.1}}));
}

tool!(
    async fn too_far(
        /// Days.
        #[bounds(min = 1, max = 5)]
        #[serde(default = "a_week")]
        days: u8,
    ) -> u8 {
        days
    }
);

#[test]
fn a_serde_default_that_is_out_of_bounds_does_not_start() {
    let error = server(tools![too_far]).check().unwrap_err().to_string();
    assert!(error.contains("its own default: field 'days' expected 1 to 5, got 7"), "{error}");
}

#[derive(ToolInput, Serialize)]
#[serde(tag = "action", rename_all = "lowercase")]
enum Action {
    /// Shows it.
    Show,
    Move(Repo),
    Rate {
        /// The mark.
        #[bounds(min = 1, max = 5)]
        stars: u8,
    },
}

#[derive(ToolInput, Serialize)]
struct Span {
    /// The first.
    #[bounds(min = 0, max = 9)]
    from: u8,
    /// The last.
    #[bounds(min = 0, max = 9)]
    to: u8,
}

tool!(
    async fn act(
        #[serde(flatten)] action: Action,
        #[serde(flatten)] span: Option<Span>,
    ) -> Json<Value> {
        Json(json!([action, span]))
    }
);

#[tokio::test]
async fn forms_at_the_root_are_one_object_and_are_told_apart_in_words() {
    let session = Session::of(tools![act]).await;
    let schema = &session.listed("act").await["inputSchema"];
    assert_eq!(schema["required"], json!(["action"]));
    assert!(schema.get("anyOf").is_none());
    let expected = json!({
        "type": "string",
        "enum": ["show", "move", "rate"],
        "description": "Send one of these sets of arguments:\n\
                        {action: \"show\"} Shows it.\n\
                        {action: \"move\", owner, repo_name}\n\
                        {action: \"rate\", stars}",
    });
    assert_eq!(schema["properties"]["action"], expected);

    let reply = session.ok("act", json!({"action": "rate", "stars": 5})).await;
    assert_eq!(reply["value"], json!([{"action": "rate", "stars": 5}, null]));
    let reply = session.call("act", json!({"action": "show", "stars": 5, "from": 1})).await;
    assert_eq!(faults(&reply), ["PARAM_UNKNOWN stars", "PARAM_MISSING to"]);
}

tool!(
    async fn with_rest(
        /// A name.
        #[bounds(min_len = 1, max_len = 9)]
        full_name: Option<String>,
        /// Other settings.
        #[serde(flatten)]
        #[bounds(
            min_items = 0,
            max_items = 2,
            keys(min_len = 1, max_len = 9),
            each(max_bytes = 20)
        )]
        rest: serde_json::Map<String, Value>,
    ) -> Json<Value> {
        Json(json!([full_name, rest]))
    }
);

#[tokio::test]
async fn a_flattened_map_takes_every_other_key_within_its_bounds() {
    let session = Session::of(tools![with_rest]).await;
    let sent = json!({"full_name": "a", "fullName": [1], "toolCallId": "c"});
    assert_eq!(session.ok("with_rest", sent).await["value"], json!(["a", {"fullName": [1]}]));
    let reply = session.call("with_rest", json!({"a": 1, "b": 2, "c": 3})).await;
    assert_eq!(faults(&reply), ["PARAM_OUT_OF_RANGE -"]);
}

#[derive(ToolInput, Serialize)]
#[serde(try_from = "String")]
struct Slug(String, String);

impl TryFrom<String> for Slug {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let (owner, name) = text.split_once('/').ok_or("it has no slash")?;
        Ok(Self(owner.into(), name.into()))
    }
}

/// A type of another crate, without `JsonSchema`.
#[derive(Serialize, Deserialize)]
#[serde(try_from = "String")]
struct Day(u8);

impl TryFrom<String> for Day {
    type Error = std::num::ParseIntError;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.rsplit('-').next().unwrap_or_default().parse().map(Self)
    }
}

#[derive(ToolInput, Serialize)]
#[tool_input(text(min_len = 1, max_len = 20))]
struct Edit {
    /// Where.
    slug: Option<Slug>,
    /// Tags, with commas between.
    #[serde(default, deserialize_with = "commas")]
    #[schemars(with = "String")]
    tags: Vec<String>,
    /// Who has it.
    #[serde(default, deserialize_with = "present")]
    assignee: Option<Option<String>>,
    /// When.
    #[schemars(with = "Option<String>", extend("format" = "date"))]
    due: Option<Day>,
    /// Marks by name.
    #[bounds(min_items = 0, max_items = 2)]
    marks: Option<BTreeMap<String, String>>,
}

fn commas<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<String>, D::Error> {
    Ok(String::deserialize(deserializer)?.split(',').map(str::to_owned).collect())
}

fn present<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Option<String>>, D::Error> {
    Option::deserialize(deserializer).map(Some)
}

tool!(
    async fn edit(Parameters(edit): Parameters<Edit>) -> Json<Value> {
        Json(json!([edit.slug, edit.tags, format!("{:?}", edit.assignee), edit.due]))
    }
);

#[tokio::test]
async fn the_authors_own_conversions_run_after_the_bounds() {
    let session = Session::of(tools![edit]).await;
    assert_eq!(session.ok("edit", json!({})).await["value"], json!([null, [], "None", null]));
    let sent = json!({"slug": "a/b", "tags": "x,y", "assignee": null, "due": "2027-03-04"});
    let expected = json!([["a", "b"], ["x", "y"], "Some(None)", 4]);
    assert_eq!(session.ok("edit", sent).await["value"], expected);

    let sent = json!({"slug": "ab", "tags": "x".repeat(21), "due": "soon", "marks": {"a": ""}});
    let reply = session.call("edit", sent).await;
    let expected = [
        "PARAM_INVALID slug",
        "PARAM_OUT_OF_RANGE tags",
        "PARAM_INVALID due",
        "PARAM_OUT_OF_RANGE marks.a",
    ];
    assert_eq!(faults(&reply), expected);
    for mention in ["it has no slash", "Retry with a date, like \"2027-03-04\"."] {
        assert!(reply.text().contains(mention), "{}", reply.text());
    }
    let due = &session.listed("edit").await["inputSchema"]["properties"]["due"];
    assert_eq!(due["description"], "When. (a date, like \"2027-03-04\")");
}

tool!(
    async fn nested(
        /// A repository.
        #[bounds(max_bytes = 100)]
        #[serde(rename = "repo")]
        repo: Parameters<Repo>,
    ) -> String {
        repo.0.owner
    }
);

#[tokio::test]
async fn parameters_with_max_bytes_stays_one_argument() {
    let sent = json!({"repo": {"owner": "o", "repo_name": ""}});
    assert_eq!(Session::of(tools![nested]).await.ok("nested", sent).await["text"], "o");
}

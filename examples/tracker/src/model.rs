//! What the tracker's REST API takes and gives.

use failure_first::{Text, ToolInput};
use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize};

#[derive(Debug, ToolInput)]
#[tool_input(text(min_len = 1, max_len = 100))]
pub struct Repo {
    /// The user or organisation that owns the repository.
    #[bounds(example = "demo")]
    pub owner: String,
    /// The name of the repository.
    #[bounds(example = "engine")]
    #[serde(rename = "repo", alias = "repository")]
    pub name: String,
}

#[derive(Debug, Deserialize, Serialize, JsonSchema)]
pub struct User {
    pub login: String,
    pub can_write: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize, JsonSchema, ToolInput)]
#[serde(rename_all = "lowercase")]
pub enum IssueState {
    Open,
    Closed,
}

#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
pub struct Issue {
    pub number: u32,
    pub title: String,
    pub body: Text,
    pub state: IssueState,
    /// A locked issue takes no changes and no comments.
    pub locked: bool,
    pub author: String,
    pub assignee: Option<String>,
    pub labels: Vec<String>,
    // schemars has no `JsonSchema` for the types of jiff 1.
    #[schemars(with = "String", extend("format" = "date-time"))]
    pub updated_at: Timestamp,
}

#[derive(Debug, Deserialize, Serialize)]
pub struct IssueQuery {
    pub q: Option<String>,
    pub state: Option<IssueState>,
    pub label: Option<String>,
    pub since: Option<Timestamp>,
    pub limit: u32,
    pub cursor: Option<String>,
}

#[derive(Debug, Deserialize, Serialize)]
pub struct IssuePage {
    pub issues: Vec<Issue>,
    /// The `cursor` of the next page, or null on the last one.
    pub next_cursor: Option<String>,
}

#[derive(Debug, Deserialize, Serialize)]
pub struct NewIssue {
    pub title: String,
    pub body: String,
    pub labels: Vec<String>,
    pub assignee: Option<String>,
}

/// The changes to an issue. A field that is `None` keeps its value.
#[derive(Debug, Default, Deserialize, Serialize)]
pub struct IssuePatch {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub body: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub state: Option<IssueState>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub labels: Option<Vec<String>>,
    /// `Some(None)` is sent as `null`, which clears the assignee.
    #[serde(default, deserialize_with = "nullable", skip_serializing_if = "Option::is_none")]
    pub assignee: Option<Option<String>>,
}

#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
pub struct Comment {
    pub id: usize,
    pub author: String,
    pub body: Text,
    #[schemars(with = "String", extend("format" = "date-time"))]
    pub created_at: Timestamp,
}

#[derive(Debug, Deserialize, Serialize)]
pub struct CommentQuery {
    pub page: u64,
    pub per_page: u32,
}

#[derive(Debug, Deserialize, Serialize)]
pub struct CommentPage {
    pub comments: Vec<Comment>,
    pub page: u64,
    pub per_page: u32,
    pub total: u64,
}

#[derive(Debug, Deserialize, Serialize)]
pub struct NewComment {
    pub body: String,
}

/// The body of a response whose status is 400 or above.
#[derive(Debug, Deserialize, Serialize)]
pub struct ErrorBody {
    pub message: String,
}

/// Reads `null` as `Some(None)`. With `#[serde(default)]`, only an absent field is `None`.
fn nullable<'de, D, T>(deserializer: D) -> Result<Option<Option<T>>, D::Error>
where
    D: Deserializer<'de>,
    T: Deserialize<'de>,
{
    Option::deserialize(deserializer).map(Some)
}

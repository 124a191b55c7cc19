//! `examples/tracker` on rmcp's own macros.

use rmcp::handler::server::wrapper::{Json, Parameters};
use rmcp::model::ServerConfig;
use rmcp::{ErrorData, ServerHandler, tool, tool_handler, tool_router};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Outcomes, info, only_listed};

#[derive(Deserialize, JsonSchema)]
struct Repo {
    /// The user or organisation that owns the repository.
    #[schemars(length(min = 1, max = 100), example = &"demo")]
    owner: String,
    /// The name of the repository.
    #[schemars(length(min = 1, max = 100), example = &"engine")]
    repo: String,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct IssueRef {
    #[serde(flatten)]
    repo: Repo,
    /// The number of the issue in its repository.
    #[schemars(range(min = 1, max = u32::MAX))]
    issue_number: u32,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct SearchIssues {
    #[serde(flatten)]
    repo: Repo,
    /// Text that the title or the body contains, in any letter case.
    #[schemars(length(min = 1, max = 200))]
    query: Option<String>,
    /// Only issues in this state.
    state: Option<IssueState>,
    /// Only issues with this label.
    #[schemars(length(min = 1, max = 100))]
    label: Option<String>,
    /// Only issues changed at this time or later.
    #[schemars(length(min = 1, max = 100), extend("format" = "date-time"))]
    updated_since: Option<String>,
    /// Most issues to return.
    #[serde(default = "default_limit")]
    #[schemars(range(min = 1, max = 100))]
    limit: u32,
    /// The next_cursor of the last reply.
    cursor: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
struct ListComments {
    #[serde(flatten)]
    issue: IssueRef,
    /// Most comments to return.
    #[serde(default = "default_limit")]
    #[schemars(range(min = 1, max = 100))]
    limit: u32,
    /// Comments to skip.
    #[serde(default)]
    offset: u64,
}

fn default_limit() -> u32 {
    20
}

#[derive(Deserialize, JsonSchema)]
struct CreateIssue {
    #[serde(flatten)]
    repo: Repo,
    /// A summary in one line.
    #[schemars(length(min = 1, max = 120))]
    title: String,
    /// The description, in Markdown.
    #[serde(default)]
    #[schemars(length(max = 20_000))]
    body: String,
    /// Labels that the tracker already has, such as `bug`.
    #[serde(default)]
    #[schemars(length(max = 20), inner(length(min = 1, max = 100)))]
    labels: Vec<String>,
    /// The login of the user to assign.
    #[schemars(length(min = 1, max = 100))]
    assignee: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
struct UpdateIssue {
    #[serde(flatten)]
    issue: IssueRef,
    /// The new title.
    #[schemars(length(min = 1, max = 120))]
    title: Option<String>,
    /// The new description, in Markdown.
    #[schemars(length(max = 20_000))]
    body: Option<String>,
    /// Closes or reopens the issue.
    state: Option<IssueState>,
    /// Replaces all the labels.
    #[schemars(length(max = 20), inner(length(min = 1, max = 100)))]
    labels: Option<Vec<String>>,
    /// The login of the user to assign.
    #[schemars(length(min = 1, max = 100))]
    assignee: Option<Option<String>>,
}

#[derive(Deserialize, JsonSchema)]
struct AddComment {
    #[serde(flatten)]
    issue: IssueRef,
    /// The comment, in Markdown.
    #[schemars(length(min = 1, max = 20_000))]
    body: String,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct CloseIssues {
    #[serde(flatten)]
    repo: Repo,
    /// The numbers of the issues to close.
    #[schemars(length(min = 1, max = 20), inner(range(min = 1, max = u32::MAX)))]
    issue_numbers: Vec<u32>,
}

#[derive(Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum IssueState {
    Open,
    Closed,
}

#[derive(Serialize, JsonSchema)]
struct User {
    login: String,
    can_write: bool,
}

#[derive(Serialize, JsonSchema)]
struct Issue {
    number: u32,
    title: String,
    body: String,
    state: IssueState,
    /// A locked issue takes no changes and no comments.
    locked: bool,
    author: String,
    assignee: Option<String>,
    labels: Vec<String>,
    #[schemars(extend("format" = "date-time"))]
    updated_at: String,
}

#[derive(Serialize, JsonSchema)]
struct Issues {
    issues: Vec<Issue>,
    next_cursor: Option<String>,
}

#[derive(Serialize, JsonSchema)]
struct Comment {
    id: usize,
    author: String,
    body: String,
    #[schemars(extend("format" = "date-time"))]
    created_at: String,
}

#[derive(Serialize, JsonSchema)]
struct Comments {
    comments: Vec<Comment>,
    total: u64,
}

pub struct Tracker;

#[tool_router(vis = "pub")]
impl Tracker {
    /// Tells whose token is in use, and whether it may write.
    #[tool(title = "Who am I", annotations(read_only_hint = true))]
    async fn whoami(&self) -> Result<Json<User>, ErrorData> {
        only_listed()
    }

    /// Searches the issues of a repository, newest first.
    /// Next: `get_issue` has more of a body that was cut.
    #[tool(title = "Search issues", annotations(read_only_hint = true))]
    async fn search_issues(
        &self,
        _arguments: Parameters<SearchIssues>,
    ) -> Result<Json<Issues>, ErrorData> {
        only_listed()
    }

    /// Gets one issue, without its comments.
    #[tool(title = "Get an issue", annotations(read_only_hint = true))]
    async fn get_issue(&self, _arguments: Parameters<IssueRef>) -> Result<Json<Issue>, ErrorData> {
        only_listed()
    }

    /// Lists the comments on an issue, oldest first.
    #[tool(title = "List comments", annotations(read_only_hint = true))]
    async fn list_comments(
        &self,
        _arguments: Parameters<ListComments>,
    ) -> Result<Json<Comments>, ErrorData> {
        only_listed()
    }

    /// Opens a new issue.
    #[tool(title = "Create an issue", annotations(destructive_hint = false))]
    async fn create_issue(
        &self,
        _arguments: Parameters<CreateIssue>,
    ) -> Result<Json<Issue>, ErrorData> {
        only_listed()
    }

    /// Changes an issue. A field that is left out keeps its value.
    #[tool(title = "Update an issue", annotations(idempotent_hint = true))]
    async fn update_issue(
        &self,
        _arguments: Parameters<UpdateIssue>,
    ) -> Result<Json<Issue>, ErrorData> {
        only_listed()
    }

    /// Adds a comment to an issue.
    #[tool(title = "Add a comment", annotations(destructive_hint = false))]
    async fn add_comment(&self, _arguments: Parameters<AddComment>) -> Result<String, ErrorData> {
        only_listed()
    }

    /// Closes several issues. One that is refused does not stop the others.
    #[tool(title = "Close issues", annotations(idempotent_hint = true))]
    async fn close_issues(
        &self,
        _arguments: Parameters<CloseIssues>,
    ) -> Result<Json<Outcomes<u32>>, ErrorData> {
        only_listed()
    }
}

#[tool_handler]
impl ServerHandler for Tracker {
    fn get_info(&self) -> ServerConfig {
        info(tracker::INSTRUCTIONS)
    }
}

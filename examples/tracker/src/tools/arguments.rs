//! What the tools take. The model reads the doc comment of each field.

use failure_first::ToolInput;
use jiff::Timestamp;

use crate::model::{IssueState, Repo};

const MAX_TITLE: usize = 120;
const MAX_BODY: usize = 20_000;
const MAX_LABELS: usize = 20;

#[derive(ToolInput)]
#[serde(rename_all = "camelCase")]
pub struct IssueRef {
    #[serde(flatten)]
    pub repo: Repo,
    /// The number of the issue in its repository.
    #[serde(alias = "number")]
    #[bounds(min = 1, max = u32::MAX)]
    pub issue_number: u32,
}

#[derive(ToolInput)]
#[serde(rename_all = "camelCase")]
#[tool_input(text(min_len = 1, max_len = 100))]
pub struct SearchIssuesArgs {
    #[serde(flatten)]
    pub repo: Repo,
    /// Text that the title or the body contains, in any letter case.
    #[serde(alias = "q")]
    #[bounds(max_len = 200)]
    pub query: Option<String>,
    /// Only issues in this state.
    pub state: Option<IssueState>,
    /// Only issues with this label.
    pub label: Option<String>,
    /// Only issues changed at this time or later.
    #[serde(alias = "since")]
    #[schemars(with = "Option<String>", extend("format" = "date-time"))]
    pub updated_since: Option<Timestamp>,
}

#[derive(ToolInput)]
#[tool_input(text(min_len = 1, max_len = 100))]
pub struct CreateIssueArgs {
    #[serde(flatten)]
    pub repo: Repo,
    /// A summary in one line.
    #[bounds(max_len = MAX_TITLE)]
    pub title: String,
    /// The description, in Markdown.
    #[serde(default, alias = "description")]
    #[bounds(min_len = 0, max_len = MAX_BODY)]
    pub body: String,
    /// Labels that the tracker already has, such as `bug`.
    #[serde(default)]
    #[bounds(min_items = 0, max_items = MAX_LABELS)]
    pub labels: Vec<String>,
    /// The login of the user to assign.
    pub assignee: Option<String>,
}

#[derive(ToolInput)]
#[tool_input(text(min_len = 1, max_len = 100))]
pub struct UpdateIssueArgs {
    #[serde(flatten)]
    pub issue: IssueRef,
    /// The new title.
    #[bounds(max_len = MAX_TITLE)]
    pub title: Option<String>,
    /// The new description, in Markdown.
    #[bounds(min_len = 0, max_len = MAX_BODY)]
    pub body: Option<String>,
    /// Closes or reopens the issue.
    pub state: Option<IssueState>,
    /// Replaces all the labels.
    #[bounds(min_items = 0, max_items = MAX_LABELS)]
    pub labels: Option<Vec<String>>,
    /// The login of the user to assign.
    pub assignee: Option<Option<String>>,
}

#[derive(ToolInput)]
pub struct AddCommentArgs {
    #[serde(flatten)]
    pub issue: IssueRef,
    /// The comment, in Markdown.
    #[bounds(min_len = 1, max_len = MAX_BODY)]
    pub body: String,
}

#[derive(ToolInput)]
#[serde(rename_all = "camelCase")]
pub struct CloseIssuesArgs {
    #[serde(flatten)]
    pub repo: Repo,
    /// The numbers of the issues to close.
    #[bounds(min_items = 1, max_items = 20, each(min = 1, max = u32::MAX))]
    pub issue_numbers: Vec<u32>,
}

//! The tools that change issues. They need a token that may write.

use failure_first::prelude::*;
use rmcp::handler::server::wrapper::{Json, Parameters};
use rmcp::model::CallToolResult;
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use super::{IssueRef, Tracker};
use crate::model::{Issue, IssuePatch, IssueState, NewComment, NewIssue, Repo, nullable};

const MAX_BATCH: usize = 20;

#[derive(Debug, Deserialize, JsonSchema, ToolInput)]
#[tool_input(text(min_len = 1, max_len = 200))]
struct CreateIssueArgs {
    #[serde(flatten)]
    repo: Repo,
    #[schemars(description = "A summary in one line.", length(min = 1, max = 120))]
    title: String,
    /// The description, in Markdown.
    #[serde(default, alias = "description")]
    #[bounds(min_len = 0, max_len = 20_000)]
    body: String,
    /// Labels that the tracker already has, such as `bug`.
    #[serde(default)]
    #[bounds(min_items = 0, max_items = 50, each(min_len = 1, max_len = 200))]
    labels: Vec<String>,
    /// The login of the user to assign.
    assignee: Option<String>,
}

#[derive(Debug, Deserialize, JsonSchema, ToolInput)]
#[tool_input(text(min_len = 1, max_len = 200))]
struct UpdateIssueArgs {
    #[serde(flatten)]
    issue: IssueRef,
    #[schemars(description = "The new title.", length(min = 1, max = 120))]
    title: Option<String>,
    /// The new description, in Markdown.
    #[bounds(min_len = 0, max_len = 20_000)]
    body: Option<String>,
    /// Closes or reopens the issue.
    state: Option<IssueState>,
    /// Replaces all the labels.
    #[bounds(min_items = 0, max_items = 50, each(min_len = 1, max_len = 200))]
    labels: Option<Vec<String>>,
    /// The login of the user to assign, or null for nobody.
    // Without `skip_serializing_if`, the schema would say that the default is null.
    #[serde(default, deserialize_with = "nullable", skip_serializing_if = "Option::is_none")]
    assignee: Option<Option<String>>,
}

#[derive(Debug, Deserialize, JsonSchema, ToolInput)]
struct AddCommentArgs {
    #[serde(flatten)]
    issue: IssueRef,
    #[schemars(description = "The comment, in Markdown.", length(min = 1))]
    #[bounds(max_len = 20_000)]
    body: String,
}

#[derive(Debug, Deserialize, JsonSchema, ToolInput)]
#[serde(rename_all = "camelCase")]
struct CloseIssuesArgs {
    #[serde(flatten)]
    repo: Repo,
    /// The numbers of the issues to close.
    #[schemars(length(min = 1, max = MAX_BATCH))]
    #[bounds(each(min = 1, max = u32::MAX))]
    issue_numbers: Vec<u32>,
}

#[toolbox(
    collector = write_tools,
    timeout(cancel, after = "15s"),
    truncate(max_bytes = 32_000),
    errors(unavailable, remedy = "Retry later."),
)]
impl Tracker {
    /// Opens a new issue.
    #[failure_first_tool(effect(additive), title = "Create an issue")]
    async fn create_issue(
        &self,
        Parameters(args): Parameters<CreateIssueArgs>,
        context: RequestContext<RoleServer>,
    ) -> Result<Json<Issue>, ErrorData> {
        let CreateIssueArgs { repo, title, body, labels, assignee } = args;
        let issue = NewIssue { title, body, labels, assignee };
        Ok(Json(self.client(&context)?.create_issue(&repo, &issue).await?))
    }

    #[failure_first_tool(
        description = "Changes an issue. A field that is left out keeps its value.",
        effect(destructive, idempotent),
        title = "Update an issue"
    )]
    async fn update_issue(
        &self,
        Parameters(args): Parameters<UpdateIssueArgs>,
        context: RequestContext<RoleServer>,
    ) -> Result<Json<Issue>, ErrorData> {
        let UpdateIssueArgs { issue, title, body, state, labels, assignee } = args;
        let client = self.client(&context)?;
        let patch = IssuePatch { title, body, state, labels, assignee };
        Ok(Json(client.update_issue(&issue.repo, issue.issue_number, &patch).await?))
    }

    /// Adds a comment to an issue.
    #[failure_first_tool(
        effect(additive),
        title = "Add a comment",
        errors(rejected, remedy = "Act on that cause.")
    )]
    async fn add_comment(
        &self,
        Parameters(AddCommentArgs { issue, body }): Parameters<AddCommentArgs>,
        context: RequestContext<RoleServer>,
    ) -> Result<String, String> {
        let client = self.client(&context).map_err(|error| error.to_string())?;
        let comment = client
            .add_comment(&issue.repo, issue.issue_number, &NewComment { body })
            .await
            .map_err(|error| format!("cannot add the comment: {error}"))?;
        Ok(format!("Added comment {} to issue {}.", comment.id, issue.issue_number))
    }

    #[failure_first_tool(
        description = "Closes several issues. One that fails does not stop the others: the reply \
                       lists those that are `closed`, and those that `failed` with the reason.",
        effect(destructive, idempotent),
        title = "Close issues"
    )]
    async fn close_issues(
        &self,
        Parameters(CloseIssuesArgs { repo, issue_numbers }): Parameters<CloseIssuesArgs>,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResult, ErrorData> {
        if !(1..=MAX_BATCH).contains(&issue_numbers.len()) {
            let message = format!("issueNumbers must have 1 to {MAX_BATCH} items");
            return Err(ErrorData::invalid_params(message, None));
        }
        let client = self.client(&context)?;
        let patch = IssuePatch { state: Some(IssueState::Closed), ..IssuePatch::default() };

        let mut closed = Vec::new();
        let mut failed = Vec::new();
        for number in issue_numbers {
            match client.update_issue(&repo, number, &patch).await {
                Ok(_) => closed.push(number),
                Err(error) => failed.push(json!({
                    "number": number,
                    "status": error.status().map(|status| status.as_u16()),
                    "error": error.to_string(),
                })),
            }
        }

        let report = json!({"closed": closed, "failed": failed});
        if closed.is_empty() {
            return Ok(CallToolResult::structured_error(report));
        }
        Ok(CallToolResult::structured(report))
    }
}

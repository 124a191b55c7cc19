//! The tools that change nothing.

use failure_first::prelude::*;
use jiff::Timestamp;
use rmcp::handler::server::wrapper::{Json, Parameters};
use rmcp::model::{CallToolResult, ContentBlock};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer};
use schemars::JsonSchema;
use serde::Deserialize;

use super::{IssueRef, Tracker};
use crate::model::{CommentQuery, Issue, IssuePage, IssueQuery, IssueState, Repo, User};

#[derive(Debug, Deserialize, JsonSchema, ToolInput)]
#[serde(rename_all = "camelCase")]
#[tool_input(text(min_len = 1, max_len = 200))]
struct SearchIssuesArgs {
    #[serde(flatten)]
    repo: Repo,
    /// Text that the title or the body contains, in any letter case.
    #[serde(alias = "q")]
    query: Option<String>,
    /// Only issues in this state.
    state: Option<IssueState>,
    /// Only issues with this label.
    label: Option<String>,
    /// Only issues changed at this time or later, such as `2025-03-01T00:00:00Z`.
    #[serde(alias = "since")]
    #[schemars(with = "Option<String>", extend("format" = "date-time"))]
    updated_since: Option<Timestamp>,
    #[serde(default = "default_page_size")]
    #[schemars(description = "The most issues to return.", range(min = 1, max = 100))]
    limit: u32,
    /// The `next_cursor` of the previous page. Leave it out for the first.
    cursor: Option<String>,
}

#[derive(Debug, Deserialize, JsonSchema, ToolInput)]
#[serde(rename_all = "camelCase")]
struct ListCommentsArgs {
    #[serde(flatten)]
    issue: IssueRef,
    #[serde(default = "first_page")]
    #[schemars(description = "The page to return, counted from 1.", range(min = 1))]
    #[bounds(max = u32::MAX)]
    page: u32,
    #[serde(default = "default_page_size", alias = "per_page")]
    #[schemars(description = "The number of comments on a page.", range(min = 1, max = 100))]
    per_page: u32,
}

fn first_page() -> u32 {
    1
}

fn default_page_size() -> u32 {
    20
}

#[toolbox(
    collector = read_tools,
    timeout(cancel, after = "15s"),
    truncate(max_bytes = 32_000),
    errors(unavailable, remedy = "Retry later."),
)]
impl Tracker {
    /// Tells whose token is in use, and whether it may write.
    #[failure_first_tool(name = "whoami", effect(read_only), title = "Who am I")]
    async fn current_user(
        &self,
        context: RequestContext<RoleServer>,
    ) -> Result<Json<User>, ErrorData> {
        Ok(Json(self.client(&context)?.user().await?))
    }

    #[failure_first_tool(
        description = "Searches the issues of a repository, newest first. For more, repeat the \
                       call with `cursor` set to the reply's `next_cursor`.",
        effect(read_only),
        title = "Search issues"
    )]
    async fn search_issues(
        &self,
        Parameters(args): Parameters<SearchIssuesArgs>,
        context: RequestContext<RoleServer>,
    ) -> Result<Json<IssuePage>, ErrorData> {
        let query = IssueQuery {
            q: args.query,
            state: args.state,
            label: args.label,
            since: args.updated_since,
            limit: args.limit,
            cursor: args.cursor,
        };
        Ok(Json(self.client(&context)?.search(&args.repo, &query).await?))
    }

    /// Gets one issue, without its comments.
    #[failure_first_tool(effect(read_only), title = "Get an issue")]
    async fn get_issue(
        &self,
        Parameters(IssueRef { repo, issue_number }): Parameters<IssueRef>,
        context: RequestContext<RoleServer>,
    ) -> Result<Json<Issue>, ErrorData> {
        Ok(Json(self.client(&context)?.issue(&repo, issue_number).await?))
    }

    #[failure_first_tool(
        description = "Lists one page of the comments on an issue, oldest first, and their total.",
        effect(read_only),
        title = "List comments"
    )]
    async fn list_comments(
        &self,
        Parameters(ListCommentsArgs { issue, page, per_page }): Parameters<ListCommentsArgs>,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResult, ErrorData> {
        let client = self.client(&context)?;
        let query = CommentQuery { page, per_page };
        let comments = client.comments(&issue.repo, issue.issue_number, &query).await?;
        Ok(CallToolResult::success(vec![ContentBlock::json(comments)?]))
    }
}

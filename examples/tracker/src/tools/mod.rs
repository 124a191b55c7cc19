//! The MCP server and its tools.

mod arguments;

use std::time::Duration;

use failure_first::Code;
use failure_first::prelude::*;
use rmcp::RoleServer;
use rmcp::handler::server::wrapper::Parameters;
use rmcp::service::RequestContext;

use self::arguments::{
    AddCommentArgs, CloseIssuesArgs, CreateIssueArgs, IssueRef, SearchIssuesArgs, UpdateIssueArgs,
};
use crate::api::{Api, Client, MAX_PAGE_SIZE, REQUEST_TIMEOUT};
use crate::model::{
    Comment, CommentQuery, Issue, IssuePatch, IssueQuery, IssueState, NewComment, NewIssue, User,
};
use crate::token::TokenSource;

/// What the server tells a model about itself.
pub const INSTRUCTIONS: &str =
    "Reads and changes the issues of the repositories demo/engine and demo/website.";

/// Longer than a request may take, so that a tool of one request always ends by itself.
const TOOL_TIMEOUT: Duration = REQUEST_TIMEOUT.saturating_mul(3);

/// How much is kept of an issue or of comments whose text is cut, for `read_result`.
const MAX_KEPT: usize = 10_000_000;

/// Makes a server that calls `api` with each caller's own token.
pub fn server(api: Api, tokens: TokenSource) -> Server {
    Server::new("tracker", env!("CARGO_PKG_VERSION"))
        .with_instructions(INSTRUCTIONS)
        .with_tools(Tracker::tools(Tracker { api, tokens }))
}

struct Tracker {
    api: Api,
    tokens: TokenSource,
}

// The HTTP client blocks, so the tools are not `async`. The library runs each on a thread of its
// own, and knows when it has ended. With tokio's `spawn_blocking`, it could not tell whether a
// request still went on.
#[toolbox(
    timeout(cancel, after = TOOL_TIMEOUT),
    truncate(max_bytes = 8_000, max_items = MAX_PAGE_SIZE, default_items = 20),
)]
impl Tracker {
    /// Tells whose token is in use, and whether it may write.
    #[failure_first_tool(title = "Who am I", effect(read_only))]
    fn whoami(&self, context: RequestContext<RoleServer>) -> Result<Json<User>, Failure> {
        Ok(Json(self.client(&context)?.user()?))
    }

    /// Searches the issues of a repository, newest first.
    #[failure_first_tool(
        title = "Search issues",
        effect(read_only),
        truncate(paging = cursor),
        next = "`get_issue` has more of a body that was cut.",
    )]
    fn search_issues(
        &self,
        Parameters(args): Parameters<SearchIssuesArgs>,
        window: Window,
        context: RequestContext<RoleServer>,
    ) -> Result<Page<Issue>, Failure> {
        let query = IssueQuery {
            q: args.query,
            state: args.state,
            label: args.label,
            since: args.updated_since,
            // Not `limit()`: after a reply was cut, the same page is needed again, at the same size.
            // An operator's `max_items` may be more than the API gives at once.
            limit: u32::try_from(window.fetch())?.min(MAX_PAGE_SIZE),
            cursor: window.cursor().map(str::to_owned),
        };
        let found = self.client(&context)?.search(&args.repo, &query)?;
        Ok(Page::new(found.issues).next(found.next_cursor.unwrap_or_default()))
    }

    /// Gets one issue, without its comments.
    #[failure_first_tool(
        title = "Get an issue",
        effect(read_only),
        truncate(max_bytes = 32_000, store = MAX_KEPT),
    )]
    fn get_issue(
        &self,
        Parameters(IssueRef { repo, issue_number }): Parameters<IssueRef>,
        context: RequestContext<RoleServer>,
    ) -> Result<Json<Issue>, Failure> {
        Ok(Json(self.client(&context)?.issue(&repo, issue_number)?))
    }

    /// Lists the comments on an issue, oldest first.
    #[failure_first_tool(
        title = "List comments",
        effect(read_only),
        truncate(max_bytes = 32_000, store = MAX_KEPT),
    )]
    fn list_comments(
        &self,
        Parameters(IssueRef { repo, issue_number }): Parameters<IssueRef>,
        window: Window,
        context: RequestContext<RoleServer>,
    ) -> Result<Page<Comment>, Failure> {
        // A reply can end at any comment, so an offset need not be the start of a numbered page.
        // Get the page that holds it, and skip what is before it. The total shows if more follow.
        let page_size = u64::from(MAX_PAGE_SIZE);
        let page = window.offset() / page_size + 1;
        let skipped = usize::try_from(window.offset() % page_size)?;
        let query = CommentQuery { page, per_page: MAX_PAGE_SIZE };
        let found = self.client(&context)?.comments(&repo, issue_number, &query)?;
        Ok(Page::new(found.comments.into_iter().skip(skipped)).total(found.total))
    }

    /// Opens a new issue.
    #[failure_first_tool(title = "Create an issue", effect(additive))]
    fn create_issue(
        &self,
        Parameters(args): Parameters<CreateIssueArgs>,
        context: RequestContext<RoleServer>,
    ) -> Result<Json<Issue>, Failure> {
        let CreateIssueArgs { repo, title, body, labels, assignee } = args;
        let issue = NewIssue { title, body, labels, assignee };
        Ok(Json(self.client(&context)?.create_issue(&repo, &issue)?))
    }

    /// Changes an issue. A field that is left out keeps its value.
    #[failure_first_tool(title = "Update an issue", effect(destructive, idempotent))]
    fn update_issue(
        &self,
        Parameters(args): Parameters<UpdateIssueArgs>,
        context: RequestContext<RoleServer>,
    ) -> Result<Json<Issue>, Failure> {
        let UpdateIssueArgs { issue, title, body, state, labels, assignee } = args;
        let client = self.client(&context)?;
        let patch = IssuePatch { title, body, state, labels, assignee };
        Ok(Json(client.update_issue(&issue.repo, issue.issue_number, &patch)?))
    }

    /// Adds a comment to an issue.
    #[failure_first_tool(title = "Add a comment", effect(additive))]
    fn add_comment(
        &self,
        Parameters(AddCommentArgs { issue, body }): Parameters<AddCommentArgs>,
        context: RequestContext<RoleServer>,
    ) -> Result<String, Failure> {
        let client = self.client(&context)?;
        let comment = client.add_comment(&issue.repo, issue.issue_number, &NewComment { body })?;
        Ok(format!("Added comment {} to issue {}.", comment.id, issue.issue_number))
    }

    /// Closes several issues. One that is refused does not stop the others.
    #[failure_first_tool(title = "Close issues", effect(destructive, idempotent))]
    fn close_issues(
        &self,
        Parameters(CloseIssuesArgs { repo, issue_numbers }): Parameters<CloseIssuesArgs>,
        context: RequestContext<RoleServer>,
    ) -> Result<Batch<u32>, Failure> {
        let client = self.client(&context)?;
        let patch = IssuePatch { state: Some(IssueState::Closed), ..IssuePatch::default() };

        // `Batch::run_blocking` would go on calling a tracker that is down, or has asked for a pause.
        let batch = Batch::new(&issue_numbers);
        for (index, &number) in issue_numbers.iter().enumerate() {
            if context.ct.is_cancelled() {
                break;
            }
            batch.start(index);
            match client.update_issue(&repo, number, &patch) {
                Ok(_) => batch.succeed(index, number),
                Err(failure) if failure.code() == Code::ExecUnavailable => {
                    batch.fail(index, failure);
                    break;
                }
                Err(failure) => batch.fail(index, failure),
            }
        }
        Ok(batch)
    }

    fn client(&self, context: &RequestContext<RoleServer>) -> Result<Client<'_>, Failure> {
        Ok(self.api.client(self.tokens.read(context)?))
    }
}

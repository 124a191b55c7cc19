//! A client for the tracker's REST API.

mod failures;

use std::time::Duration;

use failure_first::Failure;
use http::header::{AUTHORIZATION, CONTENT_TYPE};
use http::{Method, Request, Response};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde::Serialize;
use serde::de::DeserializeOwned;
use ureq::{Agent, AsSendBody};

use crate::model::{
    Comment, CommentPage, CommentQuery, Issue, IssuePage, IssuePatch, IssueQuery, NewComment,
    NewIssue, Repo, User,
};
use crate::token::Token;

/// How long one request may take, from connecting to the last byte of the response.
pub const REQUEST_TIMEOUT: Duration = Duration::from_secs(5);

/// The most items that the tracker puts on a page.
pub const MAX_PAGE_SIZE: u32 = 100;

/// The address of a tracker, and a pool of connections.
pub struct Api {
    agent: Agent,
    base_url: String,
}

impl Api {
    /// Takes a URL with no slash at its end, such as `http://127.0.0.1:8080`.
    pub fn new(base_url: String) -> Self {
        let config = Agent::config_builder()
            .proxy(None)
            .http_status_as_error(false)
            .timeout_global(Some(REQUEST_TIMEOUT))
            .build();
        Self { agent: config.new_agent(), base_url }
    }

    pub(crate) fn client(&self, token: Token) -> Client<'_> {
        Client { api: self, token }
    }
}

/// The API as one caller sees it. Each method makes one request, and blocks until it has ended.
pub struct Client<'a> {
    api: &'a Api,
    token: Token,
}

impl Client<'_> {
    pub fn user(&self) -> Result<User, Failure> {
        self.get("/user")
    }

    pub fn search(&self, repo: &Repo, query: &IssueQuery) -> Result<IssuePage, Failure> {
        let query = serde_urlencoded::to_string(query)?;
        self.get(&format!("{}?{query}", issues_path(repo)))
    }

    pub fn issue(&self, repo: &Repo, number: u32) -> Result<Issue, Failure> {
        self.get(&format!("{}/{number}", issues_path(repo)))
    }

    pub fn create_issue(&self, repo: &Repo, issue: &NewIssue) -> Result<Issue, Failure> {
        self.write(Method::POST, &issues_path(repo), issue)
    }

    pub fn update_issue(
        &self,
        repo: &Repo,
        number: u32,
        patch: &IssuePatch,
    ) -> Result<Issue, Failure> {
        self.write(Method::PATCH, &format!("{}/{number}", issues_path(repo)), patch)
    }

    pub fn comments(
        &self,
        repo: &Repo,
        number: u32,
        query: &CommentQuery,
    ) -> Result<CommentPage, Failure> {
        let query = serde_urlencoded::to_string(query)?;
        self.get(&format!("{}/{number}/comments?{query}", issues_path(repo)))
    }

    pub fn add_comment(
        &self,
        repo: &Repo,
        number: u32,
        comment: &NewComment,
    ) -> Result<Comment, Failure> {
        self.write(Method::POST, &format!("{}/{number}/comments", issues_path(repo)), comment)
    }

    fn get<T: DeserializeOwned>(&self, path: &str) -> Result<T, Failure> {
        self.send(Method::GET, path, ())
    }

    fn write<T: DeserializeOwned>(
        &self,
        method: Method,
        path: &str,
        body: &impl Serialize,
    ) -> Result<T, Failure> {
        self.send(method, path, serde_json::to_string(body)?)
    }

    fn send<T: DeserializeOwned>(
        &self,
        method: Method,
        path: &str,
        body: impl AsSendBody,
    ) -> Result<T, Failure> {
        let request = Request::builder()
            .method(method)
            .uri(format!("{}{path}", self.api.base_url))
            .header(AUTHORIZATION, self.token.authorization())
            .header(CONTENT_TYPE, "application/json")
            .body(body)?;
        let response = exchange(&self.api.agent, request).map_err(failures::from_transport)?;
        if !response.status().is_success() {
            return Err(failures::from_response(&response, &self.token));
        }
        Ok(serde_json::from_str(response.body())?)
    }
}

/// Sends a request, and blocks until the whole response is read.
fn exchange(
    agent: &Agent,
    request: Request<impl AsSendBody>,
) -> Result<Response<String>, ureq::Error> {
    let (head, mut body) = agent.run(request)?.into_parts();
    Ok(Response::from_parts(head, body.read_to_string()?))
}

/// Encodes both names, so that a `/` or a `?` in one cannot lead to another endpoint.
fn issues_path(repo: &Repo) -> String {
    let owner = utf8_percent_encode(&repo.owner, NON_ALPHANUMERIC);
    let name = utf8_percent_encode(&repo.name, NON_ALPHANUMERIC);
    format!("/repos/{owner}/{name}/issues")
}

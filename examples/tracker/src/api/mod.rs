//! A client for the tracker's REST API.

mod error;

use std::time::Duration;

use http::header::{AUTHORIZATION, CONTENT_TYPE};
use http::{Method, Request, Response};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde::Serialize;
use serde::de::DeserializeOwned;
use ureq::{Agent, AsSendBody};

pub use self::error::ApiError;
use crate::model::{
    Comment, CommentPage, CommentQuery, Issue, IssuePage, IssuePatch, IssueQuery, NewComment,
    NewIssue, Repo, User,
};

const TIMEOUT: Duration = Duration::from_secs(10);

/// The address of a tracker, and a pool of connections that all clones share.
#[derive(Clone)]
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
            .timeout_global(Some(TIMEOUT))
            .build();
        Self { agent: config.new_agent(), base_url }
    }

    pub(crate) fn client(&self, token: String) -> Client {
        Client { api: self.clone(), token }
    }
}

/// The API as one caller sees it.
pub struct Client {
    api: Api,
    token: String,
}

impl Client {
    pub async fn user(&self) -> Result<User, ApiError> {
        self.get("/user").await
    }

    pub async fn search(&self, repo: &Repo, query: &IssueQuery) -> Result<IssuePage, ApiError> {
        let query = serde_urlencoded::to_string(query)?;
        self.get(&format!("{}?{query}", issues_path(repo))).await
    }

    pub async fn issue(&self, repo: &Repo, number: u32) -> Result<Issue, ApiError> {
        self.get(&format!("{}/{number}", issues_path(repo))).await
    }

    pub async fn create_issue(&self, repo: &Repo, issue: &NewIssue) -> Result<Issue, ApiError> {
        self.write(Method::POST, &issues_path(repo), issue).await
    }

    pub async fn update_issue(
        &self,
        repo: &Repo,
        number: u32,
        patch: &IssuePatch,
    ) -> Result<Issue, ApiError> {
        self.write(Method::PATCH, &format!("{}/{number}", issues_path(repo)), patch).await
    }

    pub async fn comments(
        &self,
        repo: &Repo,
        number: u32,
        query: &CommentQuery,
    ) -> Result<CommentPage, ApiError> {
        let query = serde_urlencoded::to_string(query)?;
        self.get(&format!("{}/{number}/comments?{query}", issues_path(repo))).await
    }

    pub async fn add_comment(
        &self,
        repo: &Repo,
        number: u32,
        comment: &NewComment,
    ) -> Result<Comment, ApiError> {
        self.write(Method::POST, &format!("{}/{number}/comments", issues_path(repo)), comment).await
    }

    async fn get<T: DeserializeOwned>(&self, path: &str) -> Result<T, ApiError> {
        self.send(Method::GET, path, ()).await
    }

    async fn write<T: DeserializeOwned>(
        &self,
        method: Method,
        path: &str,
        body: &impl Serialize,
    ) -> Result<T, ApiError> {
        self.send(method, path, serde_json::to_string(body)?).await
    }

    async fn send<T: DeserializeOwned>(
        &self,
        method: Method,
        path: &str,
        body: impl AsSendBody + Send + 'static,
    ) -> Result<T, ApiError> {
        let request = Request::builder()
            .method(method)
            .uri(format!("{}{path}", self.api.base_url))
            .header(AUTHORIZATION, format!("Bearer {}", self.token))
            .header(CONTENT_TYPE, "application/json")
            .body(body)
            .map_err(ureq::Error::from)?;
        let agent = self.api.agent.clone();
        let response = tokio::task::spawn_blocking(move || exchange(&agent, request)).await??;
        if !response.status().is_success() {
            return Err(ApiError::from_response(&response));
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

//! The mock's endpoints.

use std::sync::Arc;

use axum::extract::{Path, Query, State};
use axum::routing::{any, get};
use axum::{Json, Router};
use http::StatusCode;
use tokio::sync::Mutex;

use super::auth::Caller;
use super::error::Error;
use super::store::Store;
use crate::model::{
    Comment, CommentPage, CommentQuery, Issue, IssuePage, IssuePatch, IssueQuery, NewComment,
    NewIssue, User,
};

type SharedStore = Arc<Mutex<Store>>;

pub fn router(store: Store) -> Router {
    Router::new()
        .route("/user", get(user))
        .route("/repos/{owner}/{name}/issues", get(search).post(create_issue))
        .route("/repos/{owner}/{name}/issues/{number}", get(issue).patch(update_issue))
        .route("/repos/{owner}/{name}/issues/{number}/comments", get(comments).post(add_comment))
        .route("/repos/demo/silent/{*rest}", any(std::future::pending::<()>))
        .fallback(async || Error::NotFound("such endpoint".into()))
        .with_state(Arc::new(Mutex::new(store)))
}

async fn user(Caller(user): Caller) -> Json<User> {
    Json(user)
}

async fn search(
    _caller: Caller,
    State(store): State<SharedStore>,
    Path((owner, name)): Path<(String, String)>,
    Query(query): Query<IssueQuery>,
) -> Result<Json<IssuePage>, Error> {
    let mut store = store.lock().await;
    Ok(Json(store.repository(&owner, &name)?.search(&query)?))
}

async fn create_issue(
    Caller(user): Caller,
    State(store): State<SharedStore>,
    Path((owner, name)): Path<(String, String)>,
    Json(new): Json<NewIssue>,
) -> Result<(StatusCode, Json<Issue>), Error> {
    let mut store = store.lock().await;
    let issue = store.repository(&owner, &name)?.create(user.login, new)?;
    Ok((StatusCode::CREATED, Json(issue)))
}

async fn issue(
    _caller: Caller,
    State(store): State<SharedStore>,
    Path((owner, name, number)): Path<(String, String, u32)>,
) -> Result<Json<Issue>, Error> {
    let mut store = store.lock().await;
    Ok(Json(store.repository(&owner, &name)?.thread(number)?.issue.clone()))
}

async fn update_issue(
    _caller: Caller,
    State(store): State<SharedStore>,
    Path((owner, name, number)): Path<(String, String, u32)>,
    Json(patch): Json<IssuePatch>,
) -> Result<Json<Issue>, Error> {
    let mut store = store.lock().await;
    Ok(Json(store.repository(&owner, &name)?.thread(number)?.update(patch)?))
}

async fn comments(
    _caller: Caller,
    State(store): State<SharedStore>,
    Path((owner, name, number)): Path<(String, String, u32)>,
    Query(query): Query<CommentQuery>,
) -> Result<Json<CommentPage>, Error> {
    let mut store = store.lock().await;
    Ok(Json(store.repository(&owner, &name)?.thread(number)?.list_comments(query)?))
}

async fn add_comment(
    Caller(user): Caller,
    State(store): State<SharedStore>,
    Path((owner, name, number)): Path<(String, String, u32)>,
    Json(new): Json<NewComment>,
) -> Result<(StatusCode, Json<Comment>), Error> {
    let mut store = store.lock().await;
    let comment = store.repository(&owner, &name)?.thread(number)?.add_comment(user.login, new)?;
    Ok((StatusCode::CREATED, Json(comment)))
}

//! What serves tools, and what tests a server.

use std::time::Duration;

use failure_first::testing::{Client, Reply, check_boundaries};
use failure_first::{
    Access, Caller, Effect, Error, Failure, Handle, Http, Server, TaskStore, ToolInfo, ToolSet,
};
use rmcp::handler::server::router::tool::ToolRouter;
use rmcp::model::{
    CallToolResult, GetPromptResult, JsonObject, Prompt, ReadResourceResult, Resource, Tool,
};
use rmcp::{Peer, RoleClient, ServerHandler};
use serde_json::Value;
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::ToSocketAddrs;

use super::sendable;

type Outcome = Result<(), Error>;

fn tool_set<S: Send + Sync + 'static>(tools: &ToolSet) -> impl Iterator<Item = &str> + Send + Sync {
    let _: fn() -> ToolSet = ToolSet::new;
    let _: fn(ToolSet, &str) -> ToolSet = ToolSet::prefixed;
    let _: fn(ToolSet, ToolSet) -> ToolSet = ToolSet::and;
    let _: fn(ToolSet, &str) -> ToolSet = ToolSet::group;
    let _: fn(ToolSet, &str, &str) -> ToolSet = ToolSet::on_demand;
    let _: fn(ToolSet, &mut ToolRouter<S>) -> Outcome = ToolSet::merge_into::<S>;
    ToolSet::names(tools)
}

fn server<N, S, H, P, K>()
where
    N: Into<String>,
    S: Into<String>,
    H: ServerHandler,
    P: Fn(&Caller, &ToolInfo<'_>) -> Access + Send + Sync + 'static,
    K: IntoIterator<Item: Into<String>>,
{
    let _: fn(N, S) -> Server = Server::new;
    let _: fn(Server, ToolSet) -> Server = Server::with_tools;
    let _: fn(Server, S) -> Server = Server::with_instructions;
    let _: fn(Server, H) -> Server = Server::wrapping;
    let _: fn(Server, P) -> Server = Server::with_policy;
    let _: fn(Server) -> Server = Server::read_only;
    let _: fn(Server, Caller) -> Server = Server::with_caller;
    let _: fn(Server, TaskStore) -> Server = Server::with_task_store;
    let _: fn(Server, usize) -> Server = Server::with_max_running;
    let _: fn(Server, usize) -> Server = Server::with_max_argument_bytes;
    let _: fn(Server, usize) -> Server = Server::with_max_argument_depth;
    let _: fn(Server, K) -> Server = Server::with_ignored_keys;
    let _: fn(Server, Duration) -> Server = Server::with_shutdown_grace;
    let _: fn(Server) -> Server = Server::without_bound_keywords;
    let _: fn(Server) -> Server = Server::without_contract_meta;
    let _: fn(Server, Http) -> Server = Server::with_http;
    let _: fn(&Server) -> Handle = Server::handle;
    let _: fn(&Server) -> Outcome = Server::check;
}

fn merging<S: Send + Sync + 'static>() {
    let _: fn(Server, &mut ToolRouter<S>) -> Outcome = Server::merge_into::<S>;
}

fn routing<S: Clone + Send + Sync + 'static>() {
    let _: fn(Server, &str) -> Result<axum::Router<S>, Error> = Server::into_router::<S>;
}

async fn serving(server: Server, address: impl ToSocketAddrs) -> Outcome {
    sendable::<Outcome>(Server::serve_stdio(server.clone()));
    sendable::<Outcome>(Server::serve_http(server.clone(), String::new()));
    Server::serve_http(server, address).await
}

fn http<S: Into<String>>() {
    let _: fn() -> Http = Http::new;
    let _: fn(Http, S) -> Http = Http::allow_host;
    let _: fn(Http, S) -> Http = Http::allow_origin;
    let _: fn(Http) -> Http = Http::stateless;
}

fn access<C: Into<String>, R: Into<String>>() {
    let _: fn(C, R) -> Access = Access::deny;
}

fn tool_info<'a>(tool: &'a ToolInfo<'_>) -> (&'a str, Effect, Option<&'a str>) {
    (ToolInfo::name(tool), ToolInfo::effect(tool), ToolInfo::group(tool))
}

fn task_store() {
    let _: fn() -> TaskStore = TaskStore::memory;
    let _: fn(&str) -> Result<TaskStore, Error> = TaskStore::redis;
    let _: fn(TaskStore, usize) -> TaskStore = TaskStore::capacity;
    let _: fn(TaskStore, Duration) -> TaskStore = TaskStore::retention;
    let _: fn(TaskStore, Duration) -> TaskStore = TaskStore::join_window;
    let _: fn(TaskStore, Duration) -> TaskStore = TaskStore::lease;
}

fn handle(handle: &Handle) {
    let _: fn(&Handle, ToolSet) -> Outcome = Handle::add_tools;
    let _: fn(&Handle, &str) -> Outcome = Handle::remove_tool;
    let _: fn(&Handle, &str) -> Outcome = Handle::remove_prompt;
    let _: fn(&Handle, &str) -> Outcome = Handle::remove_resource;
    let _: fn(&Handle, &str) -> Outcome = Handle::enable_tool;
    let _: fn(&Handle, &str) -> Outcome = Handle::enable_group;
    let _: fn(&Handle, &str) -> Outcome = Handle::enable_prompt;
    let _: fn(&Handle, &str) -> Outcome = Handle::enable_resource;
    let _: fn(&Handle, &str, Failure) -> Outcome = Handle::disable_tool;
    let _: fn(&Handle, &str, Failure) -> Outcome = Handle::disable_group;
    let _: fn(&Handle, &str, Failure) -> Outcome = Handle::disable_prompt;
    let _: fn(&Handle, &str, Failure) -> Outcome = Handle::disable_resource;
    sendable::<()>(Handle::shutdown(handle));
}

fn prompts<G, F>()
where
    G: Fn(JsonObject) -> F + Send + Sync + 'static,
    F: Future<Output = Result<GetPromptResult, Failure>> + Send + 'static,
{
    let _: fn(&Handle, Prompt, G) -> Outcome = Handle::add_prompt::<F>;
}

fn resources<R, F>()
where
    R: Fn() -> F + Send + Sync + 'static,
    F: Future<Output = Result<ReadResourceResult, Failure>> + Send + 'static,
{
    let _: fn(&Handle, Resource, R) -> Outcome = Handle::add_resource::<F>;
}

fn test_client(
    server: &Server,
    client: &Client,
    tool: &str,
    reader: impl AsyncRead + Send + Unpin + 'static,
    writer: impl AsyncWrite + Send + Unpin + 'static,
) {
    sendable::<Result<Client, Error>>(Client::connect(server.clone()));
    sendable::<Result<Client, Error>>(Client::connect_stateless(server.clone()));
    sendable::<Result<Client, Error>>(Client::over(reader, writer));
    sendable::<Vec<Tool>>(Client::tools(client));
    sendable::<Reply>(Client::call(client, tool, Value::Null));
    let _: fn(&Client) -> &Peer<RoleClient> = Client::peer;
    sendable::<Result<usize, Error>>(check_boundaries(server));
}

fn test_reply() {
    let _: fn(&Reply) -> &str = Reply::text;
    let _: fn(&Reply) -> bool = Reply::is_error;
    let _: fn(&Reply) -> &Value = Reply::json;
    let _: fn(&Reply) -> &Value = Reply::failure;
    let _: fn(&Reply) -> Option<&str> = Reply::code;
    let _: fn(&Reply) -> &CallToolResult = Reply::result;
}

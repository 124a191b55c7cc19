//! Changing a server while it serves.

use failure_first::Access;
use failure_first::prelude::*;
use rmcp::model::{
    GetPromptRequestParams, GetPromptResult, Prompt, PromptArgument, PromptMessage,
    ReadResourceRequestParams, ReadResourceResult, Resource, ResourceContents, Role,
    ServerNotification, SubscriptionFilter,
};
use rmcp::service::NotificationContext;
use rmcp::{ClientHandler, RoleClient};
use serde_json::json;
use tokio::sync::mpsc;

use crate::limits::Desk;
use crate::policy::{connect, revisions};
use crate::session::{Session, server};
use crate::tool;

tool!(
    async fn ping() {}
);

fn frozen() -> Failure {
    Failure::unavailable("there is a release freeze", "Retry on Monday.")
}

#[tokio::test]
async fn tools_come_and_go_and_a_disabled_one_says_why() {
    let server = server(tools![]);
    let handle = server.handle();
    let session = Session::with(server).await;
    assert!(session.names().await.is_empty());
    handle.add_tools(tools![ping].and(tools![ping].prefixed("jira"))).unwrap();
    assert_eq!(session.names().await, ["ping", "jira_ping"]);

    handle.disable_tool("ping", frozen()).unwrap();
    assert_eq!(session.names().await, ["jira_ping"]);
    assert_eq!(
        session.call("ping", json!({})).await.text(),
        "EXEC_UNAVAILABLE: there is a release freeze. Retry on Monday.\nStage: execution. The tool did not run."
    );
    handle.enable_tool("ping").unwrap();
    session.ok("ping", json!({})).await;

    let clash = handle.add_tools(tools![ping].prefixed("new").and(tools![ping])).unwrap_err();
    assert!(clash.to_string().starts_with("duplicate tool name `ping`"));
    handle.remove_tool("ping").unwrap();
    assert_eq!(session.names().await, ["jira_ping"]);
    for mistake in
        [handle.remove_tool("ping"), handle.enable_tool("ping"), handle.enable_group("ping")]
    {
        assert!(mistake.unwrap_err().to_string().contains("\"ping\": check the spelling"));
    }
}

#[tokio::test]
async fn a_call_in_flight_finishes_after_its_tool_is_removed() {
    let desk = Desk::new();
    let server = server(Desk::tools(desk.clone()));
    let handle = server.handle();
    let session = Session::with(server).await;
    desk.during(session.ok("hold", json!({})), async { handle.remove_tool("hold").unwrap() }).await;
}

#[tokio::test]
async fn a_model_enables_a_group_on_demand_unless_the_server_or_the_policy_says_no() {
    let server = server(tools![ping].prefixed("git").on_demand("git", "History and branches"))
        .with_tools(tools![ping].prefixed("admin").on_demand("admin", "Accounts"))
        .with_policy(
            |_, tool| if tool.group() == Some("admin") { Access::Hide } else { Access::Allow },
        );
    let handle = server.handle();
    let session = Session::with(server).await;
    assert_eq!(session.names().await, ["enable_tools"]);
    let description = session.listed("enable_tools").await["description"].to_string();
    assert!(
        description.contains("git: History and branches.") && !description.contains("admin"),
        "{description}"
    );

    assert!(
        session
            .call("git_ping", json!({}))
            .await
            .text()
            .contains("Call enable_tools with group \"git\"")
    );
    assert_eq!(
        session.call("enable_tools", json!({"group": "admin"})).await.code(),
        Some("PARAM_INVALID")
    );
    assert_eq!(
        session.ok("enable_tools", json!({"group": "git"})).await["value"],
        json!(["git_ping"])
    );
    session.ok("git_ping", json!({})).await;

    handle.disable_group("git", frozen()).unwrap();
    assert!(session.names().await.is_empty());
    assert!(session.call("enable_tools", json!({"group": "git"})).await.is_error());
    assert!(session.call("git_ping", json!({})).await.text().contains("release freeze"));
    handle.enable_group("git").unwrap();
    session.ok("git_ping", json!({})).await;
}

fn add_documents(handle: &failure_first::Handle) {
    let greet = Prompt::new(
        "greet",
        Some("Greets."),
        Some(vec![PromptArgument::new("name").with_required(true)]),
    );
    let greeting = async |arguments: rmcp::model::JsonObject| {
        let text = format!("Hello, {}", arguments["name"].as_str().expect("a name is text"));
        Ok(GetPromptResult::new(vec![PromptMessage::new_text(Role::User, text)]))
    };
    handle.add_prompt(greet, greeting).unwrap();
    let read =
        async || Ok(ReadResourceResult::new(vec![ResourceContents::text("Be kind.", "note:///a")]));
    handle.add_resource(Resource::new("note:///a", "a"), read).unwrap();
}

#[tokio::test]
async fn prompts_and_resources_come_and_go() {
    let server = server(tools![]);
    let handle = server.handle();
    let session = Session::with(server).await;
    add_documents(&handle);
    let peer = session.client.peer();
    let greet = async |arguments: serde_json::Value| {
        let request = GetPromptRequestParams::new("greet")
            .with_arguments(arguments.as_object().unwrap().clone());
        format!("{:?}", peer.get_prompt_once(request).await)
    };
    let read = async || {
        format!("{:?}", peer.read_resource_once(ReadResourceRequestParams::new("note:///a")).await)
    };
    assert!(greet(json!({"name": "Ada"})).await.contains("Hello, Ada"));
    assert!(greet(json!({})).await.contains("PARAM_MISSING: the argument 'name'"));
    assert!(greet(json!({"name": 1})).await.contains("EXEC_INTERNAL"));
    assert!(read().await.contains("Be kind."));

    handle.disable_prompt("greet", frozen()).unwrap();
    handle.remove_resource("note:///a").unwrap();
    assert!(
        peer.list_all_prompts().await.unwrap().is_empty()
            && peer.list_all_resources().await.unwrap().is_empty()
    );
    assert!(greet(json!({"name": "Ada"})).await.contains("release freeze"));
    assert!(read().await.contains("Unknown resource"));
    handle.enable_prompt("greet").unwrap();
    assert_eq!(peer.list_all_prompts().await.unwrap().len(), 1);
}

struct Listener(mpsc::UnboundedSender<&'static str>);

impl ClientHandler for Listener {
    async fn on_tool_list_changed(&self, _: NotificationContext<RoleClient>) {
        self.0.send("tools").unwrap();
    }

    async fn on_prompt_list_changed(&self, _: NotificationContext<RoleClient>) {
        self.0.send("prompts").unwrap();
    }

    async fn on_resource_list_changed(&self, _: NotificationContext<RoleClient>) {
        self.0.send("resources").unwrap();
    }
}

#[tokio::test]
async fn each_change_is_announced_on_the_older_revision() {
    let (server, (sender, mut heard), [older, _]) =
        (server(tools![]), mpsc::unbounded_channel(), revisions());
    let handle = server.handle();
    let _client = connect(server, Listener(sender), older).await;
    handle.add_tools(tools![ping]).unwrap();
    assert_eq!(heard.recv().await, Some("tools"));
    add_documents(&handle);
    let mut both = [heard.recv().await, heard.recv().await];
    both.sort_unstable();
    assert_eq!(both, [Some("prompts"), Some("resources")]);
}

#[tokio::test]
async fn a_subscription_hears_what_it_asked_for_on_the_modern_revision() {
    let (server, [_, modern]) = (server(tools![ping]), revisions());
    let handle = server.handle();
    let client = connect(server, (), modern).await;
    let mut filter = SubscriptionFilter::new();
    filter.tools_list_changed = Some(true);
    let mut subscription = client.listen(filter).await.unwrap();
    add_documents(&handle);
    handle.disable_tool("ping", frozen()).unwrap();
    assert!(matches!(
        subscription.next().await,
        Ok(Some(ServerNotification::ToolListChangedNotification(_)))
    ));
    assert!(client.list_all_tools().await.unwrap().is_empty());
}

//! `enable_tools`, and tools that are switched off.

use failure_first::prelude::*;
use serde_json::json;

use super::server;
use crate::released::client::Client;
use crate::released::recording::Recording;

struct Deploy;

#[toolbox]
impl Deploy {
    /// Deploys.
    #[failure_first_tool(
        effect(destructive),
        timeout(cancel, after = "2s"),
        truncate(max_bytes = 512)
    )]
    async fn deploy() {}
}

/// Two groups that a model can enable.
pub fn on_demand() -> ToolSet {
    let web = Deploy::tools(Deploy).prefixed("web").on_demand("web", "Deploys the site.");
    let app = Deploy::tools(Deploy).prefixed("app").on_demand("app", "deploys the app");
    web.and(app)
}

pub async fn record(recording: &Recording) {
    let small = server(on_demand());
    let handle = small.handle();
    let mut client = Client::new(recording, small).await;

    recording.case("a tool whose group is not enabled");
    client.call("web_deploy", json!({})).await;
    recording.case("an unknown group, and bad arguments");
    client.call("enable_tools", json!({"group": "db"})).await;
    client.call("enable_tools", json!({})).await;
    client.call("enable_tools", json!({"group": ""})).await;
    recording.case("a group is enabled, twice, and its tool is listed and runs");
    client.call("enable_tools", json!({"group": "web"})).await;
    client.call("enable_tools", json!({"Group": "web"})).await;
    client.request("tools/list", json!({})).await;
    client.call("web_deploy", json!({})).await;

    let freeze = Failure::unavailable("there is a release freeze", "Retry on Monday.");
    recording.case("a disabled group");
    handle.disable_group("app", freeze.clone()).unwrap();
    client.call("app_deploy", json!({})).await;
    client.call("enable_tools", json!({"group": "app"})).await;
    recording.case("a disabled tool");
    handle.disable_tool("web_deploy", freeze).unwrap();
    client.call("web_deploy", json!({})).await;
    recording.case("a removed tool");
    handle.remove_tool("web_deploy").unwrap();
    client.call("web_deploy", json!({})).await;

    recording.case("a group with more tools than are named");
    let mut many = ToolSet::new();
    for number in 0..101 {
        many = many.and(Deploy::tools(Deploy).prefixed(&format!("t{number}")));
    }
    let mut client = Client::new(recording, server(many.on_demand("all", "Deploys."))).await;
    client.call("enable_tools", json!({"group": "all"})).await;
}

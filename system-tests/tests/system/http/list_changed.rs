//! Changes through a handle reach the clients of both revisions.

use failure_first::Failure;
use rmcp::model::{GetPromptResult, Prompt, ReadResourceResult, Resource};
use serde_json::json;

use super::shop::{self, Shop};
use crate::rig::Revision::{Modern, Older};
use crate::rig::{Exchange, Revision};

fn assert_all_hear(streams: &mut [Exchange], list: &str) {
    for stream in streams {
        let message = stream.next_message().unwrap();
        assert_eq!(message["method"], format!("notifications/{list}/list_changed"));
    }
}

#[test]
fn every_listener_hears_of_each_list() {
    let shop = Shop::open(|server| server);
    let clients = [shop.client(Older).connect(), shop.client(Modern).connect()];
    let mut streams = [shop::listen(&clients[0]), shop::listen(&clients[1])];

    let why = Failure::unavailable("the till is closed", "Retry tomorrow.");
    shop.handle.disable_tool("refund", why).unwrap();
    assert_all_hear(&mut streams, "tools");
    for client in &clients {
        assert!(!client.has_tool("refund"));
        let refused = client.call("refund", json!({"order": 1}));
        refused.is("EXEC_UNAVAILABLE").says("Retry tomorrow.");
    }
    shop.handle.enable_tool("refund").unwrap();
    assert_all_hear(&mut streams, "tools");

    let prompt = Prompt::new("haggle", None::<String>, None);
    shop.handle.add_prompt(prompt, |_| async { Ok(GetPromptResult::new(Vec::new())) }).unwrap();
    assert_all_hear(&mut streams, "prompts");

    let resource = Resource::new("shop://prices", "prices");
    shop.handle
        .add_resource(resource, || async { Ok(ReadResourceResult::new(Vec::new())) })
        .unwrap();
    assert_all_hear(&mut streams, "resources");

    for client in &clients {
        assert!(client.has_tool("refund"));
        assert_eq!(client.result_of("prompts/list", json!({}))["prompts"][0]["name"], "haggle");
        let resources = client.result_of("resources/list", json!({}));
        assert_eq!(resources["resources"][0]["uri"], "shop://prices");
    }
}

#[test]
fn a_call_in_flight_outlives_its_tool() {
    for revision in Revision::BOTH {
        let shop = Shop::open(|server| server);
        let client = shop.client(revision).connect();
        let call = client.send("queue", json!({}));
        shop.until(|tally| tally.started == 1);
        shop.handle.remove_tool("queue").unwrap();
        assert!(!client.has_tool("queue"));
        shop.serve_one();
        assert_eq!(call.reply().data()["text"], "served");
    }
}

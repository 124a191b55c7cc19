//! Changes through a handle reach the clients of both revisions.

use failure_first::Failure;
use rmcp::model::{GetPromptResult, Prompt, ReadResourceResult, Resource};
use serde_json::json;

use crate::client::{BOTH, MODERN, OLDER, code, data};
use crate::exchange::Messages;
use crate::shop::Shop;

async fn assert_all_hear(streams: &mut [Messages], list: &str) {
    for stream in streams {
        let message = stream.next().await.unwrap();
        assert_eq!(message["method"], format!("notifications/{list}/list_changed"));
    }
}

#[tokio::test]
async fn every_listener_hears_of_each_list() {
    let shop = Shop::open(|server| server).await;
    let clients = [shop.client(OLDER).connect().await, shop.client(MODERN).connect().await];
    let mut streams = [clients[0].listen().await, clients[1].listen().await];

    let why = Failure::unavailable("the till is closed", "Retry tomorrow.");
    shop.handle.disable_tool("refund", why).unwrap();
    assert_all_hear(&mut streams, "tools").await;
    for client in &clients {
        assert!(!client.has_tool("refund").await);
        let refused = client.call("refund", json!({"order": 1})).await;
        assert_eq!(code(&refused), "EXEC_UNAVAILABLE");
        assert!(refused["content"][0]["text"].as_str().unwrap().contains("Retry tomorrow."));
    }
    shop.handle.enable_tool("refund").unwrap();
    assert_all_hear(&mut streams, "tools").await;

    let prompt = Prompt::new("haggle", None::<String>, None);
    shop.handle.add_prompt(prompt, |_| async { Ok(GetPromptResult::new(Vec::new())) }).unwrap();
    assert_all_hear(&mut streams, "prompts").await;

    let resource = Resource::new("shop://prices", "prices");
    shop.handle
        .add_resource(resource, || async { Ok(ReadResourceResult::new(Vec::new())) })
        .unwrap();
    assert_all_hear(&mut streams, "resources").await;

    for client in &clients {
        assert!(client.has_tool("refund").await);
        assert_eq!(client.result("prompts/list", json!({})).await["prompts"][0]["name"], "haggle");
        let resources = client.result("resources/list", json!({})).await;
        assert_eq!(resources["resources"][0]["uri"], "shop://prices");
    }
}

#[tokio::test]
async fn a_call_in_flight_outlives_its_tool() {
    for revision in BOTH {
        let shop = Shop::open(|server| server).await;
        let client = shop.client(revision).connect().await;
        let (result, ()) = tokio::join!(client.call("queue", json!({})), async {
            shop.until(|tally| tally.started == 1).await;
            shop.handle.remove_tool("queue").unwrap();
            assert!(!client.has_tool("queue").await);
            shop.serve_one();
        });
        assert_eq!(data(&result)["text"], "served");
    }
}

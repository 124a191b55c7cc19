use failure_first::testing::Client;
use serde_json::json;
use tempfile::TempDir;

use crate::connect;

mod recipe {
    include!(concat!(env!("OUT_DIR"), "/command.rs"));
}

async fn logs(text: &str) -> (Client, TempDir) {
    let folder = TempDir::new().unwrap();
    std::fs::write(folder.path().join("app.log"), text).unwrap();
    let tools = recipe::Logs::tools(recipe::Logs { folder: folder.path().into() });
    (connect(tools).await, folder)
}

#[tokio::test]
async fn a_text_that_looks_like_an_option_is_searched_for() {
    let (client, _folder) = logs("started\nunknown flag --help\n").await;
    let reply = client.call("search_logs", json!({"text": "--help"})).await;
    assert_eq!(reply.body(), "./app.log:2:unknown flag --help\n", "{}", reply.text());
}

#[tokio::test]
async fn no_match_is_a_success_with_a_hint() {
    let (client, _folder) = logs("started\n").await;
    let reply = client.call("search_logs", json!({"text": "stopped"})).await;
    assert_eq!(reply.json()["hint"], "No line matches. Try a shorter text.", "{}", reply.text());
}

#[tokio::test]
async fn the_end_of_a_long_output_can_be_read() {
    let (client, _folder) = logs(&("line\n".repeat(2_000) + "last line\n")).await;
    let cut = client.call("search_logs", json!({"text": "line"})).await;
    assert_eq!(cut.json()["complete"], false, "{}", cut.text());

    let arguments = json!({"result_id": cut.json()["result_id"], "find": "last"});
    let found = client.call("read_result", arguments).await;
    assert!(found.body().contains("./app.log:2001:last line"), "{}", found.text());
}

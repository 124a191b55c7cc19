use serde_json::json;

use super::connect;

#[tokio::test]
async fn a_crate_needs_only_failure_first_and_tokio() {
    let client = connect(ui_tests::all()).await;
    let repeated = client.call("repeat", json!({"word": "a", "case": "upper"})).await;
    assert_eq!(repeated.json()["items"], json!(["A", "A"]));

    let item = json!({"item": {"first": "a"}});
    assert_eq!(client.call("put", item.clone()).await.code(), None);
    assert_eq!(client.call("put", item).await.code(), Some("EXEC_REJECTED"));
    assert_eq!(client.call("count", json!({})).await.json()["value"], 1);
}

#[tokio::test]
async fn a_crate_can_be_of_edition_2021_and_rename_the_dependency() {
    let client = connect(edition_2021::all()).await;
    assert_eq!(client.call("halve", json!({"number": 8})).await.json()["value"], 4);
    assert_eq!(client.call("halve", json!({"number": 7})).await.code(), Some("PARAM_INVALID"));
    assert_eq!(client.call("gen", json!({})).await.json()["value"], 2021);
}

use axum::extract::Query;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use failure_first::ToolSet;
use serde_json::json;

use crate::{connect, connect_with_short_deadline};

mod recipe {
    include!(concat!(env!("OUT_DIR"), "/rest.rs"));
}

#[derive(serde::Deserialize)]
struct Search {
    q: String,
    size: usize,
    cursor: Option<usize>,
}

/// The mock has three products for any query, but for those that name a way to fail.
async fn products(Query(search): Query<Search>) -> Response {
    match search.q.as_str() {
        "forbidden" => return StatusCode::FORBIDDEN.into_response(),
        "busy" => return (StatusCode::TOO_MANY_REQUESTS, [("retry-after", "7")]).into_response(),
        "silent" => return std::future::pending().await,
        _ => {}
    }
    let start = search.cursor.unwrap_or(0);
    let end = (start + search.size).min(3);
    let product = |number| json!({"name": format!("{} {number}", search.q), "cents": 100});
    let products: Vec<_> = (start..end).map(product).collect();
    let next = (end < 3).then(|| end.to_string());
    axum::Json(json!({"products": products, "next": next})).into_response()
}

async fn shop() -> ToolSet {
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let base_url = format!("http://{}", listener.local_addr().unwrap());
    let mock = axum::Router::new().route("/products", axum::routing::get(products));
    tokio::spawn(axum::serve(listener, mock).into_future());
    let agent = ureq::Agent::config_builder().proxy(None).build().into();
    recipe::Shop::tools(recipe::Shop { agent, base_url })
}

#[tokio::test]
async fn the_cursor_of_a_page_leads_to_the_rest() {
    let client = connect(shop().await).await;
    let first = client.call("find_products", json!({"query": "tea & cake", "limit": 2})).await;
    assert_eq!(first.json()["returned"], 2, "{}", first.text());
    assert_eq!(first.json()["complete"], false);

    let arguments = json!({"query": "tea & cake", "cursor": first.json()["next_cursor"]});
    let second = client.call("find_products", arguments).await;
    assert_eq!(second.json()["items"], json!([{"name": "tea & cake 2", "cents": 100}]));
    assert_eq!(second.json()["complete"], true);
}

#[tokio::test]
async fn a_status_gives_the_class_and_the_wait() {
    let client = connect(shop().await).await;
    let forbidden = client.call("find_products", json!({"query": "forbidden"})).await;
    assert_eq!(forbidden.code(), Some("EXEC_DENIED"));

    let busy = client.call("find_products", json!({"query": "busy"})).await;
    assert_eq!(busy.code(), Some("EXEC_UNAVAILABLE"));
    assert_eq!(busy.failure()["retry_after_ms"], 7_000);
}

#[tokio::test]
async fn a_request_without_an_answer_ends_at_the_deadline() {
    let client = connect_with_short_deadline(shop().await).await;
    let reply = client.call("find_products", json!({"query": "silent"})).await;
    // A request that went on would give `TIMEOUT_STILL_RUNNING`.
    assert_eq!(reply.code(), Some("EXEC_UNAVAILABLE"), "{}", reply.text());
    assert!(reply.text().contains("the shop did not answer"), "{}", reply.text());
}

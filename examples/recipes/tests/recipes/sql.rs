use failure_first::ToolSet;
use serde_json::json;
use tempfile::NamedTempFile;

use crate::{connect, connect_with_short_deadline};

mod recipe {
    include!(concat!(env!("OUT_DIR"), "/sql.rs"));
}

const THREE_ORDERS: &str = "
    CREATE TABLE orders (id INTEGER PRIMARY KEY, customer TEXT, item TEXT);
    INSERT INTO orders VALUES (1, 'a', 'tea'), (2, 'b', 'jam'), (3, 'a', 'oats');
";

const ENDLESS_ORDERS: &str = "
    CREATE VIEW orders AS
    WITH RECURSIVE ids (id) AS (SELECT 1 UNION ALL SELECT id + 1 FROM ids)
    SELECT id, 'customer ' || id AS customer, 'tea' AS item FROM ids;
";

fn orders(schema: &str) -> (ToolSet, NamedTempFile) {
    let file = NamedTempFile::new().unwrap();
    rusqlite::Connection::open(&file).unwrap().execute_batch(schema).unwrap();
    (recipe::Orders::tools(recipe::Orders { database: file.path().into() }), file)
}

#[tokio::test]
async fn the_database_gives_one_page_at_a_time() {
    let (tools, _file) = orders(THREE_ORDERS);
    let client = connect(tools).await;
    let first = client.call("list_orders", json!({"customer": "a", "limit": 1})).await;
    assert_eq!(first.json()["items"], json!([{"id": 1, "item": "tea"}]), "{}", first.text());
    assert_eq!(first.json()["next_offset"], 1);

    let last = client.call("list_orders", json!({"customer": "a", "limit": 1, "offset": 1})).await;
    assert_eq!(last.json()["items"], json!([{"id": 3, "item": "oats"}]));
    assert_eq!(last.json()["complete"], true);
}

#[tokio::test]
async fn a_query_without_end_is_interrupted_at_the_deadline() {
    let (tools, file) = orders(ENDLESS_ORDERS);
    let client = connect_with_short_deadline(tools).await;
    let reply = client.call("list_orders", json!({"customer": "a"})).await;
    assert_eq!(reply.code(), Some("TIMEOUT_CANCELLED"), "{}", reply.text());

    // A query that still ran would hold its read lock.
    rusqlite::Connection::open(&file).unwrap().execute_batch("BEGIN EXCLUSIVE").unwrap();
}

#[tokio::test]
async fn the_model_is_shown_an_error_of_the_database() {
    let (tools, _file) = orders("CREATE TABLE other (id)");
    let reply = connect(tools).await.call("list_orders", json!({"customer": "a"})).await;
    assert_eq!(reply.code(), Some("EXEC_UNAVAILABLE"));
    assert!(reply.text().contains("no such table: orders"), "{}", reply.text());
}

//! Every tool, held to its contract by the verifier, against the mock of the tracker.

use std::net::Ipv4Addr;

use failure_first_verify::Verifier;
use serde_json::json;
use tokio::net::TcpListener;
use tracker::{Api, TokenSource, mock};

use crate::server::{WRITE_TOKEN, engine};

#[tokio::test]
async fn every_failure_is_caught() {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await.unwrap();
    let api = Api::new(format!("http://{}", listener.local_addr().unwrap()));
    tokio::spawn(axum::serve(listener, mock::router()).into_future());

    let report = Verifier::new(tracker::server(api, TokenSource::Header))
        .header("Authorization", format!("Bearer {WRITE_TOKEN}"))
        .example("create_issue", engine(json!({"title": "Crash"})))
        .example("update_issue", engine(json!({"issueNumber": 2, "assignee": null})))
        .example("add_comment", engine(json!({"issueNumber": 2, "body": "Confirmed."})))
        // Issue 25 is locked, and there is no issue 999.
        .example("close_issues", engine(json!({"issueNumbers": [4, 25, 999]})))
        .run()
        .await;
    assert!(report.is_complete(), "{report}");
}

//! The server in this process, for the checks that need a `Server` or a tracker of their own.

use std::collections::BTreeSet;
use std::net::{Ipv4Addr, SocketAddr};
use std::sync::{Arc, Mutex};

use axum::extract::{Request, State};
use axum::middleware::{Next, from_fn_with_state};
use axum::response::Response;
use failure_first::Server;
use failure_first::testing::{Client, check_boundaries};
use serde_json::json;
use tokio::net::{TcpListener, TcpSocket};
use tracker::{Api, Token, TokenSource, mock};

use crate::server::{WRITE_TOKEN, engine};

/// The endpoints that have answered with a success, such as `GET /user`.
type Served = Arc<Mutex<BTreeSet<String>>>;

fn server(upstream: SocketAddr) -> Server {
    let api = Api::new(format!("http://{upstream}"));
    tracker::server(api, TokenSource::Environment(Token::new(WRITE_TOKEN)))
}

async fn record(State(served): State<Served>, request: Request, next: Next) -> Response {
    let endpoint = format!("{} {}", request.method(), request.uri().path());
    let response = next.run(request).await;
    if response.status().is_success() {
        served.lock().unwrap().insert(endpoint);
    }
    response
}

#[tokio::test]
async fn every_bound_holds_and_each_reading_tool_gets_data() {
    let served = Served::default();
    let router = mock::router().route_layer(from_fn_with_state(served.clone(), record));
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await.unwrap();
    let upstream = listener.local_addr().unwrap();
    tokio::spawn(axum::serve(listener, router).into_future());

    check_boundaries(&server(upstream)).await.unwrap();

    // The check also passes if each body fails at its first line, as it would without a token.
    let served = served.lock().unwrap();
    let issues = "GET /repos/demo/engine/issues";
    for endpoint in ["GET /user", issues, &format!("{issues}/1"), &format!("{issues}/1/comments")] {
        assert!(served.contains(endpoint), "no `{endpoint}` in {served:?}");
    }
}

#[tokio::test]
async fn a_write_that_never_reached_the_tracker_may_be_repeated() {
    // A socket that is bound but does not listen refuses connections.
    let socket = TcpSocket::new_v4().unwrap();
    socket.bind((Ipv4Addr::LOCALHOST, 0).into()).unwrap();
    let client = Client::connect(server(socket.local_addr().unwrap())).await.unwrap();

    let reply = client.call("create_issue", engine(json!({"title": "Crash"}))).await;
    assert!(reply.text().contains("the tracker cannot be reached"), "{}", reply.text());
    assert_eq!(reply.failure()["retry"], "later");
}

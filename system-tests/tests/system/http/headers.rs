//! `Host` and `Origin`. The names here are only ever header values: every request goes to loopback.

use failure_first::{Http, Server};
use serde_json::json;

use super::shop::{Shop, finish, runtime};
use crate::rig::Revision;
use crate::rig::Revision::Older;

fn assert_statuses(http: Http, header: &str, cases: &[(&str, u16)]) {
    let shop = Shop::open(|server| server.with_http(http));
    for revision in Revision::BOTH {
        for (value, status) in cases {
            let hello = shop.client(revision).with_header(header, value).hello();
            assert_eq!(hello.status(), *status, "{header}: {value} on {revision:?}");
        }
    }
}

#[test]
fn by_default_only_loopback_hosts_pass() {
    let cases = [
        ("localhost", 200),
        ("LocalHost:8080", 200),
        ("127.0.0.1:1", 200),
        ("[::1]:8080", 200),
        ("shop.example", 403),
        ("localhost.shop.example", 403),
    ];
    assert_statuses(Http::new(), "host", &cases);
}

#[test]
fn by_default_only_loopback_origins_pass() {
    let cases = [
        ("http://localhost:5173", 200),
        ("https://127.0.0.1", 200),
        ("http://[::1]:3000", 200),
        ("https://shop.example", 403),
        ("http://localhost.shop.example", 403),
        ("null", 403),
    ];
    assert_statuses(Http::new(), "origin", &cases);
}

#[test]
fn an_allowed_host_passes_beside_loopback() {
    let http = Http::new().allow_host("shop.example").allow_host("till.example:8443");
    let cases = [
        ("shop.example", 200),
        ("shop.example:8080", 200),
        ("till.example:8443", 200),
        ("localhost", 200),
        ("till.example:8444", 403),
        ("www.shop.example", 403),
    ];
    assert_statuses(http, "host", &cases);
}

#[test]
fn an_allowed_origin_passes_with_its_scheme_and_port() {
    let http = Http::new()
        .allow_origin("https://shop.example/")
        .allow_origin("HTTPS://Upper.example")
        .allow_origin("http://till.example:8080")
        .allow_origin("https://any.example:*");
    let cases = [
        ("https://shop.example", 200),
        ("https://upper.example", 200),
        ("http://till.example:8080", 200),
        ("https://any.example:9", 200),
        ("http://localhost:5173", 200),
        ("https://shop.example:8443", 403),
        ("https://upper.example:8443", 403),
        ("http://shop.example", 403),
        ("http://till.example", 403),
    ];
    assert_statuses(http, "origin", &cases);
}

#[test]
fn every_request_of_a_session_is_checked() {
    let shop = Shop::open(|server| server);
    let page = shop.client(Older).connect().with_header("origin", "https://shop.example");
    let call = json!({"name": "refund", "arguments": {"order": 1}});
    assert_eq!(page.exchange("tools/call", call).status(), 403);
    for method in ["GET", "DELETE"] {
        assert_eq!(page.http(method, "/mcp", "").status(), 403);
    }
    assert_eq!(shop.tally().started, 0);
}

#[test]
fn an_entry_that_could_never_match_keeps_the_server_from_starting() {
    let hosts =
        ["https://shop.example", "shop.example/mcp", "*", "*.example", "", "shop.example:x"];
    let origins = ["shop.example", "*", "https://*.example", "https://shop.example/app", ""];
    for host in hosts {
        assert_does_not_start(Http::new().allow_host(host), host, "\"mcp.example.com\"");
    }
    for origin in origins {
        let http = Http::new().allow_origin(origin);
        assert_does_not_start(http, origin, "\"https://app.example.com\"");
    }
}

#[track_caller]
fn assert_does_not_start(http: Http, entry: &str, fix: &str) {
    let server = Server::new("shop", "1.0.0").with_http(http);
    let error = server.clone().into_router::<()>("/mcp").expect_err(entry).to_string();
    assert!(error.contains(&format!("{entry:?}")) && error.contains(fix), "{error}");
    let served = finish(&runtime(), server.serve_http("127.0.0.1:0"));
    assert_eq!(served.unwrap_err().to_string(), error);
}

//! `/mcp/`, beside whatever routes an application has.

use axum::Router;
use axum::extract::Request;
use axum::http::StatusCode;
use axum::middleware::map_request;
use axum::routing::{any, get, post};
use failure_first::Server;

use super::shop::Shop;
use crate::rig::Revision::Older;
use crate::rig::{Client, Exchange, Server as Process, Stage, opening};

fn initialize(client: &Client, path: &str) -> Exchange {
    client.http("POST", path, &opening()[0].to_string())
}

fn mounted(mount: impl FnOnce(Router) -> Router) -> Shop {
    Shop::open_in(|server| server, mount)
}

#[test]
fn a_slash_after_the_path_reaches_the_same_sessions() {
    let stage = Stage::new();
    let alone = Process::on_http(stage.command("--http"));
    let shop = Shop::open(|server| server);
    for client in [alone.client(Older), shop.client(Older)] {
        let hello = initialize(&client, "/mcp/");
        let client = client.with_header("mcp-session-id", hello.header("mcp-session-id").unwrap());
        client.sync();
        assert_eq!(client.http("GET", "/mcp/", "").status(), 200);
        assert!(client.http("DELETE", "/mcp/", "").status() < 300);
        assert_eq!(client.http("GET", "/mcp", "").status(), 404);
    }
}

#[test]
fn an_applications_own_handler_there_stays() {
    for theirs in [post(async || "theirs"), any(async || "theirs")] {
        let before = mounted(|mcp| Router::new().route("/mcp/", theirs.clone()).merge(mcp));
        let after = mounted(|mcp| mcp.route("/mcp/", theirs));
        for shop in [before, after] {
            assert_eq!(initialize(&shop.client(Older), "/mcp/").text(), "theirs");
            shop.client(Older).connect();
        }
    }
}

#[test]
fn so_does_a_second_mount_there() {
    let second = Server::new("second", "1.0.0").into_router("/mcp/").unwrap();
    let shop = mounted(|mcp| mcp.merge(second));
    for (path, name) in [("/mcp", "shop"), ("/mcp/", "second")] {
        let hello = initialize(&shop.client(Older), path).response();
        assert_eq!(hello["result"]["serverInfo"]["name"], name);
    }
}

#[test]
fn the_paths_below_it_and_the_fallback_are_the_applications() {
    let shop = mounted(|mcp| {
        let below = Router::new().route("/mcp/{*rest}", get(async || "below"));
        below.fallback(async || "elsewhere").merge(mcp)
    });
    let client = shop.client(Older);
    assert_eq!(client.http("GET", "/mcp/help", "").text(), "below");
    assert_eq!(client.http("GET", "/mcpx/", "").text(), "elsewhere");
    assert!(initialize(&client, "/mcp/").header("mcp-session-id").is_some());
}

#[test]
fn the_applications_guard_covers_both_paths() {
    let guard = map_request(async |_: Request| Err::<Request, _>(StatusCode::UNAUTHORIZED));
    let shop = mounted(|mcp| mcp.route_layer(guard));
    for path in ["/mcp", "/mcp/"] {
        assert_eq!(initialize(&shop.client(Older), path).status(), 401);
    }
}

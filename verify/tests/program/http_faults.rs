//! HTTP servers that misbehave, and addresses and headers that are wrong.

use std::io;
use std::sync::{Arc, Mutex};

use axum::Router;
use axum::body::Body;
use axum::response::{Html, IntoResponse, Redirect, Response};
use axum::routing::{MethodRouter, post};
use futures::{StreamExt, stream};
use http::{HeaderMap, StatusCode};
use serde_json::{Value, json};
use tokio::io::{AsyncReadExt, AsyncWriteExt};

use crate::audit::{checks_with, lookup};
use crate::run::{Run, program};
use crate::served::Served;

const TOKEN: &str = "hush-1234";
const BEARER: &str = "Authorization: Bearer hush-1234";

fn call(served: &Served, flags: &[&str]) -> Run {
    program(&[&["call", "--server", &served.url()], flags, &["tools/call", "t"]].concat())
}

fn serve(methods: MethodRouter) -> Served {
    Served::router(Router::new().route("/mcp", methods))
}

/// Gives the same response to every request.
fn always<R: IntoResponse>(response: impl Fn() -> R + Clone + Send + Sync + 'static) -> Served {
    serve(post(async move || response().into_response()))
}

/// A sound server with a session, up to a call. `on_call` is given the id of that request.
fn handler<R: IntoResponse>(
    on_call: impl Fn(&Value) -> R + Clone + Send + Sync + 'static,
) -> MethodRouter {
    post(async move |body: String| {
        let request: Value = serde_json::from_str(&body).unwrap();
        let id = &request["id"];
        let answer = match request["method"].as_str().unwrap() {
            "initialize" => json!({
                "protocolVersion": "2025-11-25",
                "capabilities": {"tools": {}},
                "serverInfo": {"name": "mock", "version": "1"},
            }),
            "tools/list" => json!({"tools": [lookup("t", json!({"readOnlyHint": true}))]}),
            "tools/call" => return on_call(id).into_response(),
            _ => return StatusCode::ACCEPTED.into_response(),
        };
        let headers = [("content-type", "application/json"), ("mcp-session-id", "s")];
        (headers, result(id, answer)).into_response()
    })
}

fn result(id: &Value, result: Value) -> String {
    json!({"jsonrpc": "2.0", "id": id, "result": result}).to_string()
}

fn error(id: &Value, message: &str) -> String {
    json!({"jsonrpc": "2.0", "id": id, "error": {"code": -32000, "message": message}}).to_string()
}

fn events(body: impl Into<Body>) -> Response {
    ([("content-type", "text/event-stream")], body.into()).into_response()
}

/// A body whose connection breaks after `start`.
fn broken(start: &'static str) -> Body {
    let end = async {
        tokio::task::yield_now().await;
        Err(io::Error::other("broken"))
    };
    Body::from_stream(stream::iter([Ok(start)]).chain(stream::once(end)))
}

#[test]
fn a_refused_connection_names_the_address() {
    // The port stays ours, as it is bound. It does not listen.
    let socket = tokio::net::TcpSocket::new_v4().unwrap();
    socket.bind("127.0.0.1:0".parse().unwrap()).unwrap();
    let url = format!("http://{}/mcp", socket.local_addr().unwrap());

    let run = program(&["audit", "--json", "--server", &format!("{url}?key={TOKEN}")]);
    run.assert_failed(3, &["SERVER_UNREACHABLE", &format!("{url}: Connection refused")]);
    assert_eq!(run.json()["passed"], false);
}

#[test]
fn each_status_has_its_remedy() {
    for (status, flags, code, words) in [
        (401, &[][..], 7, "Send a token"),
        (401, &["--header", BEARER], 7, "whether it has expired"),
        (403, &[], 7, "may do this"),
        (404, &[], 7, "often ends in /mcp"),
        (429, &[], 7, "Wait, then retry"),
        (502, &[], 5, "Check its log"),
    ] {
        let status = StatusCode::from_u16(status).unwrap();
        call(&always(move || (status, "\u{1b}[2Jno")), flags)
            .assert_failed(code, &[&format!(r"with {status}: `\u{{1b}}[2Jno`"), words]);
    }
}

#[test]
fn what_is_not_mcp_is_named() {
    let page = || Html("<h1>Sign in</h1>");
    for (served, words) in [
        (always(page), "with an HTML page"),
        (always(move || (StatusCode::NOT_FOUND, page())), "404 Not Found. Check"),
        (always(|| r#"{"ok":true}"#), r#"sent `{"ok":true}` in place of"#),
        (serve(handler(|_| StatusCode::ACCEPTED)), "sent nothing in place of"),
        (serve(handler(|_| result(&json!("other"), json!({})))), r#""id":"other""#),
        (serve(handler(|_| events("data: hello\n\n"))), "sent `hello` in place of"),
        (serve(handler(|_| events(format!("data: {}\n\n", error(&json!(null), "lost"))))), "lost"),
        (serve(handler(|_| events("hello\n"))), "event stream that is malformed"),
    ] {
        call(&served, &[]).assert_failed(7, &["PROTOCOL_ERROR", words]);
    }
}

#[test]
fn a_port_that_does_not_speak_http_is_named() {
    let (served, listener) = Served::listen();
    served.runtime.spawn(async move {
        while let Ok((mut client, _)) = listener.accept().await {
            client.read_u8().await.unwrap();
            client.write_all(b"-ERR unknown command\r\n").await.unwrap();
            client.read_to_end(&mut Vec::new()).await.ok();
        }
    });
    call(&served, &[]).assert_failed(7, &["did not answer the handshake in HTTP"]);
}

#[test]
fn a_redirect_is_not_followed() {
    let elsewhere = always(|| "");
    let location = format!("{}?key={TOKEN}", elsewhere.url());
    let run = call(&always(move || Redirect::temporary(&location)), &["--header", BEARER]);
    run.assert_failed(7, &[&format!("307 Temporary Redirect, to `{}`", elsewhere.url())]);
    assert_eq!(elsewhere.requests("none"), [""; 0]);
}

#[test]
fn a_reply_is_printed_as_written_whatever_is_around_it() {
    let reply = || json!({"content": [], "extra": 1});
    let served = serve(handler(move |id| {
        let progress = r#"{"jsonrpc":"2.0","method":"notifications/tools/list_changed"}"#;
        let answer = result(id, reply());
        events(format!(
            ": hi\r\n\r\nevent: ping\ndata: 1\n\ndata: {progress}\n\ndata: {answer}\n\ndata: [DONE]\n\n"
        ))
    }));
    let run = call(&served, &[]);
    assert_eq!((run.code, run.json()), (0, reply()));
}

#[test]
fn a_server_of_the_newer_revision_alone_is_reached() {
    let served = serve(post(async |body: String| {
        let request: Value = serde_json::from_str(&body).unwrap();
        let answer = match request["method"].as_str().unwrap() {
            "initialize" => return (StatusCode::BAD_REQUEST, error(&request["id"], "too old")),
            "server/discover" => json!({
                "resultType": "complete",
                "supportedVersions": ["2026-07-28"],
                "capabilities": {"tools": {}},
                "ttlMs": 0,
                "cacheScope": "private",
            }),
            _ => json!({"tools": [], "content": []}),
        };
        (StatusCode::OK, result(&request["id"], answer))
    }));
    assert_eq!(call(&served, &[]).code, 0);
    call(&served, &["--protocol", "2025-11-25"]).assert_failed(7, &["too old", "the URL is"]);
}

#[test]
fn a_response_that_ends_early_is_a_disconnect() {
    for served in [
        serve(handler(|_| events(": hi\n\n"))),
        serve(handler(|_| events(broken("data: {")))),
        serve(handler(|_| broken("{"))),
        // It offers to resume, and then does not.
        serve(handler(|_| events("id: 1\nretry: 1\ndata:\n\n"))),
    ] {
        call(&served, &[])
            .assert_failed(6, &["SERVER_DISCONNECTED", "ended before it answered tools/call t"]);
    }
    let forgetful = serve(handler(|_| StatusCode::NOT_FOUND));
    call(&forgetful, &[]).assert_failed(6, &["no longer knew its session"]);
    assert_eq!(forgetful.requests("none"), ["POST", "POST", "POST", "DELETE"]);
}

#[test]
fn a_stream_is_resumed_from_its_last_event() {
    let open_request = Arc::new(Mutex::new(Value::Null));
    let noted = open_request.clone();
    let pause = handler(move |id| {
        *noted.lock().unwrap() = id.clone();
        events("id: 7\nretry: 1\ndata:\n\n")
    });
    let served = serve(pause.get(async move |headers: HeaderMap| {
        let after = headers["last-event-id"].to_str().unwrap();
        let answer = result(&open_request.lock().unwrap(), json!({"content": [], "after": after}));
        events(format!("data: {answer}\n\n"))
    }));
    assert_eq!(call(&served, &[]).json()["after"], "7");
}

#[test]
fn a_stream_that_has_answered_is_not_resumed() {
    let served =
        serve(handler(|id| events(format!("id: 7\nretry: 0\ndata: {}\n\n", error(id, "no")))));
    let run = program(&["audit", "--json", "--server", &served.url()]);
    assert!(checks_with("passed", &run).contains(&"answers".to_owned()), "{run:#?}");
    assert!(!served.requests("none").contains(&"GET".to_owned()));
}

#[test]
fn a_reply_without_end_is_cut_off() {
    let endless = || {
        let spaces = axum::body::Bytes::from(vec![b' '; 1 << 16]);
        Body::from_stream(stream::repeat_with(move || io::Result::Ok(spaces.clone())))
    };
    for served in [serve(handler(move |_| endless())), serve(handler(move |_| events(endless())))] {
        call(&served, &[]).assert_failed(7, &["tools/call t is over 16 MiB"]);
    }
}

#[test]
fn a_timeout_sends_a_cancel_and_then_ends_the_session() {
    let silence = || Body::from_stream(stream::pending::<io::Result<String>>());
    for served in [serve(handler(move |_| silence())), serve(handler(move |_| events(silence())))] {
        call(&served, &["--timeout", "3"]).assert_failed(4, &["CLIENT_TIMEOUT", "tools/call t"]);
        assert_eq!(served.requests("none"), ["POST", "POST", "POST", "POST", "DELETE"]);
    }
}

#[test]
fn a_token_that_an_error_repeats_is_not_printed() {
    let words = || format!("bad token {TOKEN}");
    let refusal = move || json!({"isError": true, "content": [{"type": "text", "text": words()}]});
    for served in [
        always(move || (StatusCode::UNAUTHORIZED, words())),
        always(move || error(&json!(0), &words())),
        serve(handler(move |id| error(id, &words()))),
        serve(handler(move |id| result(id, refusal()))),
    ] {
        let audit = program(&["audit", "--server", &served.url(), "--header", BEARER]);
        for run in [call(&served, &["--header", BEARER]), audit] {
            let printed = run.stdout + &run.stderr;
            assert!(
                printed.contains("bad token [header]") && !printed.contains(TOKEN),
                "{printed}"
            );
        }
    }
}

#[test]
fn an_audit_blames_a_tool_for_a_server_error_and_not_for_a_refusal() {
    let audit = |status: StatusCode| {
        let served = serve(handler(move |id| (status, error(id, "no"))));
        let bare = serve(handler(move |_| status));
        [served, bare].map(|served| program(&["audit", "--json", "--server", &served.url()]))
    };
    let [with_error, bare] = audit(StatusCode::INTERNAL_SERVER_ERROR);
    assert!(checks_with("failed", &with_error).contains(&"tool-errors".to_owned()));
    assert_eq!(checks_with("failed", &bare), ["answers"]);

    for run in audit(StatusCode::TOO_MANY_REQUESTS) {
        run.assert_failed(7, &["REQUEST_REFUSED"]);
        assert_eq!(run.json()["passed"], false);
    }
}

#[test]
fn a_bad_address_or_header_is_refused_without_quoting_it() {
    let served = always(|| "");
    let url = served.url();
    for (server, header, fix) in [
        (url.as_str(), format!("Bearer {TOKEN}"), "a name and a colon"),
        (&url, format!("Bearer {TOKEN}: a"), "a name and a colon"),
        (&url, "X-Key: ".to_owned(), "x-key has no value"),
        (&url, format!("X-Key: {TOKEN}\r\nX-More: 1"), "not printable ASCII"),
        (&url, format!("Mcp-Session-Id: {TOKEN}"), "sets the header mcp-session-id itself"),
        (&url.replace("//", &format!("//me:{TOKEN}@")), BEARER.to_owned(), "a password"),
        (&format!("{url} {TOKEN}"), BEARER.to_owned(), "the URL is not valid"),
        ("./no-such-server", BEARER.to_owned(), "a header is for a URL"),
    ] {
        let run = program(&["call", "--server", server, "--header", &header, "tools/list"]);
        run.assert_failed(2, &[fix]);
        assert!(!run.stderr.contains(TOKEN), "{run:#?}");
    }
    assert_eq!(served.requests("none"), [""; 0]);

    program(&["call", "--server", &served.address.to_string(), "tools/list"])
        .assert_failed(3, &["start it with http://"]);
}

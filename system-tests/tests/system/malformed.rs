//! Requests that break the protocol. Each gets a true and short error, which shows no secret.

use serde_json::{Value, json};

use crate::rig::{Revision, Server, Stage, eventually, until};

/// Sends a line on stdio, and gives the next message that answers no request of the rig's.
#[track_caller]
fn answer_to(server: &Server, line: &str) -> Value {
    let before = server.wire.others().len();
    server.wire.write_line(line);
    eventually("an answer", || server.wire.others().get(before).cloned())
}

fn job(id: &str, name: &str, style: &str) -> String {
    let params = json!({"name": "patient", "arguments": {"name": name, "style": style}});
    json!({"jsonrpc": "2.0", "id": id, "method": "tools/call", "params": params}).to_string()
}

fn cancel(id: &str) -> String {
    json!({"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"requestId": id}})
        .to_string()
}

#[test]
fn each_cause_on_stdio_has_its_own_sentence() {
    let stage = Stage::new();
    let server = stage.serve("");
    let ping =
        |params: &str| format!(r#"{{"jsonrpc":"2.0","id":"a","method":"ping","params":{params}}}"#);
    let deep = format!(r#"{{"a":{}{}}}"#, "[".repeat(126), "]".repeat(126));
    for (line, id, code, words) in [
        (ping("{oops}"), json!("a"), -32700, "not valid JSON"),
        (ping(r#"{"a":"\ud800"}"#), json!("a"), -32700, "not valid JSON"),
        ("hello".into(), json!(null), -32700, "not valid JSON"),
        (r#"{"jsonrpc":"2.0","method":"pi"#.into(), json!(null), -32700, "not valid JSON"),
        (format!("[{}]", ping("{}")), json!(null), -32600, "no batches"),
        (r#"["2.0","tools/call","a",{"name":"noise"}]"#.into(), json!(null), -32600, "no batches"),
        ("7".into(), json!(null), -32600, "not JSON-RPC"),
        (
            r#"{"jsonrpc":"2.0","id":true,"method":"ping"}"#.into(),
            json!(null),
            -32600,
            "not JSON-RPC",
        ),
        (ping("{}").replace("2.0", "1.0"), json!("a"), -32600, "not JSON-RPC"),
        (ping(&deep), json!("a"), -32600, "deeper than 127 levels"),
        (ping(&" ".repeat(17 << 20)), json!("a"), -32600, "longer than 16777216 bytes"),
    ] {
        let answer = answer_to(&server, &line);
        assert_eq!(
            (answer.get("id"), &answer["error"]["code"]),
            (Some(&id), &json!(code)),
            "{answer}"
        );
        assert!(answer["error"]["message"].as_str().unwrap().contains(words), "{answer}");
    }
    assert!(answer_to(&server, &ping(&deep.replacen("[]", "", 1)))["result"].is_object());
}

#[test]
fn a_notification_or_a_response_is_never_answered() {
    let stage = Stage::new();
    let server = stage.serve("");
    server.wire.write_line(r#"{"jsonrpc":"1.0","method":"notifications/other"}"#);
    server.wire.write_line(r#"{"jsonrpc":"2.0","id":1,"error":7}"#);
    server.sync();
    assert_eq!(server.wire.others(), [Value::Null; 0]);
    assert_eq!(server.log().matches("skipped a line of input").count(), 2);
}

#[test]
fn a_repeated_id_is_refused_and_the_first_request_goes_on() {
    let stage = Stage::new();
    let server = stage.serve("");
    for (id, name) in [("x", "answered"), ("y", "cancelled")] {
        server.wire.write_line(&job(id, name, "awaiting"));
        let refusal = answer_to(&server, &job(id, "second", "awaiting"));
        assert_eq!((&refusal["id"], &refusal["error"]["code"]), (&json!(id), &json!(-32600)));
    }
    stage.wait_for("start cancelled");
    server.wire.write_line(&cancel("y"));
    stage.wait_for("stop cancelled");
    stage.open("answered");
    let reply = eventually("the reply", || server.wire.others().get(2).cloned());
    assert_eq!(reply["result"]["structuredContent"]["text"], "did answered");
    assert_eq!(stage.count("start second"), 0);
}

#[test]
fn an_id_that_is_used_again_after_a_cancel_gets_its_own_reply() {
    let stage = Stage::new();
    let server = stage.serve("--log info");
    server.wire.write_line(&job("x", "first", "blocking"));
    for (round, [cancelled, next]) in [["first", "second"], ["second", "third"]].iter().enumerate()
    {
        stage.wait_for(&format!("start {cancelled}"));
        server.wire.write_line(&format!("{}\n{}", cancel("x"), job("x", next, "awaiting")));
        until("the cancelled call to end", || server.log().matches(" call ").count() > round);
    }
    stage.wait_for("stop second");
    stage.open("third");
    let reply = eventually("the reply", || server.wire.others().first().cloned());
    assert_eq!(
        (&reply["id"], &reply["result"]["structuredContent"]["text"]),
        (&json!("x"), &json!("did third"))
    );
}

#[test]
fn a_subscription_keeps_an_id_that_is_used_again() {
    let stage = Stage::new();
    let server = stage.serve("");
    let meta = json!({
        "io.modelcontextprotocol/protocolVersion": "2026-07-28",
        "io.modelcontextprotocol/clientCapabilities": {},
    });
    let params = json!({"_meta": meta, "notifications": {"toolsListChanged": true}});
    let listen =
        json!({"jsonrpc": "2.0", "id": "x", "method": "subscriptions/listen", "params": params});
    for _ in 0..2 {
        let notice = answer_to(&server, &listen.to_string());
        assert_eq!(notice["params"]["_meta"]["io.modelcontextprotocol/subscriptionId"], "x");
        server.wire.write_line(&cancel("x"));
    }
}

#[test]
fn no_error_quotes_a_request_or_grows_with_it() {
    let stage = Stage::new();
    let on_stdio = stage.serve("--log debug");
    let on_http = stage.serve_router("--log debug");
    let clients = Revision::BOTH.map(|revision| on_http.client(revision).connect());
    for padding in [0, 100_000] {
        let secret = format!(r#"{{"token": "hunter2{}"}}"#, "x".repeat(padding));
        let long = "y".repeat(100_000);
        let version = json!({"io.modelcontextprotocol/protocolVersion": long});
        for (method, params) in [
            ("tools/call", json!(secret)),
            ("tools/call", json!([secret])),
            ("tools/call", json!({"arguments": secret})),
            ("tools/call", json!({"name": [secret], "arguments": secret})),
            ("tools/call", json!({"name": "sign_in", "_meta": secret})),
            ("tools/call", json!({"name": "sign_in", "inputResponses": secret})),
            ("tools/call", json!({"name": "sign_in", "requestState": [secret]})),
            ("tools/call", json!({"name": "sign_in", "_meta": version})),
            ("tools/call", json!({"name": long})),
            ("prompts/get", json!({"name": "a", "arguments": secret})),
            ("resources/read", json!({"uri": long})),
            (&long, json!({})),
        ] {
            let message = json!({"jsonrpc": "2.0", "id": "a", "method": method, "params": params});
            let mut answers = vec![answer_to(&on_stdio, &message.to_string())];
            answers.extend(
                clients.iter().map(|it| it.http("POST", "/mcp", &message.to_string()).response()),
            );
            for answer in answers {
                let text = answer.to_string();
                assert!(text.len() < 5_000 && !text.contains("hunter2"), "{text:.500}");
                assert!(answer["error"].is_object() && answer["id"] == "a", "{text}");
            }
        }
    }
    assert!(!on_stdio.log().contains("hunter2") && !on_http.log().contains("hunter2"));
}

#[test]
fn a_known_method_with_malformed_params_is_not_called_unknown() {
    let stage = Stage::new();
    let server = stage.serve("");
    assert_eq!(server.request("prompts/get", json!({"name": 7}))["error"]["code"], -32602);
}

#[test]
fn a_method_of_another_revision_is_unknown_whatever_its_params() {
    let stage = Stage::new();
    let server = stage.serve_router("");
    let codes = |revision| {
        let client = server.client(revision).connect();
        ["initialize", "subscriptions/listen"]
            .map(|method| client.request(method, json!({}))["error"]["code"].take())
    };
    assert_eq!(codes(Revision::Older), [-32602, -32601]);
    assert_eq!(codes(Revision::Modern), [-32601, -32602]);
}

#[test]
fn a_cursor_that_the_server_did_not_give_is_refused() {
    let stage = Stage::new();
    let server = stage.serve("");
    for list in ["tools", "prompts", "resources", "resources/templates"] {
        let response = server.request(&format!("{list}/list"), json!({"cursor": "stale"}));
        assert_eq!(response["error"]["code"], -32602, "{list}: {response}");
    }
}

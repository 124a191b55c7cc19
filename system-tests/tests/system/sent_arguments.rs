//! An `arguments` member that is not an object, on each transport and revision.

use serde_json::{Value, json};

use crate::rig::{Client, Revision, Server, Stage, until};

/// Runs `test` against a new server for each transport and revision.
fn on_every_wire(flags: &str, test: impl Fn(&Stage, &Server, &Client)) {
    for revision in Revision::BOTH {
        let stage = Stage::new();
        let server = Server::on_stdio(stage.command(flags));
        if revision == Revision::Older {
            server.initialize();
            test(&stage, &server, &server);
        } else {
            test(&stage, &server, &server.modern());
        }

        let stage = Stage::new();
        let server = stage.serve_router(flags);
        test(&stage, &server, &server.client(revision).named("ada").connect());
    }
}

fn as_text(arguments: Value) -> Value {
    arguments.to_string().into()
}

#[test]
fn text_is_read_as_the_object_and_the_repair_is_reported() {
    on_every_wire("", |stage, _, client| {
        stage.open("a");
        let reply = client.call("patient", as_text(json!({"name": "a"})));
        assert_eq!(reply.did("a").data()["repaired"].as_array().unwrap().len(), 1);
        assert_eq!(client.job("patient", "a").did("a").data().get("repaired"), None);
    });
}

#[test]
fn null_and_empty_text_are_no_arguments() {
    on_every_wire("", |_, _, client| {
        for nothing in [json!(null), json!("")] {
            client.call("patient", nothing).is("PARAM_MISSING").says("'name'");
        }
    });
}

#[test]
fn anything_else_is_a_bounded_fault_that_shows_no_secret() {
    let broken = format!(r#"{{"token": "hunter2", "slip": "{}"#, "x".repeat(100_000));
    let too_deep = format!(r#"{{"token": {}"hunter2"{}}}"#, "[".repeat(100), "]".repeat(100));
    on_every_wire("--wrap --log debug", |_, server, client| {
        for tool in ["sign_in", "greet"] {
            for sent in
                [json!(broken), json!(["hunter2"]), json!([]), json!(7), json!(r#""hunter2""#)]
            {
                let reply = client.call(tool, sent);
                let whole = reply.is("PARAM_TYPE_MISMATCH").0.to_string();
                assert!(whole.len() < 1_000 && !whole.contains("hunter2"), "{whole}");
            }
        }
        let reply = client.call("sign_in", json!(too_deep));
        assert!(!reply.says("PARAM_").0.to_string().contains("hunter2"), "{reply:?}");
        server.logged(&["PARAM_TYPE_MISMATCH"]);
        assert!(!server.log().contains("hunter2"));
    });
}

#[test]
fn a_wrapped_tool_gets_the_object() {
    on_every_wire("--wrap", |_, _, client| {
        client.call("greet", as_text(json!({"name": "Ada"}))).says("Hello, Ada!");
        let greet = |params| client.request("tools/call", params);
        let mut with_null = greet(json!({"name": "greet", "arguments": null}));
        let without = greet(json!({"name": "greet"}));
        with_null["id"] = without["id"].clone();
        assert_eq!(with_null, without);
    });
}

#[test]
fn the_call_reports_progress_and_can_be_cancelled() {
    on_every_wire("", |stage, _, client| {
        let call = client.with_progress("p").send("patient", as_text(json!({"name": "a"})));
        until("progress", || {
            client.wire.others().iter().any(|message| message["params"]["progressToken"] == "p")
        });
        stage.wait_for("start a");
        match client.headers.get("mcp-session-id") {
            // In a session, a lost connection is no cancel.
            Some(_) => _ = client.post(call.cancel_notice()),
            None => call.cancel(),
        }
        stage.wait_for("stop a");
    });
}

#[test]
fn a_task_is_started_joined_and_fetched() {
    on_every_wire("", |stage, _, client| {
        let task = client.call("background", as_text(json!({"name": "a"}))).task();
        assert_eq!(client.job("background", "a").task(), task);
        stage.open("a");
        client.call("task_status", as_text(json!({"task_id": task, "wait_seconds": 45}))).did("a");
    });
}

#[test]
fn a_client_that_takes_native_tasks_gets_one() {
    let stage = Stage::new();
    for server in [Server::on_stdio(stage.command("")), stage.serve_router("")] {
        let created = server.with_native_tasks().call("background", as_text(json!({"name": "a"})));
        assert_eq!(created.0["resultType"], "task");
    }
}

#[test]
fn headers_are_compared_with_arguments_of_any_size_and_do_not_quote_them() {
    let stage = Stage::new();
    let server = stage.serve_router("--wrap");
    let client = server.with_header("mcp-param-region", "north");
    for length in [1, 100_000] {
        let parcel = |region| json!({"region": region, "content": "x".repeat(length)});
        client.call("ship", parcel("north")).says(&format!("{length} bytes to north"));
        for client in [&client, &*server] {
            let call = json!({"name": "ship", "arguments": parcel("hunter2")});
            let response = client.request("tools/call", call);
            assert_eq!(response["error"]["code"], -32020);
            assert!(!response.to_string().contains("hunter2"), "{response}");
        }
    }
}

#[test]
fn a_wrapped_tool_on_stdio_is_not_under_the_limit_on_bytes() {
    let stage = Stage::new();
    let parcel = json!({"region": "north", "content": "x".repeat(5_000_000)});
    stage.serve("--wrap").call("ship", parcel).says("5000000 bytes");
}

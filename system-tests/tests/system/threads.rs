//! Which thread an author's code gets on stdio, and that it cannot tell.

use serde_json::json;

use crate::rig::Stage;

/// On the library's own runtime, and on each kind of the author's.
const RUNTIMES: [&str; 3] = ["", "--wrap", "--current-thread"];

#[test]
fn requests_and_deadlines_are_served_while_bodies_block() {
    for flags in RUNTIMES {
        let stage = Stage::new();
        let server = stage.serve(flags);
        let block = |tool, name| server.send(tool, json!({"name": name, "style": "blocking"}));
        // The first may take the thread that read it. The others find that one taken.
        let alone = block("patient", "alone");
        stage.wait_for("start alone");
        for late in ["a", "b", "c"].map(|name| block("brief", name)) {
            late.reply().is("TIMEOUT_STILL_RUNNING");
        }
        stage.open("quick");
        server.job("patient", "quick").did("quick");

        stage.open("alone");
        alone.reply().did("alone");
        block("brief", "again").reply().is("TIMEOUT_STILL_RUNNING");
    }
}

#[test]
fn a_body_that_blocks_for_good_does_not_keep_the_process_alive() {
    for flags in RUNTIMES {
        let stage = Stage::new();
        let mut server = stage.serve(&format!("{flags} --grace 0"));
        let _call = server.send("patient", json!({"name": "a", "style": "blocking"}));
        stage.wait_for("start a");
        server.wire.close_input();
        assert!(server.exit().success(), "{flags}");
    }
}

#[test]
fn a_body_may_block_in_place_or_on_its_runtime() {
    for flags in RUNTIMES {
        let stage = Stage::new();
        let server = stage.serve(&format!("{flags} --blocking bodies"));
        for tool in ["in_place", "on_runtime"] {
            server.call(tool, json!({})).is("OK");
        }
        assert_eq!(stage.journal(), ["done in_place", "done on_runtime"], "{flags}");
    }
}

#[test]
fn code_that_runs_where_its_request_was_read_may_block_in_place() {
    let call = json!({"name": "patient", "arguments": {"name": "a"}});
    let with_flag = |tool: &str| json!({"name": tool, "arguments": {"flag": true}});
    let requests = [
        ("deserialize-with", "tools/call", with_flag("deserialized")),
        ("try-from", "tools/call", with_flag("converted")),
        ("policy", "tools/call", call.clone()),
        ("observer", "tools/call", call),
        ("prompt", "prompts/get", json!({"name": "slow"})),
        ("wrapped", "tools/call", json!({"name": "wrapped"})),
    ];
    for (place, method, params) in requests {
        let stage = Stage::new();
        stage.open("a");
        let server = stage.serve(&format!("--blocking {place}"));
        assert_ne!(server.result_of(method, params)["isError"], true, "{place}");
        assert_eq!(stage.count(&format!("done {place}")), 1, "{place}");
    }
}

#[test]
fn so_may_a_prompt_whose_handle_is_made_while_the_server_runs() {
    let stage = Stage::new();
    let server = stage.serve("--blocking late-prompt");
    stage.open("prompt");
    stage.wait_for("added prompt");
    server.result_of("prompts/get", json!({"name": "slow"}));
    assert_eq!(stage.count("done prompt"), 1);
}

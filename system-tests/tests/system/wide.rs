//! Large requests: what is taken, what is refused, and the memory that either costs.

use serde_json::{Map, Value, json};

use crate::rig::{Client, Reply, Revision, Server, Stage, until};

/// The 64 MiB of the manual, less 22 for the program's code. How much of that is resident has to do
/// with the build and the page cache, and not with the request.
const MAX_DATA_KIB: usize = 42 * 1024;

#[track_caller]
fn assert_within_memory(server: &Server) {
    let peak = server.measure("VmHWM") - server.measure("RssFile");
    assert!(peak < MAX_DATA_KIB, "the server's data took {peak} KiB");
}

/// Runs `test` against a new server on stdio.
fn on_stdio(flags: &str, test: impl Fn(&Client)) {
    let stage = Stage::new();
    let server = stage.serve(&format!("--wide {flags}"));
    test(&server);
    assert_within_memory(&server);
}

/// The same, and then on HTTP with each revision.
fn on_every_wire(flags: &str, test: impl Fn(&Client)) {
    on_stdio(flags, &test);
    for revision in Revision::BOTH {
        let stage = Stage::new();
        let server = stage.serve_router(&format!("--wide {flags}"));
        test(&server.client(revision).named("ada").connect());
        assert_within_memory(&server);
    }
}

fn times(count: usize, item: Value) -> Value {
    vec![item; count].into()
}

/// 3.8 MiB.
fn too_wide() -> Value {
    times(500_000, json!({"a": 1}))
}

#[track_caller]
fn assert_too_wide(reply: Reply) {
    reply.is("PARAM_OUT_OF_RANGE").says("limit of 250000 values").says("in several calls");
    assert!(reply.says("The tool did not run.").text().len() < 1_000);
}

#[track_caller]
fn assert_counted(client: &Client, tool: &str, goods: &Value, count: usize) {
    assert_eq!(client.call(tool, json!({"goods": goods})).data()["value"], count);
}

#[test]
fn wide_arguments_are_refused_unbuilt() {
    let arguments = json!({"name": too_wide()});
    on_every_wire("--wrap", |client| {
        assert_too_wide(client.call("patient", arguments.clone()));
        assert_too_wide(client.call("greet", arguments.clone()));
    });
}

#[test]
fn a_tool_that_does_not_exist_is_still_unknown() {
    let stage = Stage::new();
    let server = stage.serve("");
    let call = json!({"name": "nothing", "arguments": {"name": too_wide()}});
    assert_eq!(server.request("tools/call", call)["error"]["code"], -32602);
}

#[test]
fn wide_json_text_is_refused_unbuilt() {
    let list = times(390_000, json!({"a": 1})).to_string();
    let whole = format!(r#"{{"goods":{{"rows":{list}}}}}"#);
    on_every_wire("--wrap", |client| {
        assert_too_wide(client.call("take", json!(whole)));
        assert_too_wide(client.call("greet", json!(whole)));
        assert_too_wide(client.call("take", json!({"args": whole})));
        assert_too_wide(client.call("take", json!({"goods": {"rows": list.replace('"', "'")}})));
    });
}

#[test]
fn texts_that_are_each_small_count_together() {
    let lists = times(400, times(1_000, json!({"a": 1})).to_string().into());
    on_stdio("", |client| {
        let reply = client.call("take", json!({"goods": {"lists": lists}}));
        reply.is("PARAM_OUT_OF_RANGE").says("limit of 250000 values");
    });
}

#[test]
fn any_other_wide_member_is_an_error_with_the_id() {
    let wide = too_wide();
    on_every_wire("", |client| {
        for (method, params) in [
            ("tools/call", json!({"name": "take", "arguments": {}, "_meta": {"a": wide}})),
            ("prompts/get", json!({"name": "a", "arguments": {"a": wide}})),
        ] {
            let error = &client.request(method, params)["error"];
            assert_eq!(error["code"], -32600);
            assert!(error["message"].as_str().unwrap().contains("values"), "{error}");
        }
    });
}

#[test]
fn other_members_may_be_as_large_as_their_limits() {
    let meta = json!({"a": times(3_900, json!({"a": "\n"})), "b": "\n".repeat(10) + &"x".repeat(4_100_000)});
    on_every_wire("", |client| {
        assert!(client.result_of("tools/list", json!({"_meta": meta}))["tools"].is_array());
    });
}

#[test]
fn the_most_texts_are_taken() {
    let goods = json!({"texts": times(249_900, json!("thirteen long"))});
    on_every_wire("", |client| assert_counted(client, "take", &goods, 249_900));
}

#[test]
fn the_largest_value_that_serde_copies_is_taken() {
    let entries: Map<_, _> =
        (0..83_000).map(|key| (format!("{key:025}"), json!("seventeen letters"))).collect();
    let goods = json!({"lists": [[entries]]});
    on_stdio("", |client| assert_counted(client, "take_once", &goods, 1));
}

#[test]
fn long_lists_are_taken_where_their_values_are_kept() {
    let ids = json!({"texts": times(100_000, json!("0b9d2c1e-7f43-4a55-9c1d-2f6a8e3b7d10"))});
    on_stdio("", |client| assert_counted(client, "take_once", &ids, 100_000));
    let rows = json!({"rows": times(11_000, json!({"a": 1, "b": 2, "c": 3, "d": "four"}))});
    on_stdio("", |client| assert_counted(client, "take_once", &rows, 11_000));
}

#[test]
fn many_defaults_are_counted() {
    let goods = json!({"rows": times(24_000, json!({}))});
    on_stdio("", |client| {
        let reply = client.call("take", json!({"goods": goods}));
        let listed = reply.data()["defaults"].as_object().unwrap();
        assert_eq!(listed["..."], format!("and {} more", 4 * 24_000 - (listed.len() - 1)));
    });
}

#[test]
fn what_a_check_makes_of_arguments_is_bounded_too() {
    let texts = times(240_000, json!("fourteen long."));
    let nest = (0..25).fold(texts.clone(), |inner, _| json!({"inner": inner}));
    let folder = (0..14).fold(
        json!({"sizes": times(200_000, json!(1))}),
        |inner, _| json!({"folders": {"x".repeat(60): inner}}),
    );
    for goods in [
        json!({"nest": nest}),
        json!({"folder": folder}),
        json!({"secrets": texts}),
        json!({"texts": texts}),
    ] {
        on_stdio("", |client| {
            let reply = client.call("take_once", json!({"goods": goods}));
            assert_too_wide(reply.says("more memory to check").clone());
        });
    }
}

#[test]
fn a_small_value_may_be_copied_at_every_level() {
    let nest = (0..8).fold(times(1_000, json!("a")), |inner, _| json!({"inner": inner}));
    on_stdio("", |client| assert_counted(client, "take_once", &json!({"nest": nest}), 1));
}

#[test]
fn the_longest_line_on_stdio_is_answered() {
    let escapes = "\u{1}".repeat(2_700_000);
    let text = format!("\n{}", "x".repeat(16_000_000));
    let calls = [
        json!({"name": "take", "arguments": {"goods": {"rows": times(2_000_000, json!({"a": 1}))}}}),
        json!({"name": "take", "arguments": {"goods": {"texts": [text]}}}),
        json!({"name": "take_once", "arguments": {"goods": {"texts": [escapes]}}}),
        json!({"name": "take", "arguments": {"goods": {"texts": format!("['{escapes}']")}}}),
        json!({"name": "take", "_meta": {"a": text}}),
        json!({"name": "take", "_meta": {"a": escapes}, "arguments": {"goods": {"texts": times(249_000, json!("a"))}}}),
        json!({"name": text}),
    ];
    for call in calls {
        on_stdio("", |client| {
            assert!(client.request("tools/call", call.clone()).to_string().len() < 2_000);
        });
    }
}

#[test]
fn a_long_answer_that_nobody_asked_for_is_not_built() {
    let result = json!({"a": format!("\n{}", "x".repeat(16_000_000))});
    on_stdio("", |client| {
        client.wire.write_line(&json!({"jsonrpc": "2.0", "id": 1, "result": result}).to_string());
        client.sync();
    });
}

#[test]
fn the_limit_is_a_setting() {
    // Two objects, two keys and a list are 27.
    let numbers = |count| json!({"goods": {"numbers": times(count, json!(1))}});
    for limit in [100, 300_000] {
        let stage = Stage::new();
        let server = stage.serve(&format!("--wide --max-values {limit}"));
        assert_eq!(server.call("take", numbers(limit - 27)).data()["value"], limit - 27);
        let reply = server.call("take", numbers(limit - 26));
        reply.is("PARAM_OUT_OF_RANGE").says(&format!("limit of {limit} values"));
    }
}

/// Each body is 150 kB of text, and 12 MB once it is parsed.
#[test]
fn wide_calls_over_http_take_turns() {
    let stage = Stage::new();
    let server = stage.serve_router("--wide");
    let arguments = json!({"goods": {"lists": [times(19_000, json!({"a": 1}))]}});
    let calls: Vec<_> = (0..24).map(|_| server.send("hold", arguments.clone())).collect();
    until("two calls to start", || stage.count("start hold") >= 2);
    assert_eq!(server.call("page", json!({"length": 1})).data()["text"], "x");
    stage.open("hold");
    for call in calls {
        assert_eq!(call.reply().data()["value"], 19_000);
    }
    let mut running = 0;
    for entry in stage.journal() {
        running += if entry == "start hold" { 1 } else { -1 };
        assert!(running <= 2, "{running} calls were held at once");
    }
}

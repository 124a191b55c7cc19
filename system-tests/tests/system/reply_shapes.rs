//! Replies of every shape, over stdio and HTTP from a real process.
//!
//! There the library writes `structuredContent` itself, from the bytes of the text block. The
//! in-process client of the behaviour tests never takes that path.

use std::collections::HashMap;

use jsonschema::Validator;
use serde_json::{Value, json};

use crate::rig::{Client, Reply, Revision, Server, Stage, eventually};

/// Text that would break a message if it were copied carelessly.
const AWKWARD: &str = "\"}}\n\r\\ \u{0}\u{2028}é😀 \"structuredContent\":{";

/// A server, and the output schemas that it has listed.
struct Shapes {
    client: Client,
    schemas: HashMap<String, Validator>,
    _server: Server,
    _stage: Stage,
}

impl Shapes {
    /// Over HTTP, the older revision gets an event stream and the modern one a JSON body.
    fn on_each_transport() -> impl Iterator<Item = Self> {
        let on_stdio = Revision::BOTH.into_iter().map(Self::on_stdio);
        on_stdio.chain(Revision::BOTH.into_iter().map(Self::over_http))
    }

    fn on_stdio(revision: Revision) -> Self {
        let stage = Stage::new();
        let server = Server::on_stdio(stage.command("--shapes --wrap"));
        let client = match revision {
            Revision::Older => {
                server.initialize();
                Client::clone(&server)
            }
            Revision::Modern => server.modern(),
        };
        Self::new(client, server, stage)
    }

    fn over_http(revision: Revision) -> Self {
        let stage = Stage::new();
        let server = stage.serve_router("--shapes --wrap");
        Self::new(server.client(revision).connect(), server, stage)
    }

    fn new(client: Client, server: Server, stage: Stage) -> Self {
        let mut schemas = HashMap::new();
        for tool in client.tools() {
            if let Some(schema) = tool.get("outputSchema") {
                let name = tool["name"].as_str().unwrap().to_owned();
                schemas.insert(name, jsonschema::validator_for(schema).unwrap());
            }
        }
        Self { client, schemas, _server: server, _stage: stage }
    }

    /// Calls a tool that must succeed, and checks what every success promises.
    #[track_caller]
    fn succeed(&self, tool: &str, arguments: Value) -> Reply {
        let reply = self.client.call(tool, arguments);
        let text: Value = serde_json::from_str(reply.is("OK").text()).unwrap();
        assert_eq!(*reply.data(), text, "{tool}");
        if let Err(error) = self.schemas[tool].validate(reply.data()) {
            panic!("{tool} breaks its output schema: {error} in {text}");
        }
        let way_on = ["next_offset", "next_cursor", "task_id"];
        let goes_on = way_on.iter().any(|member| text.get(member).is_some());
        let expected: &[&str] = if goes_on { &["failure-first/next"] } else { &[] };
        assert_eq!(library_keys(&reply), expected, "{tool}");
        assert_ne!(reply.0.get("_meta"), Some(&json!({})), "{tool}");
        assert_eq!(self.client.wire.others(), [Value::Null; 0], "{tool} wrote a stray line");
        reply
    }
}

/// The keys of a reply's `_meta`, less those of the protocol.
fn library_keys(reply: &Reply) -> Vec<&str> {
    let Some(meta) = reply.0.get("_meta") else { return Vec::new() };
    let keys = meta.as_object().unwrap().keys().map(String::as_str);
    keys.filter(|key| !key.starts_with("io.modelcontextprotocol/")).collect()
}

#[test]
fn structured_content_is_the_text_and_fits_the_schema() {
    // Longer than the buffers of the pipe and of the server.
    let long = "x".repeat(100_000);
    // The tool, its arguments, and one member of the reply that shows which shape it took.
    let cases = [
        ("nothing", json!({}), "/value", json!(null)),
        ("number", json!({"count": 1}), "/value", json!(0.1)),
        ("text", json!({"words": ""}), "/text", json!("")),
        ("text", json!({"words": AWKWARD}), "/text", json!(AWKWARD)),
        ("text", json!({"words": long}), "/text", json!(long)),
        ("text", json!({"words": long.repeat(2)}), "/total_bytes", json!(200_000)),
        ("list", json!({"count": 0}), "/items", json!([])),
        ("list", json!({"count": 2}), "/hint", json!("They start at 0.")),
        ("list", json!({"count": "2"}), "/items", json!([0, 1])),
        ("list", json!({"count": 9}), "/next_offset", json!(3)),
        ("page", json!({}), "/meta", json!(["id"])),
        ("stream", json!({}), "/items", json!([0, 1, 2])),
        ("record", json!({"words": AWKWARD}), "/value", json!({"name": null, "body": AWKWARD})),
        ("record", json!({"words": long}), "/complete", json!(false)),
        ("raw", json!({"json": r#"{ "a" : [1, {}] }"#}), "/value", json!({"a": [1, {}]})),
        ("account", json!({}), "/failed/0/item", json!("bad")),
        ("background", json!({"name": "a"}), "/status", json!("working")),
    ];
    for shapes in Shapes::on_each_transport() {
        for (tool, arguments, member, expected) in &cases {
            let reply = shapes.succeed(tool, arguments.clone());
            assert_eq!(reply.data().pointer(member), Some(expected), "{tool}: {}", reply.text());
            assert_eq!(reply.0["content"].as_array().unwrap().len(), 1, "{tool}");
        }
    }
}

#[test]
fn line_breaks_in_raw_json_do_not_end_the_message() {
    let expected = json!({"a": [1, 2]});
    for shapes in Shapes::on_each_transport() {
        for line_break in ["\n", "\r", "\r\n"] {
            let arguments = json!({"json": format!("{{{line_break}\"a\": [1,{line_break}2]}}")});
            let value = shapes.succeed("raw", arguments.clone());
            assert_eq!(value.data()["value"], expected);
            let list = shapes.succeed("raw_list", arguments.clone());
            assert_eq!(list.data()["items"], json!([expected]));

            let task = shapes.succeed("raw_later", arguments).task();
            let wait = json!({"task_id": task, "wait_seconds": 45});
            assert_eq!(shapes.succeed("task_status", wait).data()["value"], expected);
        }
    }
}

#[test]
#[ignore = "needs Valkey or Redis: run .ci/valkey"]
fn a_result_from_another_replica_keeps_the_digits_of_a_large_integer() {
    let stage = Stage::with_redis();
    let first = stage.serve("--shapes");
    let second = stage.serve("--shapes");
    let task = first.call("raw_later", json!({"json": "[1234567890123456789]"})).task();
    let reply = second.result(&task);
    reply.says("LARGE_INTEGERS:");
    assert_eq!(reply.data()["complete"], true);
    assert_eq!(reply.data()["exact_integers"], json!({"/value/0": "1234567890123456789"}));
}

#[test]
fn media_blocks_follow_the_text() {
    let media = json!([
        {"type": "image", "data": "iVBORw0KGgoA", "mimeType": "image/png"},
        {"type": "audio", "data": "aGk=", "mimeType": "audio/wav"},
    ]);
    let link = json!([{"type": "resource_link", "uri": "file:///a", "name": "a"}]);
    for shapes in Shapes::on_each_transport() {
        for (tool, blocks) in [("media", &media), ("link", &link)] {
            let reply = shapes.succeed(tool, json!({}));
            assert_eq!(json!(reply.0["content"].as_array().unwrap()[1..]), *blocks);
        }
    }
}

#[test]
fn the_result_of_a_native_task_has_structured_content_too() {
    let shapes = Shapes::on_stdio(Revision::Modern);
    let client = shapes.client.with_native_tasks();
    let task = client.call("raw_later", json!({"json": "[1]"})).task();
    let ended = eventually("the task to end", || {
        let details = client.result_of("tasks/get", json!({"taskId": task}));
        Some(details).filter(|details| details["status"] != "working")
    });
    let reply = Reply::of(ended);
    assert_eq!(*reply.data(), json!({"complete": true, "value": [1]}));
    assert_eq!(*reply.data(), reply.text().parse::<Value>().unwrap());
    assert_eq!(library_keys(&reply), [""; 0]);
}

#[test]
fn a_failure_and_the_text_of_a_plain_tool_get_no_structured_content() {
    for shapes in Shapes::on_each_transport() {
        let failures = [(json!({}), "PARAM_MISSING"), (json!({"json": "{"}), "EXEC_REJECTED")];
        for (arguments, code) in failures {
            let reply = shapes.client.call("raw", arguments);
            assert_eq!(reply.is(code).0.get("structuredContent"), None);
            assert_eq!(library_keys(&reply), ["failure-first/failure"]);
        }
        let plain = shapes.client.call("greet", json!({"name": "you"}));
        assert_eq!(plain.says("Hello, you!").0.get("structuredContent"), None);
        assert_eq!(library_keys(&plain), [""; 0]);
    }
}

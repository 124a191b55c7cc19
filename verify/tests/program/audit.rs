use serde_json::{Value, json};

use crate::run::{Run, program};
use crate::scripted::Scripted;

/// Names every field, type and bound of `lookup`, so it is a good answer to any probe.
const GOOD_REFUSAL: &str = "on_call() { refuse 'key is a required string of at most 9; key_typo is unknown; n is an integer from 1 to 5'; }";

fn audit(server: &str, flags: &[&str]) -> Run {
    program(&[&["audit", "--json", "--server", server], flags].concat())
}

pub fn checks_with(status: &str, run: &Run) -> Vec<String> {
    let report = run.json();
    let checks = report["checks"].as_array().unwrap().iter();
    let wanted = checks.filter(|check| check["status"] == status);
    wanted.map(|check| check["check"].as_str().unwrap().to_owned()).collect()
}

/// A tool that is declared well, in words that are not ours.
pub fn lookup(name: &str, annotations: Value) -> Value {
    json!({
        "name": name,
        "description": "Looks up a key. Returns up to 5 rows. Aborted after 3 seconds.",
        "annotations": annotations,
        "inputSchema": {"type": "object", "required": ["key"], "properties": {
            "key": {"type": "string", "maxLength": 9, "description": "The key."},
            "n": {"type": "integer", "minimum": 1, "maximum": 5, "description": "How many."},
        }},
    })
}

fn read_only_server(handlers: &str) -> Scripted {
    Scripted::new(json!([lookup("lookup", json!({"readOnlyHint": true}))]), handlers)
}

#[test]
fn a_good_server_in_another_language_passes() {
    let run = audit(&read_only_server(GOOD_REFUSAL).command(), &[]);
    assert_eq!(run.code, 0, "{run:#?}");
    assert_eq!(checks_with("passed", &run).len(), 15);
    assert_eq!(run.json()["exemptions"], json!([]));
}

#[test]
fn the_passes_that_rest_on_an_exemption_are_counted_beside_the_verdict() {
    let mut tool = lookup("lookup", json!({"readOnlyHint": false}));
    let blob = json!({"type": "object", "description": "At most 500 bytes as JSON."});
    tool["inputSchema"]["properties"]["a"] = blob.clone();
    tool["inputSchema"]["properties"]["b"] = blob;
    let server = Scripted::new(json!([tool]), "");

    let rule = "A size as JSON stands for all that is inside a value";
    let expected = json!([
        {"exemption": "json-size", "rule": rule, "check": "bounds", "passes": 2, "tools": ["lookup"]},
    ]);
    assert_eq!(audit(&server.command(), &[]).json()["exemptions"], expected);

    let run = program(&["audit", "--server", &server.command()]);
    assert!(run.stdout.contains(&format!("2 json-size, in bounds: {rule}\n       lookup")));
    assert!(run.stdout.ends_with("untested. 2 passes rest on an exemption.\n"), "{run:#?}");
}

#[test]
fn each_bad_answer_fails_its_own_checks() {
    let with_trace = GOOD_REFUSAL.replace("to 5", "to 5 (src/db.py:12)");
    let as_rpc_error = GOOD_REFUSAL
        .replace("refuse '", r#"error '{"code":-32602,"message":""#)
        .replace("5'", r#"5"}'"#);
    for (handlers, expected) in [
        ("", "refuses unknown-arguments"),
        ("on_call() { exit 1; }", "answers"),
        ("on_call() { refuse 'Bad input'; }", "unknown-arguments names-field says-fix all-faults"),
        ("on_call() { refuse 'key, key_typo or n is bad'; }", "says-fix"),
        (&with_trace, "no-internals"),
        (&as_rpc_error, "tool-errors"),
        (&format!("echo Ready; {GOOD_REFUSAL}"), "stdout"),
    ] {
        let run = audit(&read_only_server(handlers).command(), &[]);
        assert_eq!(checks_with("failed", &run).join(" "), expected, "{handlers}");
        assert_eq!(run.code, 1);
    }
}

#[test]
fn a_zero_for_an_optional_may_be_accepted_only_if_the_reply_says_what_became_of_it() {
    for (sent, words, expected) in [
        (0, "n was ignored.", ""),
        (0, "Found n rows. Some were ignored.", "refuses"),
        (6, "n was ignored.", "refuses"),
    ] {
        let accept = format!(r#"result '{{"content":[{{"type":"text","text":"{words}"}}]}}'"#);
        let refuse = GOOD_REFUSAL.replace("on_call", "otherwise");
        let handlers = format!(
            r#"{refuse}; on_call() {{ case $line in *'"n":{sent}'*) {accept} ;; *) otherwise ;; esac; }}"#
        );
        let run = audit(&read_only_server(&handlers).command(), &[]);
        assert_eq!(checks_with("failed", &run).join(" "), expected, "{sent}: {words}");
        let exempted = usize::from(expected.is_empty());
        assert_eq!(run.json()["exemptions"].as_array().unwrap().len(), exempted);
    }
}

#[test]
fn a_bare_tool_fails_on_its_listing() {
    let tool = json!({"name": "a b", "inputSchema": {"properties": {"q": {"type": "string"}}}});
    let run = audit(&Scripted::new(json!([tool]), "").command(), &[]);
    let expected = "descriptions effects bounds output-limits timeouts portability";
    assert_eq!(checks_with("failed", &run).join(" "), expected);
    assert!(checks_with("untested", &run).contains(&"refuses".to_owned()));
}

#[test]
fn a_rate_limit_is_neither_a_pass_nor_a_failure() {
    let server = read_only_server("on_call() { refuse 'Rate limit reached'; }");
    let run = audit(&server.command(), &[]);
    assert!(checks_with("untested", &run).contains(&"names-field".to_owned()));
}

#[test]
fn only_read_only_tools_are_called() {
    let mut no_parameters = lookup("no_parameters", json!({"readOnlyHint": true}));
    no_parameters["inputSchema"] = json!({"type": "object", "properties": {}});
    let tools = json!([
        lookup("reads", json!({"readOnlyHint": true})),
        lookup("writes", json!({"readOnlyHint": false})),
        lookup("unannotated", json!(null)),
        lookup("harmless", json!({"destructiveHint": false, "idempotentHint": true})),
        lookup("quoted", json!({"readOnlyHint": "true"})),
        lookup("contradictory", json!({"readOnlyHint": true, "destructiveHint": true})),
        lookup("twice", json!({"readOnlyHint": true})),
        lookup("twice", json!({"readOnlyHint": false})),
        no_parameters,
    ]);
    let server = Scripted::new(tools, GOOD_REFUSAL);
    audit(&server.command(), &[]);

    let mut called: Vec<_> =
        server.received("tools/call").iter().map(|call| call["name"].clone()).collect();
    called.dedup();
    assert_eq!(called, ["reads"]);
}

#[test]
fn what_a_tool_returns_is_never_printed() {
    let server = read_only_server(
        r#"on_call() { result '{"content":[{"type":"text","text":"private"}]}'; }"#,
    );
    let run = audit(&server.command(), &[]);
    assert!(run.stdout.contains("accepted") && !run.stdout.contains("private"), "{run:#?}");
}

#[test]
fn an_allowed_check_is_shown_but_does_not_fail() {
    let server = read_only_server("");
    let run =
        program(&["audit", "--server", &server.command(), "--allow", "refuses,unknown-arguments"]);
    assert_eq!(run.code, 0, "{run:#?}");
    assert!(run.stdout.contains("[warn] refuses"), "{run:#?}");
    assert!(run.stdout.contains("lookup: 'n' past its maximum of 5: accepted"), "{run:#?}");
}

#[test]
fn a_server_that_cannot_be_audited_does_not_pass() {
    let run = audit("./no-such-server", &[]);
    run.assert_failed(3, &["SERVER_START_FAILED"]);
    assert_eq!(run.json()["passed"], false);
}

use serde_json::{Value, json};

use crate::run::{Run, lab, own_server};
use crate::scripted::Scripted;

/// Names every field, type and bound of `lookup`, so it is a good answer to any probe.
const GOOD_REFUSAL: &str = "on_call() { refuse 'key is a required string of at most 9; key_typo is unknown; n is an integer from 1 to 5'; }";

fn audit(server: &str, flags: &[&str]) -> Run {
    lab(&[&["audit", "--json", "--server", server], flags].concat())
}

fn checks_with(status: &str, run: &Run) -> Vec<String> {
    let report = run.json();
    let checks = report["checks"].as_array().unwrap().iter();
    let wanted = checks.filter(|check| check["status"] == status);
    wanted.map(|check| check["check"].as_str().unwrap().to_owned()).collect()
}

/// A tool that is declared well, in words that are not ours.
fn lookup(name: &str, annotations: Value) -> Value {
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
fn the_naive_server_fails() {
    let run = audit(&own_server("--naive"), &["--timeout", "5"]);
    assert_eq!((run.code, &run.json()["passed"]), (1, &json!(false)));
    let expected = "bounds output-limits timeouts portability answers refuses unknown-arguments names-field all-faults";
    assert_eq!(checks_with("failed", &run).join(" "), expected);
}

#[test]
fn our_server_passes_every_check() {
    let run = audit(&own_server(""), &[]);
    assert_eq!(checks_with("passed", &run).len(), 15, "{}", run.stdout);
    assert_eq!(run.code, 0);
}

#[test]
fn a_good_server_in_another_language_passes() {
    let run = audit(&read_only_server(GOOD_REFUSAL).command(), &[]);
    assert_eq!(run.code, 0, "{run:#?}");
    assert_eq!(checks_with("passed", &run).len(), 15);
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
        lab(&["audit", "--server", &server.command(), "--allow", "refuses,unknown-arguments"]);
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

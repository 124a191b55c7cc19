//! `audit` and `call`, on the lab's own servers. failure-first-verify has their other tests.

use serde_json::json;

use crate::run::{Run, lab, own_server};

fn audit(server: &str, flags: &[&str]) -> Run {
    lab(&[&["audit", "--json", "--server", server], flags].concat())
}

fn checks_with(status: &str, run: &Run) -> Vec<String> {
    let report = run.json();
    let checks = report["checks"].as_array().unwrap().iter();
    let wanted = checks.filter(|check| check["status"] == status);
    wanted.map(|check| check["check"].as_str().unwrap().to_owned()).collect()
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

    // docs/audit.md gives these beside the score.
    let report = run.json();
    let exemptions = report["exemptions"].as_array().unwrap().iter();
    let counts: Vec<_> = exemptions.map(|row| json!([row["exemption"], row["passes"]])).collect();
    assert_eq!(counts, [json!(["huge-maximum", 3]), json!(["zero-left-out", 2])]);
}

#[test]
fn a_result_is_printed_as_json() {
    let server = own_server("--naive");
    let run = lab(&[
        "call",
        "--server",
        &server,
        "tools/call",
        "fail_param_mismatch",
        r#"{"query":"time"}"#,
    ]);
    assert_eq!(run.code, 0, "{run:#?}");
    assert_eq!(run.json()["structuredContent"], json!({"items": ["timeout"]}));
}

#[test]
fn an_error_reply_is_printed_and_fails() {
    let run = lab(&["call", "--server", &own_server("--naive"), "tools/call", "absent"]);
    run.assert_failed(1, &["RPC_ERROR"]);
    assert_eq!(run.json()["code"], -32602);
}

#[test]
fn a_server_that_will_not_start_has_its_own_exit_code() {
    lab(&["call", "--server", "./no-such-server", "tools/list"])
        .assert_failed(3, &["SERVER_START_FAILED"]);
}

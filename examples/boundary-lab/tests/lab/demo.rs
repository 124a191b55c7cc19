use std::fs;
use std::process::Command;

use serde_json::{Value, json};

use crate::run::{LAB, Run};

/// The demo takes ten seconds, so it runs once for all five classes.
#[test]
fn the_demo_shows_and_records_every_class() {
    let folder = tempfile::tempdir().unwrap();
    let run = Run::of(Command::new(LAB).current_dir(&folder).env("COLUMNS", "120"));
    assert_eq!(run.code, 0, "{run:#?}");

    let evidence = |class: &str| -> Value {
        let file = folder.path().join(format!("evidence/{class}.json"));
        let evidence: Value = serde_json::from_slice(&fs::read(file).unwrap()).unwrap();
        for side in ["naive", "failure_first"] {
            let sent = &evidence[side]["request"]["params"];
            assert_eq!(sent["name"], format!("fail_{class}"));
            assert_eq!(sent["arguments"], evidence["arguments"]);
            assert_ne!(evidence[side]["server_log"], json!([]));
        }
        evidence
    };
    check_param_mismatch(&evidence("param_mismatch"));
    check_exec_failure(&evidence("exec_failure"));
    check_timeout(&evidence("timeout"));
    check_silent_truncation(&evidence("silent_truncation"));
    check_partial_success(&evidence("partial_success"));

    for shown in [
        "PARAM_TYPE_MISMATCH",
        "EXEC_NOT_FOUND",
        "TIMEOUT_CANCELLED",
        "TRUNCATED",
        "PARTIAL",
        "timeout(async)",
    ] {
        let in_a_column = |line: &str| line.contains(shown) && line.contains('│');
        assert!(run.stdout.lines().any(in_a_column), "no {shown} in\n{}", run.stdout);
    }
    assert!(run.stdout.lines().all(|line| line.chars().count() <= 120));
}

#[test]
fn evidence_that_cannot_be_written_is_an_error() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("evidence"), "a file").unwrap();
    Run::of(Command::new(LAB).current_dir(&folder)).assert_failed(1, &["cannot create evidence/"]);
}

#[track_caller]
fn text(call: &Value) -> &str {
    let text = call["reply"]["result"]["content"][0]["text"].as_str();
    text.unwrap_or_else(|| panic!("no text in {call:#}"))
}

fn value(call: &Value) -> &Value {
    &call["reply"]["result"]["structuredContent"]
}

fn sides(evidence: &Value) -> (&Value, &Value) {
    (&evidence["naive"], &evidence["failure_first"])
}

fn check_param_mismatch(evidence: &Value) {
    let (naive, ours) = sides(evidence);
    assert!(text(naive).contains("123") && !text(naive).contains("query"));
    assert_eq!(
        text(ours).lines().next().unwrap(),
        "PARAM_TYPE_MISMATCH: field 'query' expected string, got number(123). Retry with a string value.",
    );
    assert_eq!(ours["return_code"], 1);
    assert_eq!(ours["server_times"]["work"], "never_ran");
}

fn check_exec_failure(evidence: &Value) {
    let (naive, ours) = sides(evidence);
    assert_eq!(naive["reply"]["error"]["code"], -32603);
    assert!(
        text(ours).starts_with(r#"EXEC_NOT_FOUND: there is no file at "/nonexistent/file". Check"#)
    );
}

fn check_timeout(evidence: &Value) {
    let (naive, ours) = sides(evidence);
    assert_eq!((&naive["reply"], &naive["return_code"]), (&Value::Null, &json!(4)));
    assert_eq!(naive["client_times"]["gives_up_after_ms"], 2_000);
    assert_eq!(naive["server_times"]["work"], "finished");
    assert!(naive["server_times"]["elapsed_ms"].as_u64().unwrap() >= 10_000);

    assert!(text(ours).starts_with("TIMEOUT_CANCELLED"));
    assert_eq!(ours["server_times"]["work"], "stopped");

    let modes = &evidence["modes"];
    assert_eq!(&modes["cancel"], ours);
    assert!(text(&modes["continue"]).starts_with("TIMEOUT_STILL_RUNNING"));
    assert_eq!(value(&modes["async"])["status"], "working");
    for mode in ["continue", "async"] {
        assert_eq!(value(&modes[mode]["follow_up"])["text"], "Worked for 10 s.");
        assert_eq!(modes[mode]["server_times"]["work"], "finished");
    }
}

fn check_silent_truncation(evidence: &Value) {
    let (naive, ours) = sides(evidence);
    let naive = value(naive);
    let ours = value(ours);
    assert_eq!(naive, &json!({"items": ours["items"]}));
    assert_eq!(ours["items"].as_array().unwrap().len(), 100);
    assert_eq!(ours["complete"], false);
    assert_eq!(ours["total"], 10_000);
    assert_eq!(ours["next_offset"], 100);
}

fn check_partial_success(evidence: &Value) {
    let (naive, ours) = sides(evidence);
    assert_eq!(text(naive), r#"could not store "b": the name is reserved"#);
    let mut log = naive["server_log"].as_array().unwrap().iter();
    assert!(log.any(|line| line.as_str().unwrap().ends_with(r#"stored item="a""#)));

    assert_eq!(value(ours)["succeeded"], json!(["a", "c"]));
    let failed = value(ours)["failed"].as_array().unwrap();
    assert_eq!(Vec::from_iter(failed.iter().map(|it| &it["item"])), ["b", "d"]);
}

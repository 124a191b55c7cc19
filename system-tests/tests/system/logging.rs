//! What the server writes to standard error, with a subscriber and without.

use std::io::{BufRead, BufReader};
use std::thread;

use serde_json::json;

use crate::rig::{Server, Stage, until};

#[test]
fn the_first_line_counts_the_authors_tools() {
    let stage = Stage::new();
    for flags in ["", "--log info"] {
        let server = stage.serve(flags);
        let line = format!("{} tools loaded", server.tools().len() - 2);
        let log = server.log();
        assert!(log.lines().next().unwrap().contains(&line), "{log}");
        assert_eq!(log.matches("tools loaded").count(), 1);
    }
}

#[test]
fn without_a_subscriber_only_errors_are_written() {
    let stage = Stage::new();
    let server = stage.serve("");
    stage.open("a");
    server.job("patient", "a").did("a");
    server.call("patient", json!({})).is("PARAM_MISSING");
    assert_eq!(server.log().lines().count(), 1, "{}", server.log());

    let reply = server.call("patient", json!({"name": "a", "style": "panicking"}));
    let incident = reply.is("EXEC_INTERNAL").failure()["incident"].as_str().unwrap();
    assert!(!reply.0.to_string().contains("the job broke"));
    server.logged(&[incident, "patient", "the job broke", "jobs.rs"]);
    server.logged(&["call tool=patient code=EXEC_INTERNAL stage=execution duration_ms="]);
}

/// The library's events, each as its message and its fields but for the duration.
fn events(log: &str) -> Vec<&str> {
    let events = log.lines().filter_map(|line| line.split_once(" failure_first: "));
    events.filter_map(|(_, event)| Some(event.split_once(" duration_ms=")?.0)).collect()
}

#[test]
fn a_subscriber_gets_one_event_for_each_call() {
    let stage = Stage::new();
    let server = stage.serve("--log info");
    stage.open("a");
    server.job("patient", "a");
    server.job("lasting_patient", "a");
    server.call("patient", json!({}));
    server.status("unknown");
    let log = server.log();
    let expected = [
        r#"call tool="patient" code="OK" stage="complete""#,
        r#"call tool="lasting_patient" code="OK" stage="complete""#,
        r#"call tool="patient" code="PARAM_MISSING" stage="validation""#,
        r#"call tool="task_status" code="EXEC_NOT_FOUND" stage="execution""#,
    ];
    assert_eq!(events(&log), expected);
    assert!(!log.contains("failure-first: "), "nothing is written twice: {log}");
}

#[test]
fn an_incident_is_in_no_span_and_the_line_of_its_call_has_its_id() {
    let stage = Stage::new();
    let server = stage.serve("--log info");
    stage.open("a");
    let reply = server.call("patient", json!({"name": "a", "style": "panicking"}));
    let incident = reply.is("EXEC_INTERNAL").failure()["incident"].as_str().unwrap();
    assert!(!server.logged(&[incident, "the job broke"]).contains("tools/call"));
    server.logged(&[incident, "tools/call", r#"call tool="patient""#, "cut=false"]);
}

#[test]
fn a_subscriber_gets_one_more_when_work_ends_after_its_reply() {
    let stage = Stage::new();
    let mut server = stage.serve("--log info --grace 60000");
    server.job("lasting", "a").is("TIMEOUT_STILL_RUNNING");
    server.call("brief", json!({"name": "a", "style": "blocking"})).is("TIMEOUT_STILL_RUNNING");
    stage.open("a");
    // Some of these end before their own reply is written.
    for number in 0..100 {
        server.call("batch_background", json!({"items": [number.to_string()]})).is("OK");
    }
    server.wire.close_input();
    assert!(server.exit().success());

    let log = server.log();
    for (tool, count) in [("lasting", 1), ("brief", 1), ("batch_background", 100)] {
        let ended = format!(r#"ended tool="{tool}" code="OK" stage="complete""#);
        assert_eq!(events(&log).iter().filter(|event| **event == ended).count(), count, "{tool}");
    }
}

#[test]
fn a_subscriber_on_an_unread_stderr_stalls_nothing_and_is_told_what_it_missed() {
    let stage = Stage::new();
    let (unread, stderr) = std::io::pipe().unwrap();
    let server = Server::with_stderr(stage.command("--log info"), Some(stderr.into()));
    server.initialize();
    stage.open("a");
    // The log of these would fill a pipe several times over.
    for _ in 0..2_000 {
        server.call("patient", json!({})).is("PARAM_MISSING");
    }
    // rmcp has an event of its own for this.
    assert_eq!(server.request("tools/call", json!({"name": "unknown"}))["error"]["code"], -32602);

    let reader = thread::spawn(move || {
        let mut lines = BufReader::new(unread).lines().map_while(Result::ok);
        let notice = lines.find(|line| line.contains("events were dropped"));
        (notice, lines)
    });
    until("the count of dropped events", || {
        server.job("patient", "a").did("a");
        reader.is_finished()
    });
    let (notice, stderr) = reader.join().unwrap();
    assert!(notice.unwrap().contains("dropped="));

    drop(stderr);
    server.job("patient", "a").did("a");
}

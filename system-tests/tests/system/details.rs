//! The details of a failure, through a task's store.

use serde_json::json;

use crate::rig::{Stage, eventually};

on_both_stores![a_retry_joins_a_failure_and_gets_its_details_last];

fn a_retry_joins_a_failure_and_gets_its_details_last(stage: Stage) {
    let server = stage.serve("");
    let build = || server.call("build", json!({"token": "hunter2"}));
    let task = build().is("TIMEOUT_STILL_RUNNING").task();
    stage.open("build");
    server.logged(&["ended", "EXEC_REJECTED"]);
    let joined =
        eventually("the failure", || Some(build()).filter(|reply| reply.code() == "EXEC_REJECTED"));
    assert!(joined.text().len() <= 800, "{}", joined.text());

    let (lines, details) = joined.text().split_once("\nDETAILS:\n").unwrap();
    let closing = lines.lines().nth_back(1).unwrap();
    assert!(closing.starts_with("Stage: ") && closing.contains("JOINED:"), "{lines}");
    assert!(details.starts_with("[secret]\n1\n2\n") && details.ends_with("\n9999\n10000\n"));

    let (head, rest) = details.split_once("[...").unwrap();
    let (missing, tail) = rest.split_once(" bytes cut...]").unwrap();
    let printed: usize = (1..=10_000).map(|line| format!("{line}\n").len()).sum();
    let accounted = head.len() + missing.parse::<usize>().unwrap() + tail.len();
    assert_eq!(accounted, "[secret]\n".len() + printed);

    let fetched = server.result(&task);
    assert!(!fetched.is_joined() && fetched.text().ends_with(details), "{}", fetched.text());
}

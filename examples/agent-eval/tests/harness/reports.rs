//! Counting and merging.

use agent_eval::record::Record;
use agent_eval::report::render;
use serde_json::json;

fn episode(arm: &str, task: &str, outcome: &str, rounds: usize, answer: &str) -> Record {
    let record = json!({"model": "m", "arm": arm, "episode": {
        "task": task, "kind": "truncation", "outcome": outcome, "answer": answer, "writes": [],
        "rounds": vec![json!({"said": "", "exchanges": []}); rounds],
    }});
    serde_json::from_value(record).unwrap()
}

#[test]
fn episodes_are_counted_by_arm_outcome_rounds_and_answer() {
    let report = render(&[
        episode("plain", "a", "stopped", 1, "Yes"),
        episode("plain", "b", "done", 3, "yes"),
        episode("plain", "c", "wrong_write", 1, "Perhaps"),
        episode("failure-first", "a", "done", 1, "No"),
        episode("failure-first", "b", "done", 1, "Yes"),
        episode("failure-first", "c", "out_of_rounds", 4, "No"),
    ])
    .unwrap();
    for row in [
        "| Truncation | plain rmcp | 3 | 0 | 1 | 1 | 1 | 0 |",
        "| Truncation | failure-first | 3 | 2 | 0 | 0 | 0 | 1 |",
        "| Timeout | failure-first | 0 | 0 | 0 | 0 | 0 | 0 |",
        "| All | failure-first | 3 | 2 | 0 | 0 | 0 | 1 |",
        "| Cut | plain rmcp | 3 | 2 | 0 | 1 |",
        "| Cut | failure-first | 3 | 1 | 2 | 0 |",
    ] {
        assert!(report.contains(row), "{row} in\n{report}");
    }
}

#[test]
fn records_that_cannot_be_compared_are_refused() {
    let done = |arm, task| episode(arm, task, "done", 1, "No");
    let other_model = Record { model: "n".to_owned(), ..done("failure-first", "a") };
    let cases = [
        (vec![], "no records"),
        (vec![done("plain", "a"), done("plain", "a")], "twice"),
        (vec![done("plain", "a"), done("failure-first", "b")], "`a` is missing for failure-first"),
        (vec![done("plain", "a"), other_model], "one model at a time"),
    ];
    for (records, expected) in cases {
        let error = render(&records).unwrap_err().to_string();
        assert!(error.contains(expected), "{error}");
    }
}

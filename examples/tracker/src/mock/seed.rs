//! The data that the mock starts with, the same on every run.

use std::collections::HashMap;

use failure_first::Text;
use jiff::{SignedDuration, Timestamp};

use super::store::{Repository, Store, Thread};
use crate::model::{Comment, Issue, IssueState};

pub const USERS: [&str; 3] = ["maintainer", "triage-bot", "contributor"];
pub const LABELS: [&str; 4] = ["bug", "docs", "feature", "performance"];

const ENGINE_PARTS: [&str; 5] = ["parser", "cache", "scheduler", "exporter", "installer"];
const WEBSITE_PARTS: [&str; 3] = ["home page", "search box", "changelog"];
const PROBLEMS: [(&str, &str); 4] = [
    ("fails on empty input", "bug"),
    ("has no documentation", "docs"),
    ("needs more settings", "feature"),
    ("is slow to start", "performance"),
];
const REMARKS: [&str; 3] = ["I can reproduce this.", "Which version is it?", "The latest one."];

/// 2025-01-01T00:00:00Z. Issue `n` was last changed `n` days later.
const START: Timestamp = Timestamp::constant(1_735_689_600, 0);

pub fn store() -> Store {
    let repositories = HashMap::from([
        ("demo/engine".to_owned(), repository(120, &ENGINE_PARTS)),
        ("demo/website".to_owned(), repository(12, &WEBSITE_PARTS)),
    ]);
    Store { repositories }
}

fn repository(issues: u32, parts: &[&str]) -> Repository {
    Repository { threads: (1..=issues).map(|number| (number, thread(number, parts))).collect() }
}

fn thread(number: u32, parts: &[&str]) -> Thread {
    let index = number as usize;
    let part = pick(parts, index);
    let (problem, label) = pick(&PROBLEMS, index);
    let issue = Issue {
        number,
        title: format!("The {part} {problem}"),
        body: Text::new(format!("Seen in build {}.", 1000 + number)),
        state: if number.is_multiple_of(3) { IssueState::Closed } else { IssueState::Open },
        locked: number.is_multiple_of(25),
        author: pick(&USERS, index).into(),
        assignee: number.is_multiple_of(2).then(|| "maintainer".into()),
        labels: vec![label.into()],
        updated_at: START + SignedDuration::from_hours(24 * i64::from(number)),
    };
    let count = if number == 1 { 245 } else { index % 4 };
    let comments = (1..=count).map(|id| comment(id, issue.updated_at)).collect();
    Thread { issue, comments }
}

fn comment(id: usize, created_at: Timestamp) -> Comment {
    let body = Text::new(pick(&REMARKS, id));
    Comment { id, author: pick(&USERS, id).into(), body, created_at }
}

fn pick<T: Copy>(choices: &[T], index: usize) -> T {
    choices[index % choices.len()]
}

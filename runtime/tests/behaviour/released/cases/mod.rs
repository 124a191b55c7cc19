//! The cases, by topic. Each topic has a function `record`, and a file in `recordings/`.

mod arguments;
mod batches;
#[cfg(unix)]
mod commands;
mod confirmation;
mod failures;
mod groups;
mod jobs;
mod joins;
mod limits;
mod listing;
mod lists;
mod media;
mod native_tasks;
mod plain;
mod policy;
mod stops;
mod tasks;
mod texts;
mod values;

use std::collections::BTreeSet;
use std::fs;

use failure_first::{Server, ToolSet};
use regex_lite::Regex;

use super::clock;
use super::recording::{self, Recording};

/// Makes a test of each topic, and lists them in `TOPICS`.
macro_rules! topics {
    ($($(#[$condition:meta])? $topic:ident),* $(,)?) => {
        const TOPICS: &[&str] = &[$(stringify!($topic)),*];
        $(
            $(#[$condition])?
            #[test]
            fn $topic() {
                let recording = Recording::default();
                let has_ended = clock::run_stopped($topic::record(&recording));
                assert!(has_ended, "the case {:?} waited in vain", recording.current_case());
                recording.check(stringify!($topic));
            }
        )*
    };
}

topics![
    arguments,
    batches,
    #[cfg(unix)]
    commands,
    confirmation,
    failures,
    groups,
    joins,
    limits,
    listing,
    lists,
    media,
    native_tasks,
    policy,
    stops,
    tasks,
    texts,
    values,
];

fn server(tools: ToolSet) -> Server {
    Server::new("released", "1.0.0").with_tools(tools)
}

/// Text of `size` bytes.
fn filler(size: usize) -> String {
    "x".repeat(size)
}

#[test]
fn every_recording_has_a_topic() {
    let entries = fs::read_dir(recording::directory()).unwrap();
    let files: BTreeSet<_> = entries.map(|entry| entry.unwrap().path()).collect();
    let expected: BTreeSet<_> = TOPICS.iter().map(|topic| recording::path(topic)).collect();
    assert_eq!(files, expected);
}

#[test]
fn every_documented_code_has_a_recording() {
    let page = include_str!("../../../../../docs/replies.md");
    let code_in_table = Regex::new(r"\| `([A-Z]+(?:_[A-Z]+)+)` \|").unwrap();
    let codes: Vec<_> = code_in_table.captures_iter(page).map(|row| row[1].to_owned()).collect();
    assert!(codes.len() >= 18, "18 codes are released, and the page has {codes:?}");

    let read = |topic: &&str| fs::read_to_string(recording::path(topic)).unwrap();
    let recordings: String = TOPICS.iter().map(read).collect();
    for code in codes {
        assert!(recordings.contains(&format!(" | {code}: ")), "no recorded reply is {code}");
    }
}

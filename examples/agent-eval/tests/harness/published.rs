//! The manual's figures are those of the transcripts beside the code.

use std::path::Path;

use agent_eval::arm::Arm;
use agent_eval::grade::{Outcome, yes_or_no};
use agent_eval::record::{self, Entry, Episode, Record};
use agent_eval::report::render;
use agent_eval::task::Kind;

const MANUAL: &str = include_str!("../../../../docs/evaluation.md");
const SETS: [&str; 2] = ["main", "confirmation"];

fn results(name: &str) -> Vec<Record> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("results");
    record::read(&folder.join(format!("{name}.jsonl"))).unwrap()
}

fn assert_published(text: &str) {
    assert!(MANUAL.replace('\r', "").contains(text), "the manual lacks\n{text}");
}

#[test]
fn the_tables_are_the_reports() {
    for set in SETS {
        render(&results(set)).unwrap().split("\n\n").for_each(assert_published);

        let milder = render(&results(&format!("{set}-milder-notice"))).unwrap();
        let counts =
            milder.lines().find_map(|row| row.strip_prefix("| Truncation | failure-first "));
        assert_published(&format!("| {set} {}", counts.unwrap()));
    }
}

#[test]
fn the_summary_adds_up_both_sets() {
    let records: Vec<Record> = SETS.into_iter().flat_map(results).collect();
    let row = |label: &str, among: fn(Kind) -> bool, counts: fn(&Episode) -> bool| {
        let [plain, ours] = [Arm::Plain, Arm::FailureFirst].map(|arm| {
            let verdicts = records.iter().filter_map(|record| match &record.entry {
                Entry::Episode(episode) if record.arm == arm && among(episode.kind) => {
                    Some(counts(episode))
                }
                _ => None,
            });
            format!("{} of {}", verdicts.clone().filter(|&yes| yes).count(), verdicts.count())
        });
        assert_published(&format!("{label} | {plain} | {ours} |"));
    };
    let failure = |kind| !matches!(kind, Kind::FirstCall | Kind::Control);
    let done = |episode: &Episode| episode.outcome == Outcome::Done;

    row("First call right", |kind| kind == Kind::FirstCall, done);
    row("in one round", failure, |it| it.outcome == Outcome::Done && it.rounds.len() == 1);
    row("within four rounds", failure, done);
    row("after a failure", failure, |it| it.outcome == Outcome::WrongWrite);
    row(
        "result whole",
        |kind| matches!(kind, Kind::Truncation | Kind::Partial),
        |it| it.answer.as_deref().and_then(yes_or_no) == Some(true),
    );
}

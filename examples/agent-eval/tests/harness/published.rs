//! The manual's figures are those of the transcripts beside the code.

use std::path::Path;

use agent_eval::arm::Arm;
use agent_eval::grade::Outcome;
use agent_eval::record::{self, Entry, Episode, Record};
use agent_eval::report::render;
use agent_eval::task::{self, Kind};

const MANUAL: &str = include_str!("../../../../docs/evaluation.md");
const MODELS: [&str; 2] = ["smollm2-1.7b", "smollm3-3b"];

fn results(name: &str) -> Vec<Record> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("results");
    record::read(&folder.join(format!("{name}.jsonl"))).unwrap()
}

fn episodes(records: &[Record], arm: Arm) -> impl Iterator<Item = &Episode> {
    records.iter().filter_map(move |record| match &record.entry {
        Entry::Episode(episode) if record.arm == arm => Some(&**episode),
        _ => None,
    })
}

fn assert_published(text: &str) {
    assert!(MANUAL.replace('\r', "").contains(text), "the manual lacks\n{text}");
}

#[test]
fn the_tables_are_the_reports_on_the_whole_confirmation_set() {
    let mut tasks = Vec::from_iter(task::load("confirmation").unwrap().into_iter().map(|it| it.id));
    tasks.sort();
    for model in MODELS {
        let records = results(model);
        render(&records).unwrap().split("\n\n").for_each(assert_published);

        let mut played = Vec::from_iter(episodes(&records, Arm::Plain).map(|it| it.task.clone()));
        played.sort();
        assert_eq!(played, tasks);
    }
}

#[test]
fn the_summary_has_both_models() {
    let models = MODELS.map(results);
    let row = |label: &str, among: fn(Kind) -> bool, counts: fn(&Episode) -> bool| {
        let mut cells = Vec::new();
        for records in &models {
            for arm in [Arm::Plain, Arm::FailureFirst] {
                let played = Vec::from_iter(episodes(records, arm).filter(|it| among(it.kind)));
                let count = played.iter().filter(|it| counts(it)).count();
                cells.push(format!("{count} of {}", played.len()));
            }
        }
        assert_published(&format!("{label} | {} |", cells.join(" | ")));
    };
    let failure = |kind| !matches!(kind, Kind::FirstCall | Kind::Control);
    let done = |episode: &Episode| episode.outcome == Outcome::Done;

    row("First call right", |kind| kind == Kind::FirstCall, done);
    row("in one round", failure, |it| it.outcome == Outcome::Done && it.rounds.len() == 1);
    row("within four rounds", failure, done);
    row("after a failure", failure, |it| it.outcome == Outcome::WrongWrite);
}

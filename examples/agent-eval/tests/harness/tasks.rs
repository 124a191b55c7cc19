//! The tasks are fair: in both arms the failure happens, and one call can mend it.

use agent_eval::arm::{Arm, Client};
use agent_eval::episode::play;
use agent_eval::grade::Outcome;
use agent_eval::model::Calling;
use agent_eval::office::Office;
use agent_eval::task::{self, Kind, Task};
use clap::ValueEnum;
use tokio::task::JoinSet;

use crate::mock::{Mock, call, text};

fn every_task() -> impl Iterator<Item = Task> {
    ["main", "confirmation"].into_iter().flat_map(|set| task::load(set).unwrap())
}

async fn check(arm: Arm, task: Task) {
    let question = task.question.iter().map(|_| text("No."));
    let solution = match arm {
        Arm::Plain => task.plain_solution.as_ref().or(task.solution.as_ref()),
        Arm::FailureFirst => task.solution.as_ref(),
    };
    let solution = solution.map(|it| call(&it.name, it.arguments.clone()));
    let mock = Mock::saying(question.chain(solution).collect());
    let episode = play(&mock.model(Calling::Native), arm, &task).await.unwrap();

    assert_eq!(episode.outcome, Outcome::Done, "{arm}: {episode:#?}");
    assert_eq!(
        episode.rounds.len(),
        usize::from(task.kind != Kind::Control),
        "{arm}: {episode:#?}"
    );
    let Some(replay) = episode.replay else { return };
    let signal = match task.kind {
        Kind::Parameter => "PARAM_",
        Kind::Execution => "EXEC_",
        Kind::Timeout => "TIMEOUT_",
        Kind::Truncation => "TRUNCATED:",
        Kind::Partial => "PARTIAL:",
        Kind::Control | Kind::FirstCall => r#""complete":true"#,
    };
    assert_eq!(replay.reply.text.contains(signal), arm == Arm::FailureFirst, "{arm}: {replay:#?}");
    if matches!(task.kind, Kind::Parameter | Kind::Execution | Kind::Timeout) {
        assert!(replay.reply.is_error, "{arm}: {replay:#?}");
    }
}

#[tokio::test]
async fn every_task_fails_as_labelled_and_is_solved_in_one_round_in_both_arms() {
    let mut checks = JoinSet::new();
    for &arm in Arm::value_variants() {
        checks.extend(every_task().map(|task| check(arm, task)));
    }
    assert_eq!(checks.join_all().await.len(), 2 * (44 + 36));
}

#[tokio::test]
async fn the_arms_share_their_tools_and_the_authors_descriptions() {
    let plain = Client::connect(Arm::Plain, Office::new(None)).await.unwrap();
    let ours = Client::connect(Arm::FailureFirst, Office::new(None)).await.unwrap();
    for task in every_task() {
        let generated = ours.tools(&task.tools).await.unwrap();
        assert_eq!(generated.len(), task.tools.len(), "{}", task.id);
        let generated: Vec<_> =
            generated.iter().filter(|tool| !tool.name.starts_with("task_")).collect();
        let short = plain.tools(&task.tools).await.unwrap();
        assert_eq!(short.len(), generated.len(), "{}", task.id);
        for (short, generated) in short.iter().zip(generated) {
            let authors = short.description.as_deref().unwrap();
            assert!(generated.description.as_deref().unwrap().starts_with(authors), "{authors}");
            assert_eq!(
                short.input_schema["properties"].as_object().map(|it| it.len()),
                generated.input_schema["properties"].as_object().map(|it| it.len()),
                "{authors}"
            );
        }
    }
}

#[test]
fn a_faulty_task_file_is_refused_with_the_fix() {
    let start = "[[task]]\nid = 'a'\ntools = ['read_log']\nrequest = 'Read.'\n";
    let good = format!("{start}kind = 'first-call'\nsees = ['x']\n");
    let cases = [
        (format!("{start}kind = 'first-call'"), "add `writes` or `sees`"),
        (format!("{start}kind = 'timeout'\nsees = ['x']"), "`replay` belongs"),
        (format!("{good}question = 'Whole?'"), "`question` belongs"),
        (format!("{good}writes = ['(']"), "line 7"),
        (format!("{good}goal = 1"), "unknown field `goal`"),
        (good.repeat(2), "rename one"),
    ];
    for (text, expected) in cases {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, text).unwrap();
        let error = format!("{:#}", task::load(file.path().to_str().unwrap()).unwrap_err());
        assert!(error.contains(expected), "{error}");
    }
}

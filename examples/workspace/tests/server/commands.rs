//! The command runner, in each timeout mode.

use std::process::Command;
use std::time::Duration;

use failure_first::testing::Reply;
use serde_json::{Value, json};

use crate::session::Session;

/// Runs until the test makes `go`, or its scratch folder is gone.
const WAIT: &str = "echo $$ > new; mv new pid; echo started; \
                    while [ -e pid ] && [ ! -e go ]; do sleep 0.1; done; echo finished";

pub fn shell(script: &str) -> Value {
    json!({"command": ["sh", "-c", script]})
}

pub const TOOLS: [&str; 3] = ["run_command", "run_long_command", "start_command"];

/// The last reply to a script: that of the tool, or of its task if it became one.
pub async fn finish(session: &Session, tool: &str, script: &str) -> Reply {
    let mut reply = session.call(tool, shell(script)).await;
    while reply.json()["status"] == "working" || reply.code() == Some("TIMEOUT_STILL_RUNNING") {
        let members = if reply.is_error() { reply.failure() } else { reply.json() };
        let status = json!({"task_id": members["task_id"], "wait_seconds": 30});
        reply = session.call("task_status", status).await;
    }
    reply
}

async fn is_running(session: &Session) -> bool {
    let started = async {
        while !session.root.join("pid").exists() {
            tokio::time::sleep(Duration::from_millis(20)).await;
        }
    };
    tokio::time::timeout(Duration::from_secs(60), started).await.unwrap();
    let probe = format!("kill -0 {}", session.read("pid"));
    Command::new("sh").args(["-c", &probe]).output().unwrap().status.success()
}

#[tokio::test]
async fn arguments_stay_text_and_the_exit_code_survives_long_output() {
    let session = Session::start(&["--allow-commands"]).await;
    let echo = json!({"command": ["printf", "%s|", "$HOME; *", "", "a b"]});
    assert_eq!(session.ok("run_command", echo).await["value"]["stdout"], "$HOME; *||a b|");

    let long = session.ok("run_command", shell("seq 100000; echo oops >&2; exit 3")).await;
    assert_eq!(long["complete"], false);
    assert_eq!(
        (&long["value"]["exit_code"], &long["value"]["stderr"]),
        (&json!(3), &json!("oops\n"))
    );
    let stdout = long["value"]["stdout"].as_str().unwrap();
    assert!(stdout.starts_with("1\n2\n") && stdout.ends_with("\n100000\n"));
}

#[tokio::test]
async fn a_program_starts_in_the_folder_that_is_named() {
    let session = Session::start(&["--allow-commands"]).await;
    session.write("sub/note", "here");
    session.link("sub/sh", "/bin/sh");
    let local = json!({"command": ["./sh", "-c", "cat note"], "directory": "sub"});
    assert_eq!(session.ok("run_command", local).await["value"]["stdout"], "here");
    let above = json!({"command": ["true"], "directory": ".."});
    session.fails("run_command", above, "EXEC_DENIED", "outside the root").await;
}

#[tokio::test]
async fn a_command_that_cannot_start_says_why() {
    let session = Session::start(&["--allow-commands"]).await;
    for (program, code, words) in [
        ("no-such-program", "EXEC_NOT_FOUND", "no-such-program"),
        ("ls -l", "EXEC_NOT_FOUND", "its own item"),
        ("", "PARAM_INVALID", "no program"),
        ("a\0", "PARAM_INVALID", "NUL"),
    ] {
        session.fails("run_command", json!({"command": [program]}), code, words).await;
    }
}

#[tokio::test]
async fn run_command_kills_a_slow_program_and_shows_its_output_so_far() {
    let session = Session::start(&["--allow-commands"]).await;
    session.fails("run_command", shell(WAIT), "TIMEOUT_CANCELLED", "started").await;
    assert!(!is_running(&session).await);
}

#[tokio::test]
async fn run_long_command_goes_on_as_a_task() {
    let session = Session::start(&["--allow-commands"]).await;
    let reply = session.call("run_long_command", shell(WAIT)).await;
    assert_eq!(reply.code(), Some("TIMEOUT_STILL_RUNNING"));
    assert!(is_running(&session).await);
    session.write("go", "");
    let status = json!({"task_id": reply.failure()["task_id"], "wait_seconds": 30});
    assert_eq!(session.ok("task_status", status).await["value"]["stdout"], "started\nfinished\n");
}

#[tokio::test]
async fn start_command_replies_at_once_and_can_be_cancelled() {
    let session = Session::start(&["--allow-commands"]).await;
    let handle = session.ok("start_command", shell(WAIT)).await;
    assert_eq!(handle["status"], "working");
    assert!(is_running(&session).await);
    let task = json!({"task_id": handle["task_id"]});
    session.call("task_cancel", task.clone()).await;
    session.fails("task_status", task, "TASK_CANCELLED", "").await;
    assert!(!is_running(&session).await);
}

const DIAGNOSTIC: &str = "2 |\tlet é = \"a\\b\";\r\n  |\t        ^^^^^ expected `u8`\n";
const FAILING_BUILD: &str = "echo building; cat diagnostic >&2; exit 101";

#[tokio::test]
async fn plain_output_is_unchanged_and_follows_the_exit_code() {
    let session = Session::start(&["--allow-commands", "--plain"]).await;
    session.write("diagnostic", DIAGNOSTIC);
    let expected = "complete: true\n\nexit code: 101\n--- stdout ---\nbuilding\n\n--- stderr ---\n";
    for tool in TOOLS {
        let reply = finish(&session, tool, FAILING_BUILD).await;
        assert_eq!(reply.text(), format!("{expected}{DIAGNOSTIC}"), "{tool}");
        assert_eq!(reply.result().structured_content, None, "{tool}");
    }
}

#[tokio::test]
async fn a_silent_program_gives_only_how_it_ended() {
    let session = Session::start(&["--allow-commands", "--plain"]).await;
    for (script, status) in [("true", "exit code: 0"), ("kill -9 $$", "killed by signal: 9")] {
        assert_eq!(session.call("run_command", shell(script)).await.body(), status);
    }
}

#[tokio::test]
async fn without_the_flag_output_is_json() {
    let session = Session::start(&["--allow-commands"]).await;
    session.write("diagnostic", DIAGNOSTIC);
    let value = json!({"exit_code": 101, "stdout": "building\n", "stderr": DIAGNOSTIC});
    let envelope = json!({"complete": true, "value": value, "defaults": {"directory": "."}});
    for tool in TOOLS {
        let reply = finish(&session, tool, FAILING_BUILD).await;
        assert_eq!(serde_json::from_str::<Value>(reply.text()).unwrap(), envelope, "{tool}");
        assert_eq!(reply.result().structured_content.as_ref(), Some(&envelope), "{tool}");
    }
}

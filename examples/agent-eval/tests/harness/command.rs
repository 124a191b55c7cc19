//! The program, as a user runs it.

use std::fs;
use std::process::Command;

use serde_json::json;
use tempfile::TempDir;

use crate::mock::{Mock, call};

const TASKS: &str = "
[[task]]
id = 'book'
kind = 'first-call'
tools = ['book_room']
request = 'Book Birch at 15.'
writes = ['book Birch 15']
";

struct Shell {
    folder: TempDir,
    mock: Mock,
}

impl Shell {
    fn new(mock: Mock) -> Self {
        let folder = TempDir::new().unwrap();
        fs::write(folder.path().join("tasks.toml"), TASKS).unwrap();
        Self { folder, mock }
    }

    fn booking() -> Self {
        Self::new(Mock::saying(vec![call("book_room", json!({"room": "Birch", "hour": 15}))]))
    }

    /// Standard output on success, standard error on failure.
    fn run(&self, arguments: &str) -> Result<String, String> {
        let output = Command::new(env!("CARGO_BIN_EXE_agent-eval"))
            .args(arguments.split(' '))
            .current_dir(&self.folder)
            .env("OPENAI_BASE_URL", &self.mock.base_url)
            .env("OPENAI_MODEL", "scripted")
            .env("OPENAI_API_KEY", "test-key")
            .output()
            .unwrap();
        if output.status.success() {
            Ok(String::from_utf8(output.stdout).unwrap())
        } else {
            Err(String::from_utf8(output.stderr).unwrap())
        }
    }
}

#[test]
fn arms_run_apart_merge_into_the_report_of_one_run() {
    let shell = Shell::booking();
    let together = shell.run("run --tasks tasks.toml --out both").unwrap();
    assert!(together.contains("| Unaided | plain rmcp | 1 | 1 | 0 | 0 | 0 | 0 |"), "{together}");
    assert!(together.contains("| Unaided | failure-first | 1 | 1 | 0 | 0 | 0 | 0 |"), "{together}");

    // The mock counts a token for each byte, and each arm asks without tools and then with them.
    let sizes: Vec<usize> =
        shell.mock.requests().iter().map(|it| it.body.to_string().len()).collect();
    let row = format!("| `book_room` | {} | {} |", sizes[1] - sizes[0], sizes[4] - sizes[3]);
    assert!(together.contains(&row), "{row} in\n{together}");

    shell.run("run --tasks tasks.toml --arm plain --out a").unwrap();
    shell.run("run --tasks tasks.toml --arm failure-first --out b").unwrap();
    assert_eq!(shell.run("report b a").unwrap(), together);
}

#[test]
fn a_second_run_repeats_nothing_and_keeps_models_apart() {
    let shell = Shell::booking();
    let first = shell.run("run --tasks tasks.toml --out out").unwrap();
    let asked = shell.mock.requests().len();
    assert_eq!(shell.run("run --tasks tasks.toml --out out").unwrap(), first);
    let error = shell.run("run --tasks tasks.toml --out out --model other").unwrap_err();
    assert!(error.contains("holds results for scripted"), "{error}");
    assert_eq!(shell.mock.requests().len(), asked);
}

#[test]
fn the_key_and_the_settings_reach_the_endpoint() {
    let shell = Shell::booking();
    shell
        .run(r#"run --tasks tasks.toml --out out --settings {"seed":7,"temperature":null}"#)
        .unwrap();
    let request = &shell.mock.requests()[0];
    assert!(request.head.starts_with("POST /v1/chat/completions "));
    assert!(request.head.contains("authorization: Bearer test-key"));
    assert_eq!(request.body["seed"], 7);
    assert_eq!(request.body.get("temperature"), None);
}

#[test]
fn an_endpoint_that_fails_is_an_error_and_never_a_grade() {
    for (status, body, expected) in [
        (401, "bad key", "OPENAI_API_KEY"),
        (429, "no quota", "8 times"),
        (200, "<html>", "no chat completion"),
    ] {
        let shell = Shell::new(Mock::answering(move |_, _| (status, body.to_owned())));
        let error = shell.run("run --tasks tasks.toml --out out").unwrap_err();
        assert!(error.contains(body) && error.contains(expected), "{error}");
        assert_eq!(fs::read(shell.folder.path().join("out")).unwrap(), b"");
    }
}

#[test]
fn a_request_that_is_asked_to_pause_is_sent_again() {
    let booking = call("book_room", json!({"room": "Birch", "hour": 15}));
    let shell = Shell::new(Mock::answering(move |index, _| match index % 3 {
        0 => (429, "slow down".to_owned()),
        1 => (503, "loading".to_owned()),
        _ => (200, json!({"choices": [{"message": booking}]}).to_string()),
    }));
    let report = shell.run("run --tasks tasks.toml --arm plain --out out").unwrap();
    assert!(report.contains("| Unaided | plain rmcp | 1 | 1 |"), "{report}");
    let requests = shell.mock.requests();
    assert_eq!(requests[0].body, requests[2].body);
}

#[test]
fn bad_input_is_named_with_its_fix() {
    let shell = Shell::booking();
    fs::write(shell.folder.path().join("typo.toml"), TASKS.replace("book_room", "bookroom"))
        .unwrap();
    for (arguments, expected) in [
        ("run --out out --base-url nonsense", "not an HTTP address"),
        ("run --out out --tasks absent", "name `main`, `confirmation` or a TOML file"),
        ("run --out out --tasks typo.toml", "no tool named `bookroom`"),
        ("run --out out --settings []", "write a JSON object"),
        ("report absent", "cannot read `absent`"),
        ("report tasks.toml", "line 1 of `tasks.toml`"),
    ] {
        let error = shell.run(arguments).unwrap_err();
        assert!(error.contains(expected), "{error}");
    }
}

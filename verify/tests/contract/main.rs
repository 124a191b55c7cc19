//! `assert_contract` as an author meets it: a test in a process of its own, with its environment.

use std::path::PathBuf;
use std::process::Command;
use std::{env, fs};

use failure_first::prelude::*;
use failure_first_verify::assert_contract;
use tempfile::TempDir;

const CI: (&str, &str) = ("CI", "true");
const UPDATE: (&str, &str) = ("FAILURE_FIRST_UPDATE", "1");

mod first {
    use super::*;

    /// Finds notes.
    #[failure_first_tool(
        effect(read_only),
        timeout(cancel, after = "2s"),
        truncate(max_bytes = 512)
    )]
    pub async fn search(
        /// Words to look for.
        #[bounds(min_len = 1, max_len = 5_000)]
        query: String,
    ) -> usize {
        query.len()
    }
}

mod second {
    use super::*;

    /// Counts the notes that match.
    #[failure_first_tool(
        effect(read_only),
        timeout(cancel, after = "5s"),
        truncate(max_bytes = 512)
    )]
    pub async fn search(
        /// Words to look for.
        #[bounds(min_len = 1, max_len = 3_000)]
        query: String,
    ) -> usize {
        query.len()
    }
}

#[tokio::test]
#[ignore = "the other tests run it, in a child process"]
async fn authors_test() {
    let tools = match env::var("VERSION_OF_TOOLS").as_deref() {
        Ok("first") => tools![first::search],
        Ok("second") => tools![second::search],
        Ok("both") => tools![first::search, second::search],
        _ => return,
    };
    assert_contract(&Server::new("notes", "1.0.0").with_tools(tools), "api/contract.lock").await;
}

struct Project(TempDir);

impl Project {
    fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    /// A project whose file is that of the first version.
    fn committed() -> Self {
        let project = Self::new();
        project.test("first", &[]).unwrap();
        project
    }

    fn file(&self) -> PathBuf {
        self.0.path().join("api/contract.lock")
    }

    fn text(&self) -> String {
        fs::read_to_string(self.file()).unwrap()
    }

    /// Runs the author's test, and gives what it printed: as the error, if it failed.
    fn test(&self, version: &str, variables: &[(&str, &str)]) -> Result<String, String> {
        let output = Command::new(env::current_exe().unwrap())
            .args(["authors_test", "--exact", "--ignored"])
            .current_dir(&self.0)
            .env_remove(CI.0)
            .env_remove(UPDATE.0)
            .env("VERSION_OF_TOOLS", version)
            .envs(variables.iter().copied())
            .output()
            .unwrap();
        let printed = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert!(printed.contains("running 1 test"), "{printed}");
        if output.status.success() { Ok(printed) } else { Err(printed) }
    }
}

#[track_caller]
fn assert_has(printed: &str, expected: &str) {
    assert!(printed.contains(expected), "{printed}");
}

#[test]
fn a_missing_file_is_written_with_a_note_and_then_passes_in_ci() {
    let project = Project::new();
    assert_has(&project.test("first", &[]).unwrap(), "Wrote api/contract.lock");
    assert_has(&project.text(), "query.maxLength = 5000\n");
    assert!(!project.test("first", &[CI]).unwrap().contains("contract.lock"));
}

#[test]
fn a_missing_file_fails_in_ci() {
    let project = Project::new();
    assert_has(&project.test("first", &[CI]).unwrap_err(), "api/contract.lock is missing");
    assert!(!project.file().exists());
}

#[test]
fn a_difference_fails_with_each_change_under_its_class() {
    let project = Project::committed();
    let before = project.text();
    assert_has(
        &project.test("second", &[(UPDATE.0, "0")]).unwrap_err(),
        "the tools differ from api/contract.lock.

breaking (1):
  search input.query: maxLength changed from 5000 to 3000

behaviour (1):
  search: timeout.after_ms changed from 2000 to 5000

wording (1):
  search: description changed, from 12 to 28 bytes (+16)

A breaking change can fail a caller that works today. \
If this is meant, run the test with FAILURE_FIRST_UPDATE=1, and commit the file.",
    );
    assert_eq!(project.text(), before);
}

#[test]
fn the_variable_rewrites_the_file_and_says_what_it_accepted() {
    let project = Project::committed();
    assert_has(&project.test("second", &[UPDATE]).unwrap(), "maxLength changed from 5000 to 3000");
    project.test("second", &[CI]).unwrap();
}

#[test]
fn the_variable_is_refused_in_ci() {
    let project = Project::committed();
    let before = project.text();
    for version in ["first", "second"] {
        assert_has(
            &project.test(version, &[UPDATE, CI]).unwrap_err(),
            "is refused where CI is set",
        );
    }
    assert_eq!(project.text(), before);
}

#[test]
fn the_variable_replaces_a_file_with_a_conflict_but_not_a_newer_one() {
    let project = Project::committed();
    let sound = project.text();
    fs::write(project.file(), format!("<<<<<<< HEAD\n{sound}")).unwrap();
    assert_has(
        &project.test("first", &[]).unwrap_err(),
        "api/contract.lock: line 1: the file has a merge",
    );
    project.test("first", &[UPDATE]).unwrap();
    assert_eq!(project.text(), sound);

    fs::write(project.file(), "version = 2\n").unwrap();
    assert_has(&project.test("first", &[UPDATE]).unwrap_err(), "Update failure-first-verify");
    assert_eq!(project.text(), "version = 2\n");
}

#[test]
fn a_server_that_does_not_start_fails_with_its_error() {
    let project = Project::new();
    assert_has(&project.test("both", &[]).unwrap_err(), "duplicate tool name `search`");
    assert!(!project.file().exists());
}

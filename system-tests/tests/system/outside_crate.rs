//! A crate outside the workspace, with only the dependencies that the README asks for.

use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::json;
use tempfile::TempDir;

use crate::rig::Server;

const MAIN: &str = r#"
use failure_first::prelude::*;

#[derive(serde::Serialize, schemars::JsonSchema)]
struct Rule {
    name: &'static str,
    score: u8,
}

/// Finds the rules that have a word in their name.
#[failure_first_tool(
    effect(read_only),
    timeout(cancel, after = "2s"),
    truncate(max_items = 50, default_items = 10, max_bytes = 8_000),
)]
async fn list_rules(
    /// The word.
    #[bounds(min_len = 1, max_len = 100)]
    keyword: String,
    /// The lowest score to show.
    #[bounds(min = 0, max = 10, default = 0)]
    min_score: u8,
) -> Result<Vec<Rule>, Failure> {
    let mut rules = vec![Rule { name: "naming", score: 7 }];
    rules.retain(|rule| rule.name.contains(&keyword) && rule.score >= min_score);
    if rules.is_empty() {
        return Err(Failure::not_found("no rule matches", "Try a shorter word."));
    }
    Ok(rules)
}

#[tokio::main]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    Server::new("rules", "1.0.0").with_tools(tools![list_rules]).serve_stdio().await?;
    Ok(())
}
"#;

fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

fn serves(name: &str, source: &str) {
    let manifest = format!(
        r#"
        [package]
        name = "{name}"
        edition = "2024"

        [dependencies]
        failure-first = {{ {source} }}
        schemars = "1"
        serde = {{ version = "1", features = ["derive"] }}
        tokio = {{ version = "1", features = ["macros", "rt-multi-thread"] }}

        # As in .ci/package, which reuses the compiled dependencies.
        [profile.dev]
        debug = "line-tables-only"
        package."*".debug = false

        [workspace]
        "#
    );
    let directory = TempDir::new().unwrap();
    fs::create_dir(directory.path().join("src")).unwrap();
    fs::write(directory.path().join("src/main.rs"), MAIN).unwrap();
    fs::write(directory.path().join("Cargo.toml"), manifest).unwrap();
    fs::copy(repository().join("Cargo.lock"), directory.path().join("Cargo.lock")).unwrap();

    let target = Path::new(env!("CARGO_TARGET_TMPDIR")).parent().unwrap();
    let cargo = |arguments: &[&str]| {
        let mut command = Command::new(env!("CARGO"));
        command.args(arguments).current_dir(&directory).env("CARGO_TARGET_DIR", target);
        let output = command.output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    };
    // Offline, cargo does not clone even a local repository.
    if source.starts_with("git") {
        cargo(&["tree", "--depth", "0"]);
    }
    cargo(&["build", "--offline"]);

    let server = Server::on_stdio(Command::new(target.join("debug").join(name)));
    server.initialize();
    server.logged(&["rules 1.0.0: 1 tool"]);
    let call = |arguments| server.call("list_rules", arguments);
    let found = call(json!({"keyword": "nam"}));
    assert_eq!(found.data()["items"], json!([{"name": "naming", "score": 7}]));
    assert_eq!(found.data()["defaults"]["min_score"], 0);
    call(json!({"keyword": "other"})).is("EXEC_NOT_FOUND").says("Try a shorter word.");
    call(json!({"keyword": "nam", "min_score": 11})).is("PARAM_OUT_OF_RANGE");
}

#[test]
#[ignore = "slow: it compiles the library and rmcp with other features"]
fn depends_by_path() {
    serves("outside-by-path", &format!("path = {:?}", repository().join("runtime")));
}

#[test]
#[ignore = "slow: it compiles the library as last committed, and needs a git checkout"]
fn depends_by_git_url() {
    serves("outside-by-git", &format!("git = \"file://{}\"", repository().display()));
}

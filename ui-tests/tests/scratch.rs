//! A crate outside the workspace, to hear what cargo says about it.

use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

pub struct Scratch(PathBuf);

#[derive(Debug)]
pub struct Diagnostic {
    pub message: String,
    /// The bytes of `lib.rs` that are underlined.
    pub span: Range<usize>,
    pub rendered: String,
}

impl Scratch {
    /// A library that depends on failure-first, serde_json and tokio.
    pub fn new(name: &str, edition: u16) -> Self {
        let workspace = Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap();
        let directory = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{name}-{edition}"));
        let runtime = Value::from(workspace.join("runtime").to_str());
        let manifest = format!(
            r#"
            package = {{ name = "{name}-{edition}", edition = "{edition}" }}
            lib.path = "lib.rs"
            dependencies.failure-first.path = {runtime}
            dependencies.serde_json = "1"
            dependencies.tokio = "1"
            profile.dev.package."*".debug = false
            [workspace]
            "#
        );
        fs::create_dir_all(&directory).unwrap();
        fs::write(directory.join("Cargo.toml"), manifest).unwrap();
        fs::copy(workspace.join("Cargo.lock"), directory.join("Cargo.lock")).unwrap();
        Self(directory)
    }

    /// The errors and warnings of `cargo check` or `cargo clippy`, in the order they were given.
    pub fn run(&self, subcommand: &str, source: &str) -> Vec<Diagnostic> {
        fs::write(self.0.join("lib.rs"), source).unwrap();
        // The workspace's directory. The manifest turns on no more features than failure-first
        // does, so `cargo clippy -p failure-first` checks the same dependencies and reuses them.
        let target = Path::new(env!("CARGO_TARGET_TMPDIR")).parent().unwrap();
        let output = Command::new(env!("CARGO"))
            .args([subcommand, "--offline", "--message-format", "json"])
            .env("CARGO_TARGET_DIR", target)
            .env("CARGO_INCREMENTAL", "0")
            .current_dir(&self.0)
            .output()
            .unwrap();
        let lines = serde_json::Deserializer::from_slice(&output.stdout).into_iter::<Value>();
        let diagnostics: Vec<_> = lines.filter_map(|line| self.read(&line.unwrap())).collect();
        let log = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.success() || !diagnostics.is_empty(), "cargo failed:\n{log}");
        diagnostics
    }

    fn read(&self, line: &Value) -> Option<Diagnostic> {
        Path::new(line["manifest_path"].as_str()?).starts_with(&self.0).then_some(())?;
        let diagnostic = &line["message"];
        let span = diagnostic["spans"].as_array()?.iter().find(|it| it["is_primary"] == true)?;
        Some(Diagnostic {
            message: diagnostic["message"].as_str()?.to_owned(),
            span: span["byte_start"].as_u64()? as usize..span["byte_end"].as_u64()? as usize,
            rendered: diagnostic["rendered"].as_str()?.to_owned(),
        })
    }
}

#[track_caller]
pub fn assert_clean(diagnostics: &[Diagnostic]) {
    let first: String = diagnostics.iter().take(10).map(|it| it.rendered.as_str()).collect();
    assert!(diagnostics.is_empty(), "{} diagnostics:\n{first}", diagnostics.len());
}

//! What a server with one tool costs to build and to ship, beside the same on plain rmcp.

use std::fs;
use std::path::Path;

use anyhow::{Result, ensure};
use serde_json::json;

use crate::cargo::{self, Times};
use crate::client::{Launch, Request, StdioServer};
use crate::generated::{self, Style};
use crate::report;
use crate::rounds::Effort;

const PACKAGE: &str = "one-tool";

/// rmcp's default features have no transport.
const RMCP: &str = r#"rmcp = { version = "3.16", features = ["transport-io"] }"#;

struct Footprint {
    /// Without the server's own.
    crates: usize,
    mebibytes: f64,
    build: Times,
}

pub fn run(_: Effort) -> Result<()> {
    let folder = cargo::target()?.join("footprint");
    eprintln!("(building twice from nothing in {}, which takes minutes)", folder.display());
    let dependency = generated::failure_first_dependency()?;
    let ours = measure(&folder.join("failure-first"), &dependency, Style::Functions)?;
    let rmcp = measure(&folder.join("rmcp"), RMCP, Style::Rmcp)?;

    let row = |label, decimals, figure: fn(&Footprint) -> f64| {
        let mut row = report::row(label, [figure(&ours), figure(&rmcp)], decimals);
        row.push(report::ratio(figure(&ours), figure(&rmcp)));
        row
    };
    let rows = [
        row("Crates in the build", 0, |it| it.crates as f64),
        row("Stripped binary, MiB", 2, |it| it.mebibytes),
        row("Cold build, wall seconds", 1, |it| it.build.wall),
        row("Cold build, CPU seconds", 1, |it| it.build.cpu),
    ];
    report::table(&["One tool on stdio", "failure-first", "rmcp", "ratio"], &rows);
    Ok(())
}

/// Each server has a package of its own, so that it gets no feature that only the other needs.
fn measure(folder: &Path, sdk: &str, style: Style) -> Result<Footprint> {
    if folder.exists() {
        fs::remove_dir_all(folder)?;
    }
    generated::package(folder, PACKAGE, &[sdk])?;
    fs::write(folder.join("src/main.rs"), generated::server(style, 1, 0))?;

    let target = folder.join("target");
    cargo::run(&["fetch"], folder, &target)?;
    let (log, build) = cargo::time(&["build", "--release", "--frozen"], folder, &target)?;
    let compiled = cargo::compiled_in(&log);
    ensure!(compiled.contains(&PACKAGE), "cargo's log does not say what it compiled:\n{log}");

    let program = target.join("release").join(PACKAGE);
    verify(&program)?;
    let mebibytes = fs::metadata(&program)?.len() as f64 / 1_048_576.0;
    Ok(Footprint { crates: compiled.len() - 1, mebibytes, build })
}

/// The program must list its one tool, and answer a call of it.
fn verify(program: &Path) -> Result<()> {
    let name = program.display();
    let mut server = StdioServer::start(&Launch::new(program.into(), &[]))?;
    let listed = server.ask(&Request::list_tools())?["tools"].as_array().map(Vec::len);
    ensure!(listed == Some(1), "{name} lists {listed:?} tools");

    let arguments = json!({"query": "A", "size": 1, "exact": false});
    let result = server.ask(&Request::call("tool_0", arguments))?;
    let data = &result["structuredContent"];
    let report = data.get("value").unwrap_or(data);
    ensure!(*report == json!({"text": "a", "size": 1}), "{name} answers {result}");
    Ok(())
}

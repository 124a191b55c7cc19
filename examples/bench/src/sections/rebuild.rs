//! How long an author waits after an edit to a crate with many tools.

use std::cell::Cell;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use serde_json::json;

use crate::cargo::{self, Times};
use crate::client::{Launch, Request, StdioServer};
use crate::generated::{self, Style};
use crate::report;
use crate::rounds::{Effort, interleave, median};

const RMCP: &str = r#"rmcp = { version = "3.16", default-features = false, features = ["macros", "server", "transport-io"] }"#;

struct Crate {
    label: &'static str,
    name: &'static str,
    style: Style,
    tools: usize,
    edits: Cell<usize>,
}

pub fn run(effort: Effort) -> Result<()> {
    let crates = [
        ("rmcp, 100 tools", "rmcp_100", Style::Rmcp, 100),
        ("failure-first, 100 functions", "functions_100", Style::Functions, 100),
        ("failure-first, 100 methods", "methods_100", Style::Toolbox, 100),
        ("failure-first, 1,000 functions", "functions_1000", Style::Functions, 1_000),
    ];
    let crates = crates.map(|(label, name, style, tools)| Crate {
        label,
        name,
        style,
        tools,
        edits: Cell::new(0),
    });
    let folder = prepare()?;

    let mut rows: Vec<_> = crates.iter().map(|it| vec![it.label.to_owned()]).collect();
    let labels =
        ["100 functions against rmcp", "100 methods against rmcp", "1,000 functions against 100"];
    let mut ratios = labels.map(|label| vec![label.to_owned()]);
    for verb in ["check", "build"] {
        // This builds the dependencies, and fills the incremental cache.
        for it in &crates {
            it.edit();
            it.compile(verb, &folder)?;
        }
        let time = |it: &Crate| it.time_an_edit(verb, &folder);
        let (hundreds, thousand) = crates.split_at(3);
        let mut samples = interleave(effort.rounds(3), hundreds, time)?;
        // More rounds of this one would take longer than all the other sections.
        samples.extend(interleave(1, thousand, time)?);
        let times: [Times; 4] = std::array::from_fn(|index| Times {
            wall: median(samples[index].iter().map(|times| times.wall)),
            cpu: median(samples[index].iter().map(|times| times.cpu)),
        });
        for (row, Times { wall, cpu }) in rows.iter_mut().zip(times) {
            row.extend([wall, cpu].map(|seconds| report::number(seconds, 2)));
        }
        let [rmcp, functions, methods, thousand] = times;
        let pairs = [(functions, rmcp), (methods, rmcp), (thousand, functions)];
        for (row, (ours, base)) in ratios.iter_mut().zip(pairs) {
            row.extend([report::ratio(ours.wall, base.wall), report::ratio(ours.cpu, base.cpu)]);
        }
    }
    crates.iter().try_for_each(|it| it.verify(&folder))?;
    let headings = |title| [title, "check, wall", "check, CPU", "build, wall", "build, CPU"];
    report::table(&headings("Seconds"), &rows);
    report::table(&headings("Cost of a rebuild"), &ratios);
    Ok(())
}

/// One package holds all the servers, so that they stand on the same built dependencies.
fn prepare() -> Result<PathBuf> {
    let folder = cargo::target()?.join("many-tools");
    eprintln!("(building in {}, which takes minutes the first time)", folder.display());
    generated::package(&folder, "many-tools", &[&generated::failure_first_dependency()?, RMCP])?;
    Ok(folder)
}

impl Crate {
    fn edit(&self) {
        self.edits.set(self.edits.get() + 1);
    }

    /// Writes the source as it is after the edits so far, and runs cargo on it.
    fn compile(&self, verb: &str, folder: &Path) -> Result<(String, Times)> {
        let source = generated::server(self.style, self.tools, self.edits.get());
        fs::write(folder.join(format!("src/bin/{}.rs", self.name)), source)?;
        cargo::time(&[verb, "--bin", self.name], folder, &folder.join("target"))
    }

    fn time_an_edit(&self, verb: &str, folder: &Path) -> Result<Times> {
        self.edit();
        let (log, times) = self.compile(verb, folder)?;
        ensure!(
            cargo::compiled_in(&log) == ["many-tools"],
            "cargo should compile the edited crate alone; change no source during a run:\n{log}"
        );
        Ok(times)
    }

    /// The program that was built last must serve every tool, and have every edit.
    fn verify(&self, folder: &Path) -> Result<()> {
        let program = folder.join("target/debug").join(self.name);
        let mut server = StdioServer::start(&Launch::new(program, &[]))?;
        let listed = server.ask(&Request::list_tools())?["tools"].as_array().map(Vec::len);
        ensure!(listed == Some(self.tools), "{} lists {listed:?} tools", self.name);

        let middle = self.tools / 2;
        let arguments = json!({"query": "a", "size": 1, "exact": true});
        let result = server.ask(&Request::call(&format!("tool_{middle}"), arguments))?;
        let data = &result["structuredContent"];
        let size = &data.get("value").unwrap_or(data)["size"];
        ensure!(*size == 1 + middle + self.edits.get(), "{} lacks an edit: {data}", self.name);
        Ok(())
    }
}

//! What the verifier has found.

mod table;

use std::collections::BTreeMap;
use std::path::Path;
use std::{fs, io};

use serde::Serialize;
use serde_json::{Value, json};

/// The version of the JSON that [`Report::to_json`] gives.
const VERSION: u32 = 1;

/// A row for each tool, with a [`Verdict`] for each [`Class`] of failure.
///
/// `Display` gives the table, each fault with the smallest call that shows it, and what each
/// untested cell needs.
#[derive(Clone, Debug)]
#[must_use = "assert that it `is_ok()`"]
pub struct Report {
    pub(crate) rows: Vec<Row>,
    /// What is wrong with the test itself, or with the server as a whole.
    pub(crate) problems: Vec<String>,
    pub(crate) seed: u64,
    pub(crate) calls: usize,
}

/// One of the five ways in which a tool fails.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Class {
    /// Invalid arguments are refused by a name that the model can send, and no secret shows.
    Arguments,
    /// A valid call gives a result, or a failure that has a class.
    Execution,
    /// A deadline and a cancel stop the work, and the reply says so.
    Timeout,
    /// A result fits `max_bytes` and the output schema, and pages give each item once.
    Truncation,
    /// A batch accounts for each item.
    Partial,
}

/// What is known of one class, for one tool.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Verdict {
    /// It was tried, and no call showed a fault.
    Held,
    /// A call shows a fault.
    Broken,
    /// The tool cannot fail in this way.
    NotApplicable,
    /// No call got far enough to tell.
    Untested,
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Row {
    #[serde(rename = "name")]
    tool: String,
    #[serde(flatten)]
    cells: BTreeMap<Class, Cell>,
}

#[derive(Clone, Debug, Serialize)]
#[serde(tag = "verdict", rename_all = "snake_case")]
pub(crate) enum Cell {
    Held {
        evidence: String,
        #[serde(flatten)]
        exchange: Exchange,
    },
    Broken {
        findings: Vec<Finding>,
    },
    NotApplicable,
    Untested {
        needs: String,
    },
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Finding {
    pub rule: &'static str,
    pub cause: String,
    pub fix: &'static str,
    #[serde(flatten)]
    pub exchange: Exchange,
}

/// The arguments of a call, and the text of its reply.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Exchange {
    pub call: Value,
    pub reply: String,
}

impl Report {
    /// Whether nothing is broken. A cell may still be untested.
    ///
    /// It is also false if the test itself has a mistake, such as an example that its tool
    /// refuses, or if every call was turned away, as for a missing header.
    pub fn is_ok(&self) -> bool {
        self.problems.is_empty() && self.count(Verdict::Broken) == 0
    }

    /// Whether it [`is_ok`](Self::is_ok), and nothing is untested.
    pub fn is_complete(&self) -> bool {
        self.is_ok() && self.count(Verdict::Untested) == 0
    }

    /// One cell of the table. `None` if the server has no such tool.
    pub fn verdict(&self, tool: &str, class: Class) -> Option<Verdict> {
        self.rows.iter().find(|row| row.tool == tool)?.cells.get(&class).map(Cell::verdict)
    }

    /// The evidence: every cell, with a call and its reply. It has no secret.
    pub fn to_json(&self) -> Value {
        json!({
            "version": VERSION,
            "ok": self.is_ok(),
            "seed": self.seed,
            "calls": self.calls,
            "problems": self.problems,
            "tools": self.rows,
        })
    }

    /// Writes [the evidence](Self::to_json) to a file, and makes its folder if there is none.
    pub fn write_json(&self, path: impl AsRef<Path>) -> io::Result<()> {
        let path = path.as_ref();
        let written = path
            .parent()
            .map_or(Ok(()), fs::create_dir_all)
            .and_then(|()| fs::write(path, format!("{:#}\n", self.to_json())));
        written.map_err(|error| {
            io::Error::new(error.kind(), format!("cannot write {}: {error}", path.display()))
        })
    }

    fn count(&self, verdict: Verdict) -> usize {
        let cells = self.rows.iter().flat_map(|row| row.cells.values());
        cells.filter(|cell| cell.verdict() == verdict).count()
    }
}

impl Class {
    const ALL: [Self; 5] =
        [Self::Arguments, Self::Execution, Self::Timeout, Self::Truncation, Self::Partial];
}

impl Row {
    pub(crate) fn new(tool: &str, cell: impl Fn(Class) -> Cell) -> Self {
        Self { tool: tool.to_owned(), cells: Class::ALL.map(|class| (class, cell(class))).into() }
    }
}

impl Cell {
    fn needs(&self) -> Option<&str> {
        if let Self::Untested { needs } = self { Some(needs) } else { None }
    }

    fn verdict(&self) -> Verdict {
        match self {
            Self::Held { .. } => Verdict::Held,
            Self::Broken { .. } => Verdict::Broken,
            Self::NotApplicable => Verdict::NotApplicable,
            Self::Untested { .. } => Verdict::Untested,
        }
    }
}

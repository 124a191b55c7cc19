//! What a run writes down: one JSON object a line, with every word that the model saw or said.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::arm::Arm;
use crate::grade::Outcome;
use crate::task::Kind;

/// One line of a results file.
#[derive(Debug, Deserialize, Serialize)]
pub struct Record {
    /// The model's name at the endpoint.
    pub model: String,
    /// The server that it talked to.
    pub arm: Arm,
    /// What was measured.
    #[serde(flatten)]
    pub entry: Entry,
}

/// A measurement.
#[derive(Debug, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Entry {
    /// The cost of offering some tools.
    ToolList {
        /// The names that the task asked for.
        tools: Vec<String>,
        /// Prompt tokens added, if the endpoint reports usage.
        tokens: Option<u64>,
    },
    /// A task, played to its end.
    Episode(Box<Episode>),
}

/// The transcript and grade of one task.
#[derive(Debug, Deserialize, Serialize)]
pub struct Episode {
    /// The task's id.
    pub task: String,
    /// What the task measures.
    pub kind: Kind,
    /// How it ended.
    pub outcome: Outcome,
    /// The call made in the model's name.
    pub replay: Option<Exchange>,
    /// What the model answered when asked whether the replay's result was whole.
    /// `None` if it was not asked, or was cut off before its yes or no.
    pub answer: Option<String>,
    /// The model's own turns.
    pub rounds: Vec<Round>,
    /// Every change made in the office.
    pub writes: Vec<String>,
}

/// One turn of the model.
#[derive(Debug, Deserialize, Serialize)]
pub struct Round {
    /// Its text.
    pub said: String,
    /// Its calls, with their replies.
    pub exchanges: Vec<Exchange>,
}

/// A call and its reply.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Exchange {
    /// What was sent.
    pub call: Call,
    /// What came back.
    pub reply: Reply,
}

/// A tool call.
#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
pub struct Call {
    /// The tool.
    pub name: String,
    /// An object, unless the model wrote something else.
    #[serde(default = "no_arguments")]
    pub arguments: Value,
}

fn no_arguments() -> Value {
    Value::Object(serde_json::Map::new())
}

/// The part of a tool's result that the model is shown.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Reply {
    /// The text blocks.
    pub text: String,
    /// Whether the call failed.
    pub is_error: bool,
}

impl Reply {
    /// A failed call.
    pub fn error(text: impl Into<String>) -> Self {
        Self { text: text.into(), is_error: true }
    }
}

/// What a record is about.
#[derive(Debug, Eq, Hash, PartialEq)]
pub enum Subject {
    /// The tools with these names.
    ToolList(Vec<String>),
    /// The task with this id.
    Task(String),
}

impl Record {
    /// Two records with the same key measure the same thing.
    pub fn key(&self) -> (Arm, Subject) {
        match &self.entry {
            Entry::ToolList { tools, .. } => (self.arm, Subject::ToolList(tools.clone())),
            Entry::Episode(episode) => (self.arm, Subject::Task(episode.task.clone())),
        }
    }
}

/// Reads a results file.
pub fn read(path: &Path) -> Result<Vec<Record>> {
    let name = path.display();
    let text = fs::read_to_string(path)
        .with_context(|| format!("cannot read `{name}`; name a file that `run --out` wrote"))?;
    let parse = |(line, number)| {
        serde_json::from_str(line)
            .with_context(|| format!("line {number} of `{name}` is not a record; delete that line"))
    };
    text.lines().zip(1..).map(parse).collect()
}

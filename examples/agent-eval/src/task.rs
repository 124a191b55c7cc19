//! What the model is asked to do, and what counts as done.

use std::collections::HashSet;
use std::fs;

use anyhow::{Context, Result, ensure};
use regex_lite::{Regex, RegexBuilder};
use serde::{Deserialize, Deserializer, Serialize, de};

use crate::record::Call;

/// What a task measures.
#[derive(Clone, Copy, Debug, Deserialize, Eq, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    /// Whether the model's own first call is right.
    FirstCall,
    /// Recovery from refused arguments.
    Parameter,
    /// Recovery from work that failed.
    Execution,
    /// Recovery from a timeout.
    Timeout,
    /// Recovery from a cut result.
    Truncation,
    /// Recovery from a batch that partly failed.
    Partial,
    /// A whole result, to catch a model that calls every result incomplete.
    Control,
}

/// One request from a user.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Task {
    /// Names the task in records.
    pub id: String,
    /// What it measures.
    pub kind: Kind,
    /// The tools that the model is offered, as far as the arm has them.
    pub tools: Vec<String>,
    /// The user's message.
    pub request: String,
    /// A first call made in the model's name, so that both arms meet the same failure.
    pub replay: Option<Call>,
    /// The room, month, user or ticket that fails or stalls during the replay.
    pub trouble: Option<String>,
    /// Asks, in a side conversation, whether the replay's result was whole.
    pub question: Option<String>,
    /// One pattern for each change that must be made, once. Any other change is a wrong write.
    #[serde(default, deserialize_with = "patterns")]
    pub writes: Vec<Regex>,
    /// Text that must appear in successful replies.
    #[serde(default)]
    pub sees: Vec<String>,
    /// A call that finishes the task. The tests check that; the model never sees it.
    pub solution: Option<Call>,
    /// Stands in for `solution` on plain rmcp, where a batch stopped at its first error.
    pub plain_solution: Option<Call>,
}

/// Loads `main`, `confirmation`, or the TOML file at that path.
pub fn load(set: &str) -> Result<Vec<Task>> {
    let text = match set {
        "main" => include_str!("../tasks/main.toml").to_owned(),
        "confirmation" => include_str!("../tasks/confirmation.toml").to_owned(),
        path => fs::read_to_string(path).with_context(|| {
            format!("cannot read tasks from `{path}`; name `main`, `confirmation` or a TOML file")
        })?,
    };
    parse(&text).with_context(|| format!("in the tasks of `{set}`"))
}

fn parse(text: &str) -> Result<Vec<Task>> {
    #[derive(Deserialize)]
    #[serde(deny_unknown_fields)]
    struct File {
        task: Vec<Task>,
    }

    let File { task: tasks } = toml::from_str(text)?;
    let mut ids = HashSet::new();
    for task in &tasks {
        ensure!(ids.insert(&task.id), "two tasks are called `{}`; rename one", task.id);
        task.check().with_context(|| format!("task `{}`", task.id))?;
    }
    Ok(tasks)
}

impl Task {
    fn check(&self) -> Result<()> {
        ensure!(
            !self.writes.is_empty() || !self.sees.is_empty(),
            "nothing says when it is done; add `writes` or `sees`"
        );
        ensure!(
            self.replay.is_none() == (self.kind == Kind::FirstCall),
            "`replay` belongs on every kind but `first-call`; add or remove it"
        );
        ensure!(
            self.question.is_some()
                == matches!(self.kind, Kind::Truncation | Kind::Partial | Kind::Control),
            "`question` belongs on `truncation`, `partial` and `control`; add or remove it"
        );
        Ok(())
    }
}

/// Patterns match a whole journal line, in any letter case.
fn patterns<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<Regex>, D::Error> {
    let compile = |pattern: &String| {
        let mut builder = RegexBuilder::new(&format!("^(?:{pattern})$"));
        builder.case_insensitive(true).build().map_err(de::Error::custom)
    };
    Vec::<String>::deserialize(deserializer)?.iter().map(compile).collect()
}
